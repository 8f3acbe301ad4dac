package reporters

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"
)

const (
	// Any scenario may pass a broken link, and a run notes each once.
	kindBrokenLink = "broken-link"
	// mostReserved bounds the room that a stream can ask for before it has filled any.
	mostReserved = 100_000
)

// Fold builds a Report from events. It keeps no steps and no previews, and well
// under a kilobyte for a scenario that passes. It is not safe for concurrent use.
type Fold struct {
	// Until it is judged, each scenario of the report has its attempts in the order that they came.
	report   Report
	last     time.Time
	index    map[string]int
	coverage map[string]*places
	// ended says of each run in the stream whether its End was seen.
	ended map[string]bool
	// finders says which run first made each finding.
	finders map[[6]string]string
	// parts has an entry for each Start.
	parts []part
	// twice lists the scenarios that more than one run planned.
	twice []string
	// properties are those of the latest outcome, which the next one usually repeats.
	properties map[string]string
}

// NewFold returns a Fold that has seen nothing.
func NewFold() *Fold {
	return &Fold{index: map[string]int{}, coverage: map[string]*places{}, ended: map[string]bool{}, finders: map[[6]string]string{}}
}

// Add takes in one event.
func (f *Fold) Add(event Event) {
	report := &f.report
	if len(f.ended) == 0 {
		report.Run, report.Shard, report.Started = event.Run, event.Shard, event.Time
	}
	if event.Shard != report.Shard {
		report.Shard = ""
	}
	if event.Time.Before(report.Started) {
		report.Started = event.Time
	}
	if event.Time.After(f.last) {
		f.last = event.Time
	}
	f.ended[event.Run] = f.ended[event.Run] || event.End != nil
	switch {
	case event.Start != nil:
		f.start(event)
	case event.Type == MorePlanned && len(f.parts) > 0:
		f.plan(event.Planned)
	case event.Type == AttemptStarted:
		f.attempt(event).Started = event.Time
	case event.Type == StepFinished && event.Step != nil:
		f.attempt(event).digest(event.Step)
	case event.Outcome != nil:
		f.finish(f.attempt(event), *event.Outcome)
	case event.Finding != nil:
		f.find(event)
	case event.Coverage != nil:
		f.cover(event.Coverage)
	case event.Comparison != nil:
		report.Comparison = event.Comparison
	case event.End != nil:
		report.DurationMS = max(report.DurationMS, event.End.DurationMS)
		report.Errors = append(report.Errors, event.End.Errors...)
	}
}

func (f *Fold) start(event Event) {
	start, report := event.Start, &f.report
	f.parts = append(f.parts, part{run: event.Run, shard: event.Shard, brewrun: start.Brewrun, suite: *cmp.Or(start.Suite, &Suite{}), began: event.Time})
	report.FailOnFlaky = report.FailOnFlaky || start.FailOnFlaky
	report.Name = cmp.Or(report.Name, start.Name)
	report.Brewrun = cmp.Or(report.Brewrun, start.Brewrun)
	report.Platform = cmp.Or(report.Platform, start.Platform)
	report.Scenarios = slices.Grow(report.Scenarios, len(start.Scenarios)+min(max(start.More, 0), mostReserved))
	f.plan(start.Scenarios)
}

func (f *Fold) plan(scenarios []Scenario) {
	part := &f.parts[len(f.parts)-1]
	var source *Source
	for _, scenario := range scenarios {
		// The scenarios of one for_each share their source.
		if source == nil || scenario.Source == nil || *source != *scenario.Source {
			source = scenario.Source
		}
		planned := f.scenario(scenario.ID)
		if planned.part > 0 && f.parts[planned.part-1].run != part.run {
			f.twice = append(f.twice, scenario.Title())
		}
		planned.Scenario, planned.Source, planned.part = scenario, source, len(f.parts)
		if positions := &part.suite.Positions; len(*positions) > 0 {
			planned.position, *positions = (*positions)[0], (*positions)[1:]
		}
	}
}

