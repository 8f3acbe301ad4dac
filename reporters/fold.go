package reporters

import (
	"cmp"
	"slices"
	"strconv"
	"time"
)

const (
	digestLength = 50
	// Any scenario may pass a broken link, and a run notes each once.
	kindBrokenLink = "broken-link"
)

// Fold builds a Report from events. It keeps no steps, so its size follows the
// number of scenarios. It is not safe for concurrent use.
type Fold struct {
	head      Report
	last      time.Time
	scenarios []*played
	byID      map[string]*played
	coverage  map[string]*places
	// ended says of each run in the stream whether its End was seen.
	ended map[string]bool
	// finders says which run first made each finding.
	finders map[[6]string]string
	// parts has an entry for each Start.
	parts []part
}

type played struct {
	Scenario
	attempts []*Attempt
	position int
}

// NewFold returns a Fold that has seen nothing.
func NewFold() *Fold {
	return &Fold{byID: map[string]*played{}, coverage: map[string]*places{}, ended: map[string]bool{}, finders: map[[6]string]string{}}
}

// Add takes in one event.
func (f *Fold) Add(event Event) {
	if len(f.ended) == 0 {
		f.head.Run, f.head.Shard, f.head.Started = event.Run, event.Shard, event.Time
	}
	if event.Shard != f.head.Shard {
		f.head.Shard = ""
	}
	if event.Time.Before(f.head.Started) {
		f.head.Started = event.Time
	}
	if event.Time.After(f.last) {
		f.last = event.Time
	}
	f.ended[event.Run] = f.ended[event.Run] || event.End != nil
	switch {
	case event.Start != nil:
		f.start(event)
	case event.Type == AttemptStarted:
		f.attempt(event).Started = event.Time
	case event.Type == StepFinished && event.Step != nil:
		f.attempt(event).digest(event.Step)
	case event.Outcome != nil:
		f.attempt(event).Outcome = *event.Outcome
	case event.Finding != nil:
		f.find(event)
	case event.Coverage != nil:
		f.cover(event.Coverage)
	case event.Comparison != nil:
		f.head.Comparison = event.Comparison
	case event.End != nil:
		f.head.DurationMS = max(f.head.DurationMS, event.End.DurationMS)
		f.head.Errors = append(f.head.Errors, event.End.Errors...)
	}
}

func (f *Fold) start(event Event) {
	start := event.Start
	f.parts = append(f.parts, part{run: event.Run, shard: event.Shard, start: start, began: event.Time})
	f.head.FailOnFlaky = f.head.FailOnFlaky || start.FailOnFlaky
	f.head.Name = cmp.Or(f.head.Name, start.Name)
	f.head.Brewrun = cmp.Or(f.head.Brewrun, start.Brewrun)
	f.head.Platform = cmp.Or(f.head.Platform, start.Platform)
	for i, scenario := range start.Scenarios {
		planned := f.scenario(scenario.ID)
		planned.Scenario = scenario
		if start.Suite != nil && i < len(start.Suite.Positions) {
			planned.position = start.Suite.Positions[i]
		}
	}
}

// find lists a fault once, however many shards came across it. A verdict that a scenario gave is its own.
func (f *Fold) find(event Event) {
	found := *event.Finding
	same := [...]string{found.Game, found.Kind, found.Location, found.Message, found.Replay, strconv.FormatBool(found.Fails)}
	if f.finders[same] == "" {
		f.finders[same] = event.Run
	}
	if f.finders[same] == event.Run || found.Replay == "" && found.Kind != kindBrokenLink {
		f.head.Findings = append(f.head.Findings, ReportedFinding{Finding: found, Scenario: event.Scenario})
	}
}

func (f *Fold) scenario(id string) *played {
	if f.byID[id] == nil {
		f.byID[id] = &played{Scenario: Scenario{ID: id, Name: id}}
		f.scenarios = append(f.scenarios, f.byID[id])
	}
	return f.byID[id]
}

func (f *Fold) attempt(event Event) *Attempt {
	scenario, number := f.scenario(event.Scenario), max(event.Attempt, 1)
	for _, attempt := range slices.Backward(scenario.attempts) {
		if attempt.Number == number {
			return attempt
		}
	}
	attempt := &Attempt{Number: number}
	scenario.attempts = append(scenario.attempts, attempt)
	return attempt
}

func (a *Attempt) digest(step *Step) {
	a.StepCount++
	digest := &a.Digest
	digest.Cases = append(digest.Cases, step.Cases...)
	if step.Status.Broken() {
		digest.Failed = &Step{Error: step.Error, Evidence: step.Evidence, Mismatches: step.Mismatches}
		digest.firstFailed = cmp.Or(digest.firstFailed, digest.Failed)
	}
	for _, evidence := range step.Evidence {
		if len(digest.Images) < digestLength && (evidence.Kind == EvidenceImage || evidence.Kind == EvidenceSheet) {
			digest.Images = append(digest.Images, evidence)
		}
	}
	for _, note := range step.Notes {
		if len(digest.Notes) < digestLength && !slices.Contains(digest.Notes, note) {
			digest.Notes = append(digest.Notes, note)
		}
	}
}

// Scenario is the verdict so far on one scenario.
func (f *Fold) Scenario(id string) ScenarioReport { return f.scenario(id).verdict() }

// Report is the report so far.
func (f *Fold) Report() *Report {
	report := f.head
	report.Version, report.Generator = FormatVersion, Generator
	report.Errors = slices.Clone(report.Errors)
	report.Findings = append([]ReportedFinding{}, report.Findings...)
	report.Coverage = map[string]CoverageReport{}
	for game, seen := range f.coverage {
		report.Coverage[game] = seen.report()
	}
	report.Scenarios = make([]ScenarioReport, len(f.scenarios))
	for i, scenario := range slices.SortedStableFunc(slices.Values(f.scenarios), func(a, b *played) int { return a.position - b.position }) {
		report.Scenarios[i] = scenario.verdict()
	}
	if !f.finished() {
		report.DurationMS = float64(f.last.Sub(report.Started).Milliseconds())
		report.Errors = append(report.Errors, Error{
			Code: CodeUnfinished, Message: "The run has not finished: it is still going, or it was killed.",
		})
	}
	if len(f.ended) > 1 {
		report.Errors = append(report.Errors, checkParts(f.parts)...)
	}
	// One shard may draw nothing to play; the merged report is the judge of that.
	report.judge(report.Shard != "" && len(f.parts) == 1 && f.parts[0].suite().Playable > 0)
	return &report
}

func (f *Fold) finished() bool {
	for _, ended := range f.ended {
		if !ended {
			return false
		}
	}
	return len(f.ended) > 0
}
