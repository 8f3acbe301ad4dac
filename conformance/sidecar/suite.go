// Package sidecar grades an engine that speaks PlayerThree's wire protocol 1.
package sidecar

import (
	"cmp"
	"context"
	"time"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/engines/sidecar/host"
)

// Options configure the checks. A zero duration is the protocol's own.
type Options struct {
	// StartTimeout bounds connecting, and again the creation of a match.
	StartTimeout, CallTimeout time.Duration
	// CloseTimeout is how long an engine has to close once the connection is over.
	CloseTimeout time.Duration
	// Transcript is replayed by E24, which is skipped without one.
	Transcript Transcript
}

// Check is one rule for engines.
type Check = conformance.Check[*Engine]

const must, should = conformance.Must, conformance.Should

// Checks that share a connection come first, so that a slow game starts as seldom as it can.
var checks = []struct {
	id          string
	level       conformance.Level
	description string
	run         func(ctx context.Context, e *Engine) error
}{
	{"E1", must, "the first line is a hello with protocol 1 and a valid manifest", checkHello},
	{"E2", must, "hooks are known and distinct, and matchData is hooked exactly when declared", checkHooks},
	{"E3", must, "lines are well formed, and requests come after ready, one at a time", checkRequests},
	{"E4", must, "each call gets one result in time, even while a request is held", shared(checkResults)},
	{"E5", must, "calls are answered between requests", raw(checkBetweenRequests)},
	{"E6", must, "unknown methods and sessions get their own codes", shared(checkUnknowns)},
	{"E7", must, "a call of exactly 1,048,576 bytes is answered", raw(checkLongestLine)},
	{"E8", must, "split and batched lines are read, and pushes get no reply", raw(checkPieces)},
	{"E9", must, "ticks rise, and outcomes are one of the four words", shared(checkTicks)},
	{"E10", must, "observations, views, reports and events fit the manifest", shared(checkOutputs)},
	{"E11", must, "intents get a verdict, and bots make valid ones", shared(checkIntents)},
	{"E12", must, "declared hooks answer as specified, and a clone is independent", shared(checkHookCalls)},
	{"E13", should, "nothing changes without a step or an intent", shared(checkStillness)},
	{"E14", should, "the same seed and moves give the same match", shared(checkDeterminism)},
	{"E15", should, "a second match is independent, and is gone once disposed of", shared(checkSecondMatch)},
	{"E16", should, "wrongly typed arguments give invalid", shared(checkArguments)},
	{"E17", should, "the engine survives an advance answered with paused", raw(checkPause)},
	{"E18", should, "the engine stops advancing a match that has ended", raw(checkEnded)},
	{"E19", must, "a line of 1,048,577 bytes makes the engine close", raw(checkOversize)},
	{"E20", must, "so does one with no newline", raw(checkEndlessLine)},
	{"E21", must, "a line that is not JSON gives bad_frame and a close", raw(badFrame("not JSON"))},
	{"E22", must, "so do invalid UTF-8, an array, an unknown op and a stray result", checkBadFrames},
	{"E23", should, "after an error or the end of input, the engine says nothing and closes", checkHangingUp},
	{"E24", must, "the transcript replays line for line", checkTranscript},
	{"E25", should, "Tug of War keeps its rules", shared(checkTug)},
}

// Suite is the checks E1 to E25.
func Suite(options Options) conformance.Suite[*Engine] {
	options.StartTimeout = cmp.Or(options.StartTimeout, time.Minute)
	options.CallTimeout = cmp.Or(options.CallTimeout, host.DefaultCallTimeout)
	options.CloseTimeout = cmp.Or(options.CloseTimeout, 3*time.Second)
	suite := conformance.Suite[*Engine]{Name: "sidecar", Open: func(_ context.Context, target conformance.Target) (*Engine, error) {
		return &Engine{Options: options, target: target}, nil
	}}
	for _, check := range checks {
		run := func(ctx context.Context, e *Engine) error {
			e.level = check.level
			return check.run(ctx, e)
		}
		// Every wait within a check has its own, shorter limit.
		suite.Checks = append(suite.Checks, Check{ID: check.id, Level: check.level, Description: check.description, Timeout: time.Hour, Run: run})
	}
	return suite
}
