package runner

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/output"
	"github.com/brewrun/brewrun/steps"
)

// Trace records one attempt at one scenario. A nil Trace records nothing.
type Trace struct {
	Output   *output.Folder
	Scenario string
	Attempt  int

	steps atomic.Int64
	mu    sync.Mutex
	// kept is the evidence that a finding may cite.
	kept []citable
}

// Emit records an event of this attempt.
func (t *Trace) Emit(event reporters.Event) {
	if t != nil {
		event.Scenario, event.Attempt = t.Scenario, t.Attempt
		t.Output.Emit(event)
	}
}

// Store keeps a file as this attempt's evidence.
func (t *Trace) Store(name, kind, label string, data []byte) (reporters.Evidence, error) {
	if t == nil {
		return reporters.Evidence{}, nil
	}
	return t.Output.Store(output.File{Scenario: t.Scenario, Attempt: t.Attempt, Name: name, Kind: kind, Label: label, Data: data})
}

// stepRecord is a step under way.
type stepRecord struct {
	Outcome
	trace *Trace
	began time.Time
}

func (t *Trace) begin(call steps.Call, source *hcl.Source, within []string) *stepRecord {
	record := &stepRecord{trace: t, began: time.Now()}
	record.Step = reporters.Step{Step: call.Def.Name, Name: call.Label, Status: reporters.Passed}
	if t == nil {
		return record
	}
	if call.Def != startStep {
		record.Step.Index = int(t.steps.Add(1))
	}
	record.Step.Summary, record.Step.Within, record.Step.Source = call.Summary(), slices.Clone(within), ReportedSource(source)
	if len(call.Given) > 0 {
		record.Step.Args, _ = json.Marshal(call.Given)
	}
	started := record.Step
	started.Status = ""
	t.Emit(reporters.Event{Type: reporters.StepStarted, Step: &started})
	return record
}

// A larger result goes beside the report, to keep the report quick to open.
const largestInlineResult = 64 << 10

func (r *stepRecord) finish() Outcome {
	r.Step.DurationMS = Milliseconds(time.Since(r.began))
	if r.trace != nil && r.Err == nil && r.Result != nil && r.Result != any(steps.None{}) {
		r.keepResult()
	}
	if r.Err != nil {
		r.Step.Status, r.Step.Error = StatusOf(r.Err), ReportedError(r.Err, r.Step.Source)
	}
	step := r.Step
	r.trace.Emit(reporters.Event{Type: reporters.StepFinished, Step: &step})
	return r.Outcome
}

func (r *stepRecord) keepResult() {
	data, err := json.Marshal(r.Result)
	switch {
	case err == nil && len(data) <= largestInlineResult:
		r.Step.Result = data
	case err == nil && len(r.Step.Evidence) == 0:
		_, err = recorder{r.trace, &r.Outcome}.Attach(steps.Attachment{Kind: steps.AttachState, Suffix: "-result.json", Caption: "result", Data: data})
	}
	if err != nil {
		r.Err = engines.AsError(err, engines.CodeInternal)
	}
}

// recorder is a step's way into its own record.
type recorder struct {
	trace  *Trace
	record *Outcome
}

func (r recorder) Attach(attachment steps.Attachment) (string, error) {
	step := &r.record.Step
	r.record.Attachments = append(r.record.Attachments, attachment)
	if r.trace == nil {
		return "", nil
	}
	name := fmt.Sprintf("%02d-%s%s", step.Index, reporters.Slug(cmp.Or(step.Name, step.Step)), attachment.Suffix)
	evidence, err := r.trace.Store(name, attachment.Kind, attachment.Caption, attachment.Data)
	if err != nil {
		return "", engines.Errorf(engines.CodeInternal, "cannot keep evidence: %w", err)
	}
	step.Evidence = append(step.Evidence, evidence)
	r.trace.remember(step, r.record.seat, evidence)
	return evidence.Path, nil
}

func (r recorder) Cases(results []engines.TestResult) {
	for _, result := range results {
		status := reporters.Passed
		if result.Failed {
			status = reporters.Failed
		} else if result.Skipped {
			status = reporters.Skipped
		}
		r.record.Step.Cases = append(r.record.Step.Cases, reporters.Case{Name: result.Name, Status: status, DurationMS: Milliseconds(result.Duration), Message: result.Message})
	}
}
