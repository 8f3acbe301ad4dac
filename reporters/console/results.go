package console

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/brewrun/brewrun/reporters"
)

const listedNotes = 10

type results struct {
	*screen
	dir string
}

// Print writes the results of a finished report to Stdout.
func Print(options Options, report *reporters.Report) {
	(&results{screen: newScreen(options.Stdout), dir: options.Dir}).print(report)
}

func (r *results) print(report *reporters.Report) {
	for _, scenario := range report.Scenarios {
		r.scenario(scenario)
	}
	for _, failure := range report.Errors {
		r.heading(reporters.Errored, "The run")
		r.indented(failure.Explain())
	}
	for _, finding := range report.Findings {
		r.finding(finding.Finding)
	}
	r.notes(report)
	r.updates(report)
	r.coverage(report)
	r.comparison(report.Comparison)
	verdict := strings.ToUpper(string(report.Status))
	r.line(fmt.Sprintf("\n%s: %s in %s", r.paint(verdict, color.Bold, looks[report.Status].colour), report.Totals, reporters.Duration(report.DurationMS)))
	if r.dir != "" && !slices.Contains(report.Summary().ErrorCodes, reporters.CodeOutput) {
		r.line("Report: " + r.path(reporters.PageFile))
	}
}

func (r *results) path(inside string) string {
	return reporters.Printable(filepath.Join(r.dir, filepath.FromSlash(inside)))
}

func (r *results) heading(status reporters.Status, title string) {
	r.line("\n" + r.mark(status) + " " + r.paint(reporters.OneLine(title), color.Bold))
}

func (r *results) indented(text string) {
	for line := range strings.Lines(text) {
		r.line(strings.TrimRight("    "+line, " \n"))
	}
}

func (r *results) scenario(scenario reporters.ScenarioReport) {
	attempt, title := scenario.TellingAttempt(), scenario.Title()
	switch {
	case scenario.Status == reporters.Flaky:
		title += fmt.Sprintf(" is flaky: it passed on attempt %d, after this", scenario.Number)
	case !scenario.Status.Broken():
		return
	case len(scenario.OtherAttempts) > 0:
		title += fmt.Sprintf(" (%d attempts)", len(scenario.OtherAttempts)+1)
	}
	r.heading(scenario.Status, title)
	r.indented(attempt.Error.Explain())
	r.evidence(attempt.Attachments())
}

func (r *results) evidence(files []reporters.Evidence) {
	label := "Evidence:"
	for _, file := range files {
		r.line(r.paint(fmt.Sprintf("    %-9s %s", label, r.path(file.Path)), color.Faint))
		label = ""
	}
}

func (r *results) finding(finding reporters.Finding) {
	if finding.Fails {
		r.heading(reporters.Failed, "Finding: "+finding.Title())
	} else {
		r.heading(reporters.Skipped, "Noted: "+finding.Title())
	}
	r.indented(reporters.Printable(reporters.Clip(finding.Detail, 2000)))
	if finding.Repro != "" {
		repro := "Repro:    brewrun " + r.path(finding.Repro)
		if finding.Replay != "" {
			repro += " (" + reporters.OneLine(finding.Replay) + ")"
		}
		r.indented(repro)
	}
	r.evidence(finding.Evidence)
}

func (r *results) notes(report *reporters.Report) {
	var notes []string
	seen := map[string]bool{}
	line := func(code, message string) string { return code + ": " + reporters.Clip(message, 300) }
	for _, finding := range report.Findings {
		seen[line(finding.Kind, finding.Message)] = true
	}
	for _, scenario := range report.Scenarios {
		if failure := scenario.Error; failure != nil {
			seen[line(failure.Code, failure.Message)] = true
		}
	}
	for _, scenario := range report.Scenarios {
		for _, note := range scenario.Digest.Notes {
			if text := line(note.Code, note.Message); !seen[text] {
				seen[text] = true
				notes = append(notes, text)
			}
		}
	}
	if len(notes) == 0 {
		return
	}
	r.line("\nNotes")
	for _, note := range notes[:min(len(notes), listedNotes)] {
		r.indented(reporters.OneLine(note))
	}
	if len(notes) > listedNotes {
		r.indented(fmt.Sprintf("and %d more in the report", len(notes)-listedNotes))
	}
}

func (r *results) updates(report *reporters.Report) {
	var written []string
	for _, scenario := range report.Scenarios {
		written = append(written, scenario.Updated...)
	}
	if written = slices.Compact(slices.Sorted(slices.Values(written))); len(written) > 0 {
		r.line("\nWrote " + reporters.Count(len(written), "baseline"))
		r.indented(reporters.Printable(strings.Join(written, "\n")))
	}
}

func (r *results) coverage(report *reporters.Report) {
	for _, game := range slices.Sorted(maps.Keys(report.Coverage)) {
		seen := report.Coverage[game]
		r.line(fmt.Sprintf("\nCoverage of %s: %d of %s", reporters.OneLine(game), seen.Visited, reporters.Count(seen.Total, "location")))
		if len(seen.Unvisited) > 0 {
			r.indented(reporters.OneLine("Not visited: " + reporters.List(seen.Unvisited)))
		}
	}
}
