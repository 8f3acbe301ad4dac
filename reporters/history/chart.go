package history

import (
	"math"

	"github.com/brewrun/brewrun/reporters"
)

const chartedRuns = 30

// chart fills in the trend of the last runs, of which the very last is the one being reported.
func chart(c *reporters.Comparison, runs []Record) {
	runs = runs[max(0, len(runs)-chartedRuns):]
	c.Past = map[string]reporters.Past{}
	for _, result := range runs[len(runs)-1].Scenarios {
		c.Past[result.ID] = reporters.Past{Statuses: make([]reporters.Status, len(runs)), DurationsMS: make([]float64, len(runs))}
	}
	for i, run := range runs {
		point := reporters.TrendPoint{Started: run.Started, Status: run.Status, DurationMS: run.DurationMS, Totals: run.Totals}
		for _, seen := range run.Coverage {
			point.Visited, point.Places = point.Visited+seen.Visited, point.Places+seen.Total
		}
		c.Trend = append(c.Trend, point)
		for _, result := range run.Scenarios {
			if past, current := c.Past[result.ID]; current {
				past.Statuses[i], past.DurationsMS[i] = result.Status, math.Round(result.DurationMS)
			}
		}
	}
}
