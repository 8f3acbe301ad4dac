package agent

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/host"
	"github.com/brewrun/brewrun/steps"
)

// route is the way that the game has come, and the claims made along it. The host calls it one step at a time.
type route struct {
	// calls are the actions, and the named results that a condition may read.
	calls []steps.Call
	// played counts the agent's steps that reached the game.
	played atomic.Int64
	// miss is a step that the game turned down since the last action, and fault the first that showed a bug by itself.
	miss, fault *claim
	claims      []*claim
	stop        context.CancelCauseFunc
}

// claim is a finding with the steps that should show it.
type claim struct {
	reporters.Finding
	calls []steps.Call
	// failure is how the last of the calls failed. It is nil if nothing but the agent's word says that anything is wrong.
	failure *engines.Error
}

// These say something about the game. Other misses are an agent's slips.
var tellingMisses = []engines.Code{engines.CodeNotArrived, engines.CodeExpectation}

// upTo returns the steps so far, and one more.
func (r *route) upTo(last steps.Call) []steps.Call { return append(slices.Clip(r.calls), last) }

func (r *route) observe(call steps.Call, outcome runner.Outcome) {
	// The condition held, and may read results that a repro lacks.
	call.When, call.Given = nil, maps.Clone(call.Given)
	delete(call.Given, "when")
	switch failure := outcome.Err; {
	case host.IsFault(failure):
		if r.fault == nil {
			r.fault = &claim{calls: r.upTo(call), failure: failure}
		}
		if failure.Code.Fatal() {
			r.stop(failure)
		} else if call.Def.Class != steps.Read && !call.Def.Drives {
			r.calls = r.upTo(call)
		}
	case failure != nil && slices.Contains(tellingMisses, failure.Code):
		r.miss = &claim{calls: r.upTo(call), failure: failure}
	case outcome.Step.Status != reporters.Passed || call.Def == runner.FindingStep:
		return
	case call.Def.Class == steps.Read && call.Label != "":
		r.calls = r.upTo(call)
	case call.Def.Class != steps.Read && (!call.Def.Drives || call.Given["reach"] != nil):
		r.calls, r.miss = r.upTo(call), nil
	}
	r.played.Add(1)
}

// file ties a finding to the best test of it: the agent's own, or else the step that has just gone wrong.
func (r *route) file(finding reporters.Finding, check *steps.Call) {
	filed := &claim{calls: slices.Clip(r.calls)}
	switch {
	case !finding.Fails:
	case check != nil:
		filed = &claim{calls: r.upTo(*check), failure: engines.Errorf(engines.CodeAssertion, "%s", finding.Message)}
	case r.fault != nil && !slices.Contains(r.claims, r.fault):
		filed = r.fault
	case r.miss != nil:
		filed, r.miss = r.miss, nil
	}
	filed.Finding = finding
	r.claims = append(r.claims, filed)
}
