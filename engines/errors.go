package engines

import (
	"errors"
	"fmt"
	"slices"

	"github.com/agext/levenshtein"
)

// Code is the stable name of a kind of error. Engines and steps may add their
// own; a code that is not inconclusive means that the game did something wrong.
type Code string

// The game did something wrong.
const (
	CodeAssertion         Code = "assertion-failed"
	CodeInvariant         Code = "invariant-broken"
	CodeUnknownField      Code = "unknown-field"
	CodeCondition         Code = "condition-error"
	CodeNoSuchChoice      Code = "no-such-choice"
	CodeAmbiguousChoice   Code = "ambiguous-choice"
	CodeChoiceUnavailable Code = "choice-unavailable"
	CodeExpectation       Code = "expectation-failed"
	CodeNoSuchTarget      Code = "no-such-target"
	CodeAmbiguousTarget   Code = "ambiguous-target"
	CodeNotPlaying        Code = "not-playing"
	CodeStaleFrame        Code = "stale-frame"
	CodeNotArrived        Code = "not-arrived"
	CodeBlankFrame        Code = "blank-frame"
	CodeRejected          Code = "rejected"
	CodeProtocol          Code = "protocol-error"
	CodeViolation         Code = "protocol-violation"
	CodeGameError         Code = "game-error"
	CodeBrokenLink        Code = "broken-link"
	CodeMissingAsset      Code = "missing-asset"
	CodeCrashed           Code = "crashed"
	CodeFrozen            Code = "frozen"
	CodeDisconnected      Code = "disconnected"
	CodeTimeout           Code = "timeout"
	CodeOutcomeUnknown    Code = "outcome-unknown"
	CodeLimit             Code = "limit-exceeded"
)

// The campaign or the caller asked for something impossible.
const (
	CodeBadArguments Code = "bad-arguments"
	CodeUnsupported  Code = "unsupported"
	CodeNotAllowed   Code = "not-allowed"
)

// The game or the machine kept brewrun from finding out.
const (
	CodeLaunch       Code = "launch-failed"
	CodeUnreachable  Code = "unreachable"
	CodeUnauthorized Code = "unauthorized"
	CodeRateLimited  Code = "rate-limited"
	CodeLease        Code = "lease-unavailable"
	CodeInterrupted  Code = "interrupted"
	CodeInternal     Code = "internal-error"
)

// An agent did not play its turn out.
const (
	CodeAgent       Code = "agent-failed"
	CodeAgentBudget Code = "agent-over-budget"
	CodeAgentIdle   Code = "agent-proved-nothing"
)

// Misuse reports whether the campaign or the caller is at fault.
func (c Code) Misuse() bool {
	return c == CodeBadArguments || c == CodeUnsupported || c == CodeNotAllowed
}

// Inconclusive reports whether the error says nothing about the game.
func (c Code) Inconclusive() bool {
	return c.Misuse() || slices.Contains([]Code{CodeLaunch, CodeUnreachable, CodeUnauthorized, CodeRateLimited, CodeLease, CodeInterrupted, CodeInternal, CodeAgent, CodeAgentBudget, CodeAgentIdle}, c)
}

// Fatal reports whether the session cannot be used again. Such an error is
// never excused, nor retried into a pass.
func (c Code) Fatal() bool {
	return c == CodeCrashed || c == CodeFrozen || c == CodeDisconnected || c == CodeViolation
}

// Error is a failure that explains itself.
type Error struct {
	Code Code
	// Message is one line naming the cause.
	Message string
	// Hint says what to do about it.
	Hint string
	// Detail holds the long part: a stack, a log tail, the values compared.
	Detail string
	// Location is the passage, scene or level.
	Location string
	// Choices are the labels on offer.
	Choices []string

	cause error
}

// Errorf builds an Error. It honours %w.
func Errorf(code Code, format string, args ...any) *Error {
	cause := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: cause.Error(), cause: cause}
}

// WithHint sets the hint and returns e.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

func (e *Error) Error() string { return e.Message }
func (e *Error) Unwrap() error { return e.cause }

// AsError returns a copy of the Error inside err, or wraps err under the fallback code.
func AsError(err error, fallback Code) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		clone := *known
		return &clone
	}
	return Errorf(fallback, "%w", err)
}

// HasCode reports whether the error is an Error with this code.
func HasCode(err error, code Code) bool {
	known, ok := errors.AsType[*Error](err)
	return ok && known.Code == code
}

// Comparing two texts takes the product of their lengths.
const longestGuessed = 200

// DidYouMean returns a sentence suggesting the nearest name, or nothing.
func DidYouMean(given string, names []string) string {
	best, bestDistance := "", max(2, len(given)/3)+1
	for _, name := range names {
		if len(given) > longestGuessed || len(name) > 2*longestGuessed {
			continue
		}
		distance := levenshtein.Distance(given, name, nil)
		if distance < len(given) && (distance < bestDistance || distance == bestDistance && name < best) {
			best, bestDistance = name, distance
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("Did you mean %q?", best)
}
