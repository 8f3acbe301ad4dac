package reporters

import (
	"slices"
	"time"
)

// Comparison says what changed since earlier runs.
type Comparison struct {
	// Since is when the latest earlier run started.
	Since time.Time `json:"since"`
	// NewFailures were never played before, or passed last time, or failed in another way.
	NewFailures  []Shift `json:"new_failures"`
	StillFailing []Shift `json:"still_failing"`
	Fixed        []Shift `json:"fixed"`
	// Flaky passed on a retry in this run.
	Flaky  []Shift `json:"flaky"`
	Slower []Shift `json:"slower"`
	Added  []Shift `json:"added"`
	// NotPlayed were played in the latest earlier run, and are now skipped or gone.
	NotPlayed     []Shift         `json:"not_played"`
	NewFindings   []Shift         `json:"new_findings"`
	FixedFindings []Shift         `json:"fixed_findings"`
	Coverage      []CoverageShift `json:"coverage"`
	// Trend lists the runs oldest first, this one last.
	Trend []TrendPoint `json:"trend"`
	// Past holds each scenario's results in the runs of Trend.
	Past map[string]Past `json:"past"`
}

// Shift is a scenario or a finding that changed.
type Shift struct {
	// Scenario is a Scenario.ID.
	Scenario string `json:"scenario,omitempty"`
	Title    string `json:"title"`
	Detail   string `json:"detail,omitempty"`
}

// CoverageShift is a change in what was seen of one game.
type CoverageShift struct {
	Game   string `json:"game"`
	Detail string `json:"detail"`
	// Lost are unvisited now and were not before; Gained, the reverse.
	Lost   []string `json:"lost,omitempty"`
	Gained []string `json:"gained,omitempty"`
}

// TrendPoint is one run in a chart.
type TrendPoint struct {
	Started    time.Time `json:"started"`
	Status     Status    `json:"status"`
	DurationMS float64   `json:"duration_ms"`
	Totals     Totals    `json:"totals"`
	// Visited and Places are summed over all games.
	Visited int `json:"visited"`
	Places  int `json:"places"`
}

// Past is one scenario over several runs. A run that did not have it has an empty status.
type Past struct {
	Statuses    []Status  `json:"statuses"`
	DurationsMS []float64 `json:"durations_ms"`
}

// Mismatch is a result that is not what its baseline says.
type Mismatch struct {
	Label string `json:"label,omitempty"`
	// Baseline is the file, relative to the working directory where that is possible.
	Baseline string `json:"baseline" mask:"-"`
	// Message says by how much they differ.
	Message string `json:"message"`
	// Expected is nil when the baseline is missing.
	Expected   *Evidence `json:"expected,omitempty"`
	Actual     *Evidence `json:"actual,omitempty"`
	Difference *Evidence `json:"difference,omitempty"`
	// Changes lead from the baseline's state to the actual one.
	Changes []Change `json:"changes,omitempty"`
}

// ShiftGroup is one kind of change, for listing.
type ShiftGroup struct {
	Heading string
	// Tone is the status whose colour suits it.
	Tone   Status
	Shifts []Shift
}

// Groups lists the kinds of change that occurred, the most pressing first.
func (c *Comparison) Groups() []ShiftGroup {
	var coverage []Shift
	for _, shift := range c.Coverage {
		coverage = append(coverage, Shift{Title: shift.Game, Detail: shift.Detail})
	}
	return slices.DeleteFunc([]ShiftGroup{
		{"New failures", Failed, c.NewFailures},
		{"New findings", Failed, c.NewFindings},
		{"Flaky", Flaky, c.Flaky},
		{"Slower", Flaky, c.Slower},
		{"Still failing", Errored, c.StillFailing},
		{"No longer played", Skipped, c.NotPlayed},
		{"Fixed", Passed, c.Fixed},
		{"Findings gone", Passed, c.FixedFindings},
		{"New scenarios", Skipped, c.Added},
		{"Coverage", Skipped, coverage},
	}, func(group ShiftGroup) bool { return len(group.Shifts) == 0 })
}

// Worse reports whether something fails that did not before.
func (c *Comparison) Worse() bool { return len(c.NewFailures)+len(c.NewFindings) > 0 }
