package history

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/brewrun/brewrun/reporters"
)

// A scenario is slower once it exceeds its median by all three of these.
const (
	slowerByShare      = 0.5
	slowerByMS         = 500
	slowerByDeviations = 5
)

// unsteadyFlips is how often a scenario must go between passing and failing in its recent runs to count as flaky.
const unsteadyFlips = 4

// Compare says how a run differs from the earlier runs of any of its scenarios. It is nil if there are none.
func (r *Runs) Compare(now Record) *reporters.Comparison {
	related := make([]bool, r.Len())
	for _, result := range now.Scenarios {
		for _, one := range r.samples[result.ID] {
			related[one.run] = true
		}
	}
	earlier := slices.DeleteFunc(r.all(), func(run int) bool {
		return !related[run] && r.heads[run].Name != now.Name || !r.heads[run].Started.Before(now.Started)
	})
	if len(earlier) == 0 {
		return nil
	}
	return r.against(earlier, now)
}

// Between compares two runs, whatever they played and whichever came first.
func Between(before, now Record) *reporters.Comparison {
	var runs Runs
	runs.Take(before)
	return runs.against(runs.all(), now)
}

func (r *Runs) against(earlier []int, now Record) *reporters.Comparison {
	last := r.heads[earlier[len(earlier)-1]]
	none := []reporters.Shift{}
	c := &reporters.Comparison{
		Since: last.Started, NewFailures: none, StillFailing: none, Fixed: none, Flaky: none, Slower: none, Added: none, NotPlayed: none,
		NewFindings: findingsOnlyIn(now, last), FixedFindings: none, Coverage: coverageShifts(last, now),
	}
	for _, message := range now.Errors {
		c.NewFailures = append(c.NewFailures, reporters.Shift{Title: "The run", Detail: message})
	}
	played := map[string]bool{}
	for _, result := range now.Scenarios {
		if played[result.ID] = !result.unplayed(); played[result.ID] {
			classify(c, result, slices.DeleteFunc(r.during(earlier, result.ID), Result.unplayed))
		}
	}
	for _, id := range r.ids {
		if result := r.during(earlier[len(earlier)-1:], id)[0]; !result.unplayed() && !played[id] {
			c.NotPlayed = append(c.NotPlayed, shift(result, "was "+string(result.Status)))
		}
	}
	// A finding is gone only if the run could have found it again.
	if len(now.Errors)+now.Totals.Errored+len(c.NotPlayed) == 0 {
		c.FixedFindings = findingsOnlyIn(last, now)
	}
	r.chart(c, earlier, now)
	return c
}

func shift(result Result, detail string) reporters.Shift {
	return reporters.Shift{Scenario: result.ID, Title: result.Title, Detail: detail}
}

func classify(c *reporters.Comparison, now Result, past []Result) {
	if now.Status == reporters.Failed {
		// A night on which the game could not be reached must not hide that this failure is new.
		past = slices.DeleteFunc(slices.Clone(past), func(r Result) bool { return r.Status == reporters.Errored })
	}
	var before Result
	if len(past) > 0 {
		before = past[len(past)-1]
	}
	switch {
	case now.Status == reporters.Failed && before.Status.Broken() && now.Code != before.Code:
		c.NewFailures = append(c.NewFailures, shift(now, now.Error+" (it failed before, but with "+before.Code+")"))
	case now.Status.Broken() && before.Status.Broken():
		c.StillFailing = append(c.StillFailing, shift(now, now.Error))
	case now.Status.Broken():
		c.NewFailures = append(c.NewFailures, shift(now, now.Error))
	case len(past) == 0:
		c.Added = append(c.Added, shift(now, ""))
	case now.Status == reporters.Passed && before.Status.Broken():
		c.Fixed = append(c.Fixed, shift(now, "was: "+before.Error))
	}
	lately := append(slices.Clip(past[max(0, len(past)-recent+1):]), now)
	if now.Status == reporters.Flaky {
		c.Flaky = append(c.Flaky, shift(now, "passed on a retry, after: "+now.Error))
	} else if count := flips(lately); count >= unsteadyFlips {
		c.Flaky = append(c.Flaky, shift(now, fmt.Sprintf("went between passing and failing %d times in %d runs", count, len(lately))))
	}
	if usual, slower := slowdown(now, past); slower {
		c.Slower = append(c.Slower, shift(now, fmt.Sprintf("%s, usually %s", reporters.Duration(now.DurationMS), reporters.Duration(usual))))
	}
}

func flips(results []Result) (count int) {
	conclusive := slices.DeleteFunc(slices.Clone(results), func(r Result) bool { return r.Status == reporters.Errored })
	for i := 1; i < len(conclusive); i++ {
		if conclusive[i].Status.Broken() != conclusive[i-1].Status.Broken() {
			count++
		}
	}
	return count
}

func slowdown(now Result, past []Result) (usual float64, slower bool) {
	times := recentDurations(past, func(s reporters.Status) bool { return !s.Broken() })
	if now.Status.Broken() || len(times) == 0 {
		return 0, false
	}
	usual = median(times)
	for i, time := range times {
		times[i] = math.Abs(time - usual)
	}
	return usual, now.DurationMS-usual > max(slowerByShare*usual, slowerByMS, slowerByDeviations*median(times))
}

func findingsOnlyIn(record, other Record) []reporters.Shift {
	known := map[string]int{}
	for _, finding := range other.Findings {
		known[finding.Key]++
	}
	shifts := []reporters.Shift{}
	for _, finding := range record.Findings {
		if known[finding.Key]--; known[finding.Key] < 0 {
			shifts = append(shifts, reporters.Shift{Title: finding.Title})
		}
	}
	return shifts
}

func coverageShifts(last, now Record) []reporters.CoverageShift {
	shifts := []reporters.CoverageShift{}
	for _, game := range slices.Sorted(maps.Keys(now.Coverage)) {
		before, known := last.Coverage[game]
		after := now.Coverage[game]
		change := reporters.CoverageShift{Game: game, Lost: without(after.Unvisited, before.Unvisited), Gained: without(before.Unvisited, after.Unvisited)}
		if !known || before.Visited == after.Visited && len(change.Lost)+len(change.Gained) == 0 {
			continue
		}
		change.Detail = fmt.Sprintf("%d of %d locations, was %d of %d", after.Visited, after.Total, before.Visited, before.Total)
		if len(change.Lost) > 0 {
			change.Detail += "; now unvisited: " + reporters.List(change.Lost)
		}
		shifts = append(shifts, change)
	}
	return shifts
}

func without(names, others []string) []string {
	excluded := map[string]bool{}
	for _, name := range others {
		excluded[name] = true
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return excluded[name] })
}
