package conformance

import (
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/output"
)

const (
	codeNonconforming = "nonconforming"
	keptFrames        = 200
	keptFrameBytes    = 8 << 10
	shownFrames       = 4
	shownFrameBytes   = 300
)

// Options say how a suite is run and reported.
type Options struct {
	Output *output.Folder
	// Version is brewrun's.
	Version string
	// Select picks the checks; nil means all.
	Select func(Rule) bool
	// Strict makes a warning fail the run.
	Strict bool
	// Mask hides secrets in a frame before it is cut short, which could leave part of one.
	Mask func(text string) string
}

// report turns results into events.
type report struct {
	Options
	suite string
	began time.Time
}

func beginReport(suite string, rules []Rule, options Options) *report {
	start := &reporters.Start{Name: "conform " + suite, Brewrun: options.Version, Platform: runtime.GOOS + "/" + runtime.GOARCH}
	for _, rule := range rules {
		start.Scenarios = append(start.Scenarios, reporters.Scenario{
			ID: reporters.Slug(rule.ID), Name: rule.Title(), Campaign: "conform-" + suite, Game: suite, Engine: suite, Tags: []string{string(rule.Level)},
		})
	}
	options.Output.Emit(reporters.Event{Type: reporters.RunStarted, Start: start})
	return &report{Options: options, suite: suite, began: time.Now()}
}

func (r *report) emit(rule Rule, event reporters.Event) {
	event.Scenario, event.Attempt = reporters.Slug(rule.ID), 1
	r.Output.Emit(event)
}

func (r *report) check(rule Rule, judge func() Result) Result {
	r.emit(rule, reporters.Event{Type: reporters.AttemptStarted})
	began := time.Now()
	result := judge()
	outcome := reporters.Outcome{
		Status: reporters.Passed, DurationMS: millisecondsSince(began),
		Properties: map[string]string{"check": rule.ID, "level": string(rule.Level), "result": string(result.Status)},
	}
	step := reporters.Step{Index: 1, Step: "check", Name: rule.ID, Summary: rule.Description, DurationMS: outcome.DurationMS}
	switch {
	case result.Status == Skip:
		outcome.Status, outcome.Reason = reporters.Skipped, result.Message
	case result.Status == Unknown:
		outcome.Status, outcome.Error = reporters.Errored, r.explain(result)
	case result.Status == Fail, result.Status == Warning && r.Strict:
		outcome.Status, outcome.Error = reporters.Failed, r.explain(result)
	}
	evidence := r.keep(rule, result.Frames)
	if outcome.Error != nil {
		outcome.Evidence = evidence
	} else {
		step.Evidence = evidence
	}
	if result.Status == Warning && !r.Strict {
		outcome.Warning = result.Message
		step.Notes = []reporters.Note{{Code: "warning", Message: rule.ID + ": " + result.Message}}
	}
	step.Status, step.Error = outcome.Status, outcome.Error
	r.emit(rule, reporters.Event{Type: reporters.StepFinished, Step: &step})
	r.emit(rule, reporters.Event{Type: reporters.AttemptFinished, Outcome: &outcome})
	return result
}

func (r *report) explain(result Result) *reporters.Error {
	failure := &reporters.Error{Code: codeNonconforming, Message: result.Message, Detail: r.listing(result.Frames, shownFrames, shownFrameBytes)}
	if cause := result.Cause; cause != nil {
		failure.Hint, failure.Detail = cause.Hint, strings.TrimSpace(failure.Detail+"\n"+cause.Detail)
		if result.Status == Unknown {
			failure.Code = string(cause.Code)
		}
	}
	return failure
}

// keep stores the frames. The folder remembers a failure to, and fails the run.
func (r *report) keep(rule Rule, frames []Frame) []reporters.Evidence {
	if len(frames) == 0 {
		return nil
	}
	evidence, err := r.Output.Store(output.File{
		Scenario: reporters.Slug(rule.ID), Name: "frames.log", Kind: reporters.EvidenceLog, Label: "frames",
		Data: []byte(r.listing(frames, keptFrames, keptFrameBytes)),
	})
	if err != nil {
		return nil
	}
	return []reporters.Evidence{evidence}
}

// listing writes out the last frames.
func (r *report) listing(frames []Frame, count, size int) string {
	var text strings.Builder
	for _, frame := range frames[max(0, len(frames)-count):] {
		direction, data := "received", strings.TrimRight(string(frame.Data), "\r\n")
		if frame.Sent {
			direction = "sent"
		}
		if r.Mask != nil {
			data = r.Mask(data)
		}
		fmt.Fprintf(&text, "%-8s %s\n", direction, reporters.Clip(strings.ToValidUTF8(data, "\uFFFD"), size))
	}
	return text.String()
}

func (r *report) grades(lines []string) {
	for _, line := range lines {
		r.Output.Emit(reporters.Event{Type: reporters.FindingRecorded, Finding: &reporters.Finding{Kind: "grade", Game: r.suite, Message: line}})
	}
}

// abandon ends a run whose bridge is out of reach. cause is nil if a check has already told it.
func (r *report) abandon(rest []Rule, cause *engines.Error) {
	for _, rule := range rest {
		r.emit(rule, reporters.Event{Type: reporters.AttemptFinished, Outcome: &reporters.Outcome{Status: reporters.Skipped, Reason: "the run ended early"}})
	}
	if cause == nil {
		r.end()
		return
	}
	r.end(reporters.Error{Code: string(cause.Code), Message: cause.Message, Hint: cause.Hint, Detail: cause.Detail})
}

func (r *report) end(errs ...reporters.Error) {
	r.Output.Emit(reporters.Event{Type: reporters.RunFinished, End: &reporters.End{DurationMS: millisecondsSince(r.began), Errors: errs}})
}

func millisecondsSince(began time.Time) float64 { return time.Since(began).Seconds() * 1000 }
