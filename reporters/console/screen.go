package console

import (
	"fmt"
	"io"
	"os"

	"github.com/fatih/color"
	"github.com/mattn/go-colorable"
	"github.com/mattn/go-runewidth"
	"golang.org/x/term"

	"github.com/brewrun/brewrun/reporters"
)

const eraseLine = "\r\x1b[K"

// warned is how a pass with a warning is shown.
const warned reporters.Status = "warned"

var looks = map[reporters.Status]struct {
	mark   string
	colour color.Attribute
}{
	reporters.Passed:  {"✓", color.FgGreen},
	reporters.Failed:  {"✗", color.FgRed},
	reporters.Errored: {"!", color.FgRed},
	reporters.Flaky:   {"~", color.FgYellow},
	warned:            {"?", color.FgYellow},
	reporters.Skipped: {"-", color.Faint},
}

// screen is one output stream. On a terminal it has colour and a status line that is redrawn in place.
type screen struct {
	out               io.Writer
	descriptor        int
	terminal, colours bool
	statusShown       bool
}

func newScreen(out io.Writer) *screen {
	if out == nil {
		return &screen{out: io.Discard}
	}
	file, ok := out.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" {
		return &screen{out: out}
	}
	return &screen{out: colorable.NewColorable(file), descriptor: int(file.Fd()), terminal: true, colours: os.Getenv("NO_COLOR") == ""}
}

func (s *screen) paint(text string, attributes ...color.Attribute) string {
	if !s.colours {
		return text
	}
	style := color.New(attributes...)
	style.EnableColor()
	return style.Sprint(text)
}

func (s *screen) mark(status reporters.Status) string {
	return s.paint(looks[status].mark, looks[status].colour)
}

func (s *screen) line(text string) {
	s.clear()
	fmt.Fprintln(s.out, text)
}

func (s *screen) status(text string) {
	width, _, err := term.GetSize(s.descriptor)
	if err != nil || width < 10 {
		width = 80
	}
	s.statusShown = true
	fmt.Fprint(s.out, eraseLine+s.paint(runewidth.Truncate(text, width-1, "…"), color.Faint))
}

func (s *screen) clear() {
	if s.statusShown {
		s.statusShown = false
		fmt.Fprint(s.out, eraseLine)
	}
}
