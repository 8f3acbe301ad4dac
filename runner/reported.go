package runner

import (
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
)

// StatusOf is the verdict that an error, or none, amounts to.
func StatusOf(failure *engines.Error) reporters.Status {
	switch {
	case failure == nil:
		return reporters.Passed
	case failure.Code.Inconclusive():
		return reporters.Errored
	}
	return reporters.Failed
}

// ReportedError is an error as events hold it.
func ReportedError(failure *engines.Error, source *reporters.Source) *reporters.Error {
	if failure == nil {
		return nil
	}
	return &reporters.Error{
		Code: string(failure.Code), Message: failure.Message, Hint: failure.Hint, Detail: failure.Detail,
		Location: failure.Location, Choices: failure.Choices, Source: source,
	}
}

// ReportedSource is a place as events hold it.
func ReportedSource(source *hcl.Source) *reporters.Source {
	if source == nil || source.File == "" {
		return nil
	}
	return new(reporters.Source(*source))
}

// Milliseconds is a duration as events hold it.
func Milliseconds(duration time.Duration) float64 { return float64(duration.Microseconds()) / 1000 }
