package reporters

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
)

const (
	excerptLines = 8
	listedItems  = 20
)

var (
	digits         = regexp.MustCompile(`\d+`)
	escapeSequence = regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\a\x1b\n]*(\a|\x1b\\)`)
	// What GitHub, Azure, TeamCity, Jenkins and GitLab act on in a log or a report.
	ciCommand = regexp.MustCompile(`(?im)(^[\s\p{Z}]*:)(:)|(##)((?:vso|teamcity)?\[)|(\[\[)(ATTACHMENT\|)`)
)

// Printable makes game text inert: it drops escape sequences, replaces control
// characters other than tab and newline, and breaks up CI commands.
func Printable(text string) string {
	if strings.Contains(text, "\x1b") {
		text = escapeSequence.ReplaceAllString(text, "")
	}
	text = strings.Map(func(r rune) rune {
		reorders := '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || reorders) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
	if !strings.Contains(text, "::") && !strings.Contains(text, "##") && !strings.Contains(text, "[[") {
		return text
	}
	return ciCommand.ReplaceAllString(text, "$1$3$5 $2$4$6")
}

// OneLine is Printable text on a single line.
func OneLine(text string) string {
	return Printable(strings.Join(strings.Fields(text), " "))
}

// Clip shortens text to about limit bytes, keeping its start and its end.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(fmt.Sprintf("%s … (%d bytes left out) … %s", text[:limit/2], len(text)-limit, text[len(text)-limit/2:]), "")
}

// List quotes the first names of a list.
func List(names []string) string {
	quoted := make([]string, min(len(names), listedItems))
	for i := range quoted {
		quoted[i] = strconv.Quote(names[i])
	}
	list := strings.Join(quoted, ", ")
	if len(names) > listedItems {
		list += fmt.Sprintf(" and %d more", len(names)-listedItems)
	}
	return list
}

// Duration writes milliseconds for people.
func Duration(ms float64) string {
	switch {
	case ms < 1000:
		return fmt.Sprintf("%.0fms", ms)
	case ms < 60_000:
		return fmt.Sprintf("%.1fs", ms/1000)
	}
	return (time.Duration(ms) * time.Millisecond).Round(time.Second).String()
}

// String is "file:line".
func (s Source) String() string { return fmt.Sprintf("%s:%d", s.File, s.Line) }

// Explain lays out everything that an error knows, as Printable lines.
func (e *Error) Explain() string {
	var text strings.Builder
	if e.Source != nil {
		fmt.Fprintf(&text, "%s: ", e.Source)
	}
	fmt.Fprintf(&text, "%s [%s]\n", Clip(e.Message, 4<<10), e.Code)
	if e.Source != nil && e.Source.Excerpt != "" {
		text.WriteString("\n" + e.Source.numbered())
	}
	if e.Detail != "" {
		text.WriteString("\n" + Clip(strings.TrimRight(e.Detail, "\n"), 16<<10) + "\n")
	}
	gap := "\n"
	for _, fact := range [][2]string{{"Location", e.Location}, {"Choices", List(e.Choices)}, {"Hint", e.Hint}} {
		if fact[1] != "" {
			fmt.Fprintf(&text, "%s%s: %s\n", gap, fact[0], Clip(fact[1], 4<<10))
			gap = ""
		}
	}
	return Printable(text.String())
}

func (s Source) numbered() string {
	var text strings.Builder
	for i, line := range strings.Split(strings.TrimRight(s.Excerpt, "\r\n"), "\n") {
		if i == excerptLines {
			text.WriteString("     | …\n")
			break
		}
		fmt.Fprintf(&text, "%4d | %s\n", s.Line+i, Clip(strings.TrimRight(line, "\r"), 400))
	}
	return text.String()
}

// Title is one line naming a finding.
func (f Finding) Title() string {
	title := f.Kind
	if f.Location != "" {
		title += " at " + strconv.Quote(f.Location)
	}
	return OneLine(title + ": " + Clip(f.Message, 1000))
}

// String lists the counts that are not zero, such as "1 failed, 3 passed".
func (t Totals) String() string {
	var parts []string
	for _, count := range []struct {
		n    int
		what Status
	}{{t.Failed, Failed}, {t.Errored, Errored}, {t.Flaky, Flaky}, {t.Warned, "warned"}, {t.Passed - t.Warned, Passed}, {t.Skipped, Skipped}} {
		if count.n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count.n, count.what))
		}
	}
	if t.FailingFindings > 0 {
		parts = append(parts, Count(t.FailingFindings, "failing finding"))
	}
	if len(parts) == 0 {
		return "no scenarios"
	}
	return strings.Join(parts, ", ")
}

// Count writes a number with its noun, such as "2 steps".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Key is the same for the same bug, whichever run or shard found it. It leaves
// numbers out, since messages hold ticks, positions and amounts.
func (f Finding) Key() string {
	return strings.Join([]string{f.Game, f.Kind, f.Location, digits.ReplaceAllString(Clip(f.Message, 300), "#")}, "|")
}

// AsError shows a finding the way a failure is shown.
func (f Finding) AsError() *Error {
	return &Error{Code: OneLine(f.Kind), Message: f.Message, Detail: f.Detail, Location: f.Location}
}
