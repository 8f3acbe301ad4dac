package history

import (
	"math"

	"github.com/brewrun/brewrun/reporters"
)

const chartedRuns = 30

// chart fills in the trend of the last of the earlier runs, and then of the one being reported.
func (r *Runs) chart(c *reporters.Comparison, earlier []int, now Record) {
	earlier = earlier[max(0, len(earlier)-chartedRuns+1):]
	for _, run := range earlier {
		c.Trend = append(c.Trend, r.heads[run].point())
	}
	c.Trend, c.Past = append(c.Trend, now.point()), make(map[string]reporters.Past, len(now.Scenarios))
	for _, latest := range now.Scenarios {
		past := reporters.Past{Statuses: make([]reporters.Status, len(c.Trend)), DurationsMS: make([]float64, len(c.Trend))}
		for i, result := range append(r.during(earlier, latest.ID), latest) {
			past.Statuses[i], past.DurationsMS[i] = result.Status, math.Round(result.DurationMS)
		}
		c.Past[latest.ID] = past
	}
}

func (r Record) point() reporters.TrendPoint {
	point := reporters.TrendPoint{Started: r.Started, Status: r.Status, DurationMS: r.DurationMS, Totals: r.Totals}
	for _, seen := range r.Coverage {
		point.Visited, point.Places = point.Visited+seen.Visited, point.Places+seen.Total
	}
	return point
}
