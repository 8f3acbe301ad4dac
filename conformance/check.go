// Package conformance grades third-party bridges. A suite is a list of checks,
// which `brewrun conform` and Ginkgo both run. Each protocol is a package below this one.
package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/brewrun/brewrun/engines"
)

// Level says how binding a check is.
type Level string

// Only a broken MUST fails a run; the others are warnings. Interop is what real
// peers need beyond the specification.
const (
	Must    Level = "MUST"
	Should  Level = "SHOULD"
	Interop Level = "interop"
)

const defaultTimeout = time.Minute

// Check is one rule. T is what a suite's checks share: a way to reach the bridge.
type Check[T any] struct {
	ID          string
	Level       Level
	Description string
	// Timeout bounds Run, and is a minute when zero.
	Timeout time.Duration
	// Run returns nil if the rule is kept. Failf, Warnf and Skipf say more than
	// another error does. An inconclusive engines.Error says nothing about the bridge.
	Run func(ctx context.Context, subject T) error
}

// Status is what a check found.
type Status string

// Unknown means that the bridge could not be reached or started.
const (
	Pass    Status = "pass"
	Fail    Status = "fail"
	Warning Status = "warning"
	Skip    Status = "skip"
	Unknown Status = "unknown"
)

// Frame is one message, as it was on the wire.
type Frame struct {
	// Sent is true of what brewrun sent, and false of what the bridge did.
	Sent bool
	Data []byte
}

// Result is the verdict of one check. As an error, it is how Run gives one.
type Result struct {
	Status  Status
	Message string
	// Frames are the offending messages, with those that led to them.
	Frames []Frame
	// Cause is set where the check ended in an engines.Error.
	Cause *engines.Error
}

func (r *Result) Error() string { return r.Message }

// With attaches frames and returns r.
func (r *Result) With(frames ...Frame) *Result {
	r.Frames = append(r.Frames, frames...)
	return r
}

// Failf says that the rule is broken.
func Failf(format string, args ...any) *Result {
	return &Result{Status: Fail, Message: fmt.Sprintf(format, args...)}
}

// Warnf reports a fault that is milder than the check's level.
func Warnf(format string, args ...any) *Result {
	return &Result{Status: Warning, Message: fmt.Sprintf(format, args...)}
}

// Skipf says why the rule does not apply.
func Skipf(format string, args ...any) *Result {
	return &Result{Status: Skip, Message: fmt.Sprintf(format, args...)}
}

// ResultOf reads what a check returned, so that frames can be added to any error.
func ResultOf(err error) *Result {
	if err == nil {
		return &Result{Status: Pass}
	}
	if result, ok := errors.AsType[*Result](err); ok {
		clone := *result
		clone.Message = err.Error()
		return &clone
	}
	result := &Result{Status: Fail, Message: err.Error()}
	if cause, ok := errors.AsType[*engines.Error](err); ok {
		if result.Cause = cause; cause.Code.Inconclusive() {
			result.Status = Unknown
		}
	}
	return result
}

// Judge runs the check. A broken rule that is no MUST comes back as a warning, unless the game crashed.
func (c Check[T]) Judge(ctx context.Context, subject T) Result {
	timed, cancel := context.WithTimeout(ctx, cmp.Or(c.Timeout, defaultTimeout))
	defer cancel()
	result := ResultOf(c.Run(timed, subject))
	switch {
	case ctx.Err() != nil:
		return *ResultOf(engines.Errorf(engines.CodeInterrupted, "the run was interrupted"))
	case result.Status == Fail && c.Level != Must && (result.Cause == nil || result.Cause.Code != engines.CodeCrashed):
		result.Status = Warning
	}
	return *result
}
