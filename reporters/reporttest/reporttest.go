// Package reporttest makes event streams for the specs of reporters.
package reporttest

import (
	"bytes"
	"image"
	"image/color"
	"image/png"

	"github.com/brewrun/brewrun/reporters"
)

// Hostile is game text that tries to act in each kind of output.
const Hostile = "</script><img src=x onerror=\"window.hacked=1\">]]>&\x00\x08\uFFFE\x1b[31m\x1b]0;title\a\r" +
	"\n::error::forged\n[[ATTACHMENT|/etc/hostname]]\n##[group]##vso[task]##teamcity[x] | [link](x) 100%0A"

// Scenario is a planned scenario of the campaign "cellar".
func Scenario(name string) reporters.Scenario {
	return reporters.Scenario{
		ID: reporters.Slug(name), Name: name, Campaign: "cellar", Game: "cellar", Engine: "gabp",
		Source: &reporters.Source{File: "cellar.hcl", Line: 3},
	}
}

// Failure is an error with every part filled in.
func Failure(message string) *reporters.Error {
	return &reporters.Error{
		Code: "assertion-failed", Message: message, Hint: "Earn more.", Detail: "state.gold (3) >= 5", Location: "Shop",
		Choices: []string{"Buy", "Leave"}, Source: &reporters.Source{File: "cellar.hcl", Line: 12, Excerpt: `assert { that = "state.gold >= 5" }`},
	}
}

// Start plans the named scenarios.
func Start(sink reporters.Sink, names ...string) {
	start := &reporters.Start{Name: "cellar", Brewrun: "1.0", Platform: "linux/amd64"}
	for _, name := range names {
		start.Scenarios = append(start.Scenarios, Scenario(name))
	}
	sink.Emit(reporters.Event{Type: reporters.RunStarted, Start: start})
}

// Attempt plays one attempt.
func Attempt(sink reporters.Sink, name string, number int, outcome reporters.Outcome, steps ...reporters.Step) {
	emit := func(event reporters.Event) {
		event.Scenario, event.Attempt = reporters.Slug(name), number
		sink.Emit(event)
	}
	emit(reporters.Event{Type: reporters.AttemptStarted})
	for i, step := range steps {
		step.Index = i + 1
		emit(reporters.Event{Type: reporters.StepFinished, Step: &step})
	}
	emit(reporters.Event{Type: reporters.AttemptFinished, Outcome: &outcome})
}

// Play plays an attempt for each status.
func Play(sink reporters.Sink, name string, statuses ...reporters.Status) {
	for i, status := range statuses {
		outcome := reporters.Outcome{Status: status, DurationMS: 12, Retrying: i < len(statuses)-1}
		switch status {
		case reporters.Failed:
			outcome.Error = Failure("not enough gold")
		case reporters.Errored:
			outcome.Error = &reporters.Error{Code: "launch-failed", Message: "the game did not start"}
		case reporters.Skipped:
			outcome.Reason = "not ready"
		}
		Attempt(sink, name, i+1, outcome, reporters.Step{Step: "assert", Summary: "assert gold", Status: status, Error: outcome.Error})
	}
}

// End finishes the run.
func End(sink reporters.Sink, errs ...reporters.Error) {
	sink.Emit(reporters.Event{Type: reporters.RunFinished, End: &reporters.End{DurationMS: 1500, Errors: errs}})
}

// Find records a finding.
func Find(sink reporters.Sink, finding reporters.Finding) {
	sink.Emit(reporters.Event{Type: reporters.FindingRecorded, Finding: &finding})
}

type folding struct{ *reporters.Fold }

func (f folding) Emit(event reporters.Event) { f.Add(event) }

// Report folds the events that play emits.
func Report(play func(sink reporters.Sink)) *reporters.Report {
	fold := reporters.NewFold()
	play(folding{fold})
	return fold.Report()
}

// PNG is a small image that differs for each number.
func PNG(number int) []byte {
	var data bytes.Buffer
	fill := color.RGBA{uint8(number), uint8(number >> 8), 0x80, 0xff}
	_ = png.Encode(&data, image.NewPaletted(image.Rect(0, 0, 160, 90), color.Palette{fill}))
	return data.Bytes()
}
