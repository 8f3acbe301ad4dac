// Package proof turns what an agent reports into campaigns that show it with no model.
package proof

import (
	"slices"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/steps"
)

// Route is the way that a game has come. It is told of one step at a time.
type Route struct {
	// Calls are the actions, and the named results that a condition may read.
	Calls runner.Played
	// Fault is the first step that showed a bug by itself.
	Fault *Claim
	// miss is a step that the game turned down since the last action.
	miss *Claim
}

// Claim is a finding with the steps that should show it.
type Claim struct {
	reporters.Finding
	way runner.Played
	// last is the step that failed after the way, if one did.
	last *steps.Call
	// Failure is how the last step failed. It is nil if nothing but the agent's word says that anything is wrong.
	Failure *engines.Error
	filed   bool
}

// An agent feeling its way meets these in a sound game.
var misses = []engines.Code{
	engines.CodeNoSuchChoice, engines.CodeAmbiguousChoice, engines.CodeChoiceUnavailable, engines.CodeExpectation, engines.CodeNoSuchTarget,
	engines.CodeNotArrived, engines.CodeUnknownField, engines.CodeCondition, engines.CodeRejected, engines.CodeTimeout, engines.CodeLimit,
	engines.CodeAmbiguousTarget, engines.CodeNotPlaying,
}

// IsFault reports whether a failure shows a bug in the game.
func IsFault(failure *engines.Error) bool {
	return failure != nil && !failure.Code.Inconclusive() && !slices.Contains(misses, failure.Code)
}

// These say something about the game. Other misses are an agent's slips.
var tellingMisses = []engines.Code{engines.CodeNotArrived, engines.CodeExpectation}

func (r *Route) claim(last steps.Call, failure *engines.Error) *Claim {
	return &Claim{way: r.Calls, last: &last, Failure: failure}
}

// Observe takes a step as a recording would write it, and reports whether it reached the game.
func (r *Route) Observe(call steps.Call, outcome runner.Outcome) bool {
	call = call.Unconditional()
	switch failure := outcome.Err; {
	case IsFault(failure):
		if r.Fault == nil {
			r.Fault = r.claim(call, failure)
		}
		if !failure.Code.Fatal() && call.Def.Class != steps.Read && !call.Def.Drives {
			r.Calls.Add(call, steps.None{})
		}
	case failure != nil && slices.Contains(tellingMisses, failure.Code):
		r.miss = r.claim(call, failure)
	case outcome.Step.Status != reporters.Passed || call.Def == runner.FindingStep:
		return false
	case call.Def.Class == steps.Read && call.Label != "":
		r.Calls.Add(call, steps.None{})
	case call.Def.Class != steps.Read && (!call.Def.Drives || call.Given["reach"] != nil):
		r.Calls.Add(call, steps.None{})
		r.miss = nil
	}
	return true
}

// File ties a finding to the best test of it: the agent's own, or else the step that has just gone wrong.
func (r *Route) File(finding reporters.Finding, check *steps.Call) *Claim {
	claim := &Claim{way: r.Calls}
	switch {
	case !finding.Fails:
	case check != nil:
		claim = r.claim(*check, engines.Errorf(engines.CodeAssertion, "%s", finding.Message))
	case r.unreported():
		claim = r.Fault
	case r.miss != nil:
		claim, r.miss = r.miss, nil
	}
	claim.Finding, claim.filed = finding, true
	return claim
}

// The explorer reports what it finds by itself.
func (r *Route) unreported() bool {
	return r.Fault != nil && !r.Fault.filed && !r.Fault.last.Def.Drives
}

// Unreported files the fault that the agent met on a game and kept quiet about, if there is one.
func (r *Route) Unreported(game string) []*Claim {
	if !r.unreported() {
		return nil
	}
	failure := r.Fault.Failure
	return []*Claim{r.File(reporters.Finding{Kind: string(failure.Code), Game: game, Location: failure.Location, Message: failure.Message, Fails: true}, nil)}
}
