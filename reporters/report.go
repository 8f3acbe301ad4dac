package reporters

import (
	"slices"
	"time"
)

// Generator marks the files that brewrun wrote.
const Generator = "brewrun"

// The files of an output folder.
const (
	EventsFile = "events.jsonl"
	ReportFile = "report.json"
	JUnitFile  = "junit.xml"
	PageFile   = "index.html"
)

// The codes of errors that come from reporting itself.
const (
	CodeUnfinished      = "unfinished"
	CodeNothingRan      = "nothing-ran"
	CodeOutput          = "output-failed"
	CodeMissingShard    = "missing-shard"
	CodeDuplicateShard  = "duplicate-shard"
	CodeMismatchedShard = "mismatched-shard"
)

// Report is report.json.
type Report struct {
	Version   int    `json:"version"`
	Generator string `json:"generator"`
	// Status is passed, failed or errored. Flaky scenarios leave it passed, unless FailOnFlaky is set.
	Status      Status    `json:"status"`
	Name        string    `json:"name"`
	Run         string    `json:"run"`
	Shard       string    `json:"shard,omitempty"`
	Brewrun     string    `json:"brewrun"`
	Platform    string    `json:"platform"`
	Started     time.Time `json:"started"`
	DurationMS  float64   `json:"duration_ms"`
	FailOnFlaky bool      `json:"fail_on_flaky,omitempty"`
	Totals      Totals    `json:"totals"`
	// Errors kept the run from giving a verdict.
	Errors     []Error                   `json:"errors,omitempty"`
	Findings   []ReportedFinding         `json:"findings"`
	Coverage   map[string]CoverageReport `json:"coverage"`
	Comparison *Comparison               `json:"comparison,omitempty"`
	Scenarios  []ScenarioReport          `json:"scenarios,omitzero"`
}

// Totals counts scenarios by status.
type Totals struct {
	Passed          int `json:"passed"`
	Failed          int `json:"failed"`
	Flaky           int `json:"flaky"`
	Errored         int `json:"errored"`
	Skipped         int `json:"skipped"`
	FailingFindings int `json:"failing_findings"`
	// Warned are those of Passed that have a warning.
	Warned int `json:"warned,omitempty"`
}

// ScenarioReport is a scenario with the attempt that decided it. Its Status is the verdict on all attempts.
type ScenarioReport struct {
	Scenario
	Attempt
	// OtherAttempts are the rest, in order.
	OtherAttempts []Attempt `json:"other_attempts,omitempty"`

	// A Fold orders scenarios by their position in the suite, and then by arrival. part counts its Starts from 1.
	position, arrival, part int
}

// Attempt is one try at a scenario.
type Attempt struct {
	Number  int       `json:"attempt"`
	Started time.Time `json:"started,omitzero"`
	Outcome
	StepCount int `json:"step_count"`
	// Steps are filled in when report.json is decoded. A Fold leaves them in the log.
	Steps []Step `json:"steps,omitzero"`

	Digest Digest `json:"-"`
}

// ReportedFinding is a finding with the scenario that made it.
type ReportedFinding struct {
	Finding
	Scenario string `json:"scenario,omitempty"`
}

// CoverageReport is everything that a run saw of one game.
type CoverageReport struct {
	Visited   int      `json:"visited"`
	Total     int      `json:"total"`
	Unvisited []string `json:"unvisited"`
	Start     string   `json:"start,omitempty"`
	Places    []Place  `json:"places"`
}

// Summary is what an exit code is chosen from.
type Summary struct {
	Status                                                   Status
	Passed, Failed, Flaky, Errored, Skipped, FailingFindings int
	// ErrorCodes are those of errored scenarios and of the run itself, each once.
	ErrorCodes []string
}

// Summary condenses the report.
func (r *Report) Summary() Summary {
	t := r.Totals
	summary := Summary{
		Status: r.Status, Passed: t.Passed, Failed: t.Failed, Flaky: t.Flaky,
		Errored: t.Errored, Skipped: t.Skipped, FailingFindings: t.FailingFindings,
	}
	note := func(code string) {
		if !slices.Contains(summary.ErrorCodes, code) {
			summary.ErrorCodes = append(summary.ErrorCodes, code)
		}
	}
	for _, scenario := range r.Scenarios {
		if scenario.Status == Errored {
			note(scenario.Error.Code)
		}
	}
	for _, problem := range r.Errors {
		note(problem.Code)
	}
	return summary
}

// Broken reports whether the status is failed or errored.
func (s Status) Broken() bool { return s == Failed || s == Errored }
