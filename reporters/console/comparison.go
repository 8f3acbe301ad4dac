package console

import (
	"fmt"

	"github.com/fatih/color"

	"github.com/brewrun/brewrun/reporters"
)

const listedShifts = 50

// PrintComparison writes what changed between runs to Stdout.
func PrintComparison(options Options, comparison *reporters.Comparison) {
	(&results{screen: newScreen(options.Stdout)}).comparison(comparison)
}

func (r *results) comparison(comparison *reporters.Comparison) {
	if comparison == nil {
		return
	}
	r.line("\nSince " + comparison.Since.UTC().Format("2006-01-02 15:04 MST"))
	groups := comparison.Groups()
	if len(groups) == 0 {
		r.line("  Nothing changed.")
	}
	for _, group := range groups {
		r.line(r.paint(fmt.Sprintf("  %s (%d)", group.Heading, len(group.Shifts)), color.Bold))
		for _, shift := range group.Shifts[:min(len(group.Shifts), listedShifts)] {
			if shift.Detail != "" {
				shift.Title += ": " + shift.Detail
			}
			r.line("    " + r.mark(group.Tone) + " " + reporters.OneLine(shift.Title))
		}
		if left := len(group.Shifts) - listedShifts; left > 0 {
			r.indented(fmt.Sprintf("and %d more", left))
		}
	}
}
