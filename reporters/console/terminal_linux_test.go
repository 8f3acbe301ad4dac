package console_test

import (
	"io"
	"os"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/sys/unix"

	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/console"
	"github.com/brewrun/brewrun/reporters/reporttest"
)

// onTerminal returns what a short run shows on a real pseudo-terminal, 40 columns wide.
func onTerminal() string {
	GinkgoT().Setenv("TERM", "xterm")
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	Expect(err).NotTo(HaveOccurred())
	defer screen.Close()
	Expect(unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0)).To(Succeed())
	Expect(unix.IoctlSetWinsize(int(screen.Fd()), unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: 40})).To(Succeed())
	number, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	Expect(err).NotTo(HaveOccurred())
	terminal, err := os.OpenFile("/dev/pts/"+strconv.Itoa(number), os.O_RDWR|unix.O_NOCTTY, 0)
	Expect(err).NotTo(HaveOccurred())

	sink := console.New(console.Options{Stdout: terminal, Stderr: terminal})
	reporttest.Start(sink, "shop")
	sink.Emit(reporters.Event{Type: reporters.StepStarted, Scenario: "shop", Step: &reporters.Step{Summary: "choose " + strings.Repeat("x", 80)}})
	reporttest.Play(sink, "shop", reporters.Passed)
	reporttest.End(sink)
	Expect(terminal.Close()).To(Succeed())
	shown, _ := io.ReadAll(screen) // a closed terminal ends in an error
	return string(shown)
}

var _ = Describe("on a terminal", func() {
	It("uses colour", func() {
		GinkgoT().Setenv("NO_COLOR", "")
		Expect(onTerminal()).To(ContainSubstring("\x1b[32m✓"))
	})

	It("shows the current step on one line that it then erases, with no colour under NO_COLOR", func() {
		GinkgoT().Setenv("NO_COLOR", "1")
		shown := onTerminal()
		Expect(shown).To(ContainSubstring("\r\x1b[K  [0/1] shop › choose xxxxxxxxxxxxxxxx…\r\x1b[K  ✓ shop"))
		Expect(shown).NotTo(MatchRegexp(`\x1b\[[\d;]*m`))
	})
})