func (f *Fold) finish(attempt *Attempt, outcome Outcome) {
	if !maps.Equal(f.properties, outcome.Properties) {
		f.properties = outcome.Properties
	}
	outcome.Properties, outcome.Evidence = f.properties, withoutPreviews(outcome.Evidence)
	attempt.Outcome = outcome
}

// find lists a fault once, however many shards came across it. A verdict that a scenario gave is its own.
func (f *Fold) find(event Event) {
	found := *event.Finding
	same := [...]string{found.Game, found.Kind, found.Location, found.Message, found.Replay, strconv.FormatBool(found.Fails)}
	if f.finders[same] == "" {
		f.finders[same] = event.Run
	}
	if f.finders[same] == event.Run || found.Replay == "" && found.Kind != kindBrokenLink {
		f.report.Findings = append(f.report.Findings, ReportedFinding{Finding: found, Scenario: event.Scenario})
	}
}

// scenario returns a pointer that holds until the next scenario is added.
func (f *Fold) scenario(id string) *ScenarioReport {
	at, known := f.index[id]
	if !known {
		at = len(f.report.Scenarios)
		f.index[id] = at
		f.report.Scenarios = append(f.report.Scenarios, ScenarioReport{Scenario: Scenario{ID: id, Name: id}, arrival: at})
	}
	return &f.report.Scenarios[at]
}

func (f *Fold) attempt(event Event) *Attempt {
	scenario, number := f.scenario(event.Scenario), max(event.Attempt, 1)
	if scenario.Number = cmp.Or(scenario.Number, number); scenario.Number == number {
		return &scenario.Attempt
	}
	for i := len(scenario.OtherAttempts) - 1; i >= 0; i-- {
		if scenario.OtherAttempts[i].Number == number {
			return &scenario.OtherAttempts[i]
		}
	}
	scenario.OtherAttempts = append(scenario.OtherAttempts, Attempt{Number: number})
	return &scenario.OtherAttempts[len(scenario.OtherAttempts)-1]
}

// Report judges the events so far. The Fold must not be used afterwards.
func (f *Fold) Report() *Report {
	report := f.report
	report.Version, report.Generator = FormatVersion, Generator
	report.Findings = append([]ReportedFinding{}, report.Findings...)
	report.Coverage = map[string]CoverageReport{}
	for game, seen := range f.coverage {
		report.Coverage[game] = seen.report()
	}
	if report.Scenarios == nil {
		report.Scenarios = []ScenarioReport{}
	}
	slices.SortFunc(report.Scenarios, func(a, b ScenarioReport) int {
		return cmp.Or(cmp.Compare(a.position, b.position), cmp.Compare(a.arrival, b.arrival))
	})
	for i := range report.Scenarios {
		report.Scenarios[i].judge()
	}
	report.Findings = slices.DeleteFunc(report.Findings, func(found ReportedFinding) bool {
		return found.Kind == kindBrokenLink && !found.Fails &&
			slices.ContainsFunc(report.Scenarios, func(s ScenarioReport) bool {
				return s.Game == found.Game && s.Error.tells(found.Location, found.Message)
			})
	})
	if !f.finished() {
		report.DurationMS = float64(f.last.Sub(report.Started).Milliseconds())
		report.Errors = append(report.Errors, Error{
			Code: CodeUnfinished, Message: "The run has not finished: it is still going, or it was killed.",
		})
	}
	if len(f.ended) > 1 {
		report.Errors = append(report.Errors, checkParts(f.parts, f.twice)...)
	}
	// One shard may draw nothing to play; the merged report is the judge of that.
	report.judge(report.Shard != "" && len(f.parts) == 1 && f.parts[0].suite.Playable > 0)
	return &report
}

func (f *Fold) finished() bool {
	return len(f.ended) > 0 && !slices.Contains(slices.Collect(maps.Values(f.ended)), false)
}
