package bench

import (
	"fmt"
	"strings"
	"testing"
)

// AtLeast prints a ratio that has a lower bound as its target.
func AtLeast(b *testing.B, what string, ratio, target float64) {
	verdict(b, what, ratio, fmt.Sprintf("at least %g", target), ratio >= target)
}

// AtMost prints a ratio that has an upper bound as its target.
func AtMost(b *testing.B, what string, ratio, target float64) {
	verdict(b, what, ratio, fmt.Sprintf("at most %g", target), ratio <= target)
}

// A miss does not fail the benchmark, since a busy machine can cause one.
func verdict(b *testing.B, what string, ratio float64, target string, holds bool) {
	outcome := "**missed**"
	if holds {
		outcome = "holds"
	}
	fmt.Print("\ntarget " + row(strings.TrimPrefix(b.Name(), "Benchmark"), what, Figure(ratio), target, outcome))
}

// Table prints a Markdown table, whose first row is the heading. b.Log would cut it short.
func Table(title string, rows [][]string) {
	text := "\n### " + title + "\n\n" + row(rows[0]...) + strings.Repeat("|---", len(rows[0])) + "|\n"
	for _, cells := range rows[1:] {
		text += row(cells...)
	}
	fmt.Println(text)
}

func row(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }
