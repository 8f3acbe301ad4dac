// Package github writes a report as GitHub Actions annotations and as a step summary.
package github

import (
	"fmt"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/reporters"
)

// listed keeps a summary well below GitHub's limit of 1 MiB.
const listed = 50

var (
	escapeMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	punctuation    = regexp.MustCompile("[!-/:-@\\[-`{-~]")
)

// problem is anything that needs a look.
type problem struct {
	level, title string
	failure      *reporters.Error
}

func problems(report *reporters.Report) (all []problem) {
	for _, failure := range report.Errors {
		all = append(all, problem{"error", "The run", &failure})
	}
	for _, scenario := range report.Scenarios {
		failure := scenario.TellingAttempt().Error
		switch {
		case scenario.Status.Broken():
			all = append(all, problem{"error", scenario.Title(), failure})
		case scenario.Status == reporters.Flaky && report.FailOnFlaky:
			all = append(all, problem{"error", scenario.Title() + " is flaky", failure})
		case scenario.Status == reporters.Flaky:
			all = append(all, problem{"warning", scenario.Title() + " is flaky", failure})
		}
	}
	for _, finding := range report.Findings {
		if finding.Fails {
			all = append(all, problem{"error", "Finding: " + finding.Kind, finding.AsError()})
		}
	}
	return all
}

// Annotate prints a workflow command for each problem. workingDir leads from the
// repository's root to the directory that sources are relative to.
func Annotate(out io.Writer, report *reporters.Report, workingDir string) error {
	var commands strings.Builder
	all := problems(report)
	for _, p := range all[:min(len(all), listed)] {
		place := ""
		if source := p.failure.Source; source != nil {
			place = fmt.Sprintf("file=%s,line=%d,", escapeProperty.Replace(reporters.Printable(path.Join(workingDir, source.File))), source.Line)
		}
		// GitHub shows the source itself.
		failure := *p.failure
		failure.Source = nil
		fmt.Fprintf(&commands, "::%s %stitle=%s::%s\n", p.level, place,
			escapeProperty.Replace(reporters.OneLine(p.title)), escapeMessage.Replace(strings.TrimSpace(reporters.Clip(failure.Explain(), 4000))))
	}
	_, err := io.WriteString(out, commands.String())
	return err
}

// plain keeps text from being read as Markdown or HTML.
func plain(text string) string {
	return punctuation.ReplaceAllString(reporters.OneLine(reporters.Clip(text, 400)), `\$0`)
}

// Summarise writes the report as Markdown.
func Summarise(out io.Writer, report *reporters.Report) error {
	var page strings.Builder
	name := report.Name
	if report.Shard != "" {
		name += ", shard " + report.Shard
	}
	fmt.Fprintf(&page, "## %s: %s\n\n%s in %s\n", plain(name), report.Status, report.Totals, reporters.Duration(report.DurationMS))
	if report.Comparison != nil {
		for _, group := range report.Comparison.Groups() {
			table(&page, group.Heading, "Detail", group.Shifts, func(s reporters.Shift) []string { return []string{s.Title, s.Detail} })
		}
	}
	table(&page, "Problems", "Where | What", problems(report), func(p problem) []string {
		where := p.failure.Location
		if p.failure.Source != nil {
			where = p.failure.Source.String()
		}
		return []string{p.title, where, p.failure.Message}
	})
	table(&page, "Games", "Locations visited", slices.Sorted(maps.Keys(report.Coverage)), func(game string) []string {
		return []string{game, fmt.Sprintf("%d of %d", report.Coverage[game].Visited, report.Coverage[game].Total)}
	})
	_, err := io.WriteString(out, page.String()+"\n")
	return err
}

func table[T any](page *strings.Builder, heading, columns string, rows []T, cells func(T) []string) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(page, "\n| %s (%d) | %s |\n|%s\n", heading, len(rows), columns, strings.Repeat("---|", len(cells(rows[0]))))
	for _, row := range rows[:min(len(rows), listed)] {
		for _, cell := range cells(row) {
			page.WriteString("| " + plain(cell) + " ")
		}
		page.WriteString("|\n")
	}
	if len(rows) > listed {
		fmt.Fprintf(page, "\nand %d more in the report\n", len(rows)-listed)
	}
}
