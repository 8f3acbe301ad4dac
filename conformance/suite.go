package conformance

import (
	"context"
	"fmt"
	"io"

	"github.com/brewrun/brewrun/engines"
)

// Process is a bridge that was launched. Whatever a suite leaves running is stopped after it.
type Process interface {
	engines.Process
	Stop(ctx context.Context) error
}

// Target is the bridge to grade: exactly one of Launch and Address is set.
type Target struct {
	// Launch starts a new copy each time it is called.
	Launch  func(ctx context.Context, options engines.LaunchOptions) (Process, error)
	Address string
	// Conceal registers a secret to be masked in every output.
	Conceal func(secret string)
}

// Suite is the checks of one protocol, which run in order.
type Suite[T any] struct {
	// Name is the engine's.
	Name   string
	Checks []Check[T]
	// Offline says that the checks need no bridge.
	Offline bool
	// Open prepares what the checks share. A subject that is an io.Closer is closed after them.
	Open func(ctx context.Context, target Target) (T, error)
	// Grades, if set, sums the results up in a line each, such as "works with brewrun: yes".
	// Results are keyed by check. It is asked only if every check was run.
	Grades func(results map[string]Result) []string
}

// Rule is what is known of a check without running it.
type Rule struct {
	ID          string
	Level       Level
	Description string
}

// Title names the rule in reports.
func (r Rule) Title() string { return fmt.Sprintf("%s %s: %s", r.ID, r.Level, r.Description) }

// Rule describes the check.
func (c Check[T]) Rule() Rule { return Rule{ID: c.ID, Level: c.Level, Description: c.Description} }

// Runner is a Suite of any subject.
type Runner interface {
	Rules() []Rule
	NeedsTarget() bool
	Run(ctx context.Context, target Target, options Options)
}

// NeedsTarget is false of an offline suite.
func (s Suite[T]) NeedsTarget() bool { return !s.Offline }

// Rules lists the checks.
func (s Suite[T]) Rules() []Rule {
	rules := make([]Rule, len(s.Checks))
	for i, check := range s.Checks {
		rules[i] = check.Rule()
	}
	return rules
}

// Run grades the target, and emits a whole run with a scenario for each check.
func (s Suite[T]) Run(ctx context.Context, target Target, options Options) {
	var checks []Check[T]
	var rules []Rule
	for _, check := range s.Checks {
		if options.Select == nil || options.Select(check.Rule()) {
			checks, rules = append(checks, check), append(rules, check.Rule())
		}
	}
	report := beginReport(s.Name, rules, options)
	subject, err := s.Open(ctx, target)
	if err != nil {
		report.abandon(rules, engines.AsError(err, engines.CodeUnreachable))
		return
	}
	if closer, ok := any(subject).(io.Closer); ok {
		defer closer.Close()
	}
	results := map[string]Result{}
	for i, check := range checks {
		result := report.check(rules[i], func() Result { return check.Judge(ctx, subject) })
		if results[check.ID] = result; result.Status == Unknown {
			report.abandon(rules[i+1:], nil)
			return
		}
	}
	if s.Grades != nil && len(checks) == len(s.Checks) {
		report.grades(s.Grades(results))
	}
	report.end()
}
