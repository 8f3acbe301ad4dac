package soak_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

// table counts rounds by their kind and by their fault.
type table map[string]*row

type row struct {
	rounds, dealt, doomed, flawed int
	slowest                       time.Duration
	outcomes                      map[string]int
}

func (t table) add(r *round, took time.Duration) {
	mishap := r.fault.name
	if r.bug != "" {
		mishap = "planted bug"
	}
	for _, name := range []string{"fault\t" + mishap, "game\t" + r.games[0].name, "play\t" + r.kind.name, "total\t"} {
		if t[name] == nil {
			t[name] = &row{outcomes: map[string]int{}}
		}
		counted := t[name]
		counted.rounds++
		counted.outcomes[cmp.Or(r.outcome, "unknown")]++
		counted.slowest = max(counted.slowest, took)
		counted.flawed += min(len(r.flaws), 1)
		if r.blow != nil {
			counted.dealt++
		}
		if r.mustFail {
			counted.doomed++
		}
	}
}

func (t table) String() string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, "\t\trounds\tsignals dealt\thad to fail\twith flaws\tslowest\toutcomes")
	for _, name := range slices.Sorted(maps.Keys(t)) {
		counted := t[name]
		var outcomes []string
		for _, outcome := range slices.Sorted(maps.Keys(counted.outcomes)) {
			outcomes = append(outcomes, fmt.Sprintf("%d %s", counted.outcomes[outcome], outcome))
		}
		fmt.Fprintf(columns, "%s\t%d\t%d\t%d\t%d\t%s\t%s\n", name, counted.rounds, counted.dealt, counted.doomed, counted.flawed, counted.slowest.Round(100*time.Millisecond), strings.Join(outcomes, ", "))
	}
	_ = columns.Flush()
	return text.String()
}
