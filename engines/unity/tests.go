package unity

import (
	"context"
	"fmt"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/unity/bridge"
)

const mostTests = 100_000

type testCase struct {
	Name       string  `json:"name"`
	Status     string  `json:"status"`
	Message    string  `json:"message"`
	DurationMS float64 `json:"durationMs"`
}

type testRun struct {
	Started                 bool
	RunID, Status           string
	Passed, Failed, Skipped int
	Failures                []testCase
	// Tests is every test, which only brewrun's package gives.
	Tests []testCase
}

// RunTests implements engines.TestRunner. It leaves the Editor in Edit Mode.
func (s *Session) RunTests(ctx context.Context, selection engines.TestSelection) ([]engines.TestResult, error) {
	args := bridge.Args{"platform": "EditMode", "filter": selection.Filter}
	if selection.Mode == "play" {
		if s.stock() {
			return nil, engines.Errorf(engines.CodeUnsupported, "a stock Gamebrew bridge runs only Edit Mode tests")
		}
		args["platform"] = "PlayMode"
	}
	if err := s.SetPlaying(ctx, false); err != nil {
		return nil, err
	}
	if err := s.compile(ctx); err != nil {
		return nil, err
	}
	if err := s.console.catchUp(ctx); err != nil {
		return nil, err
	}
	run, err := s.runTests(ctx, args)
	if err == nil {
		err = s.awaitMode(ctx, false)
	}
	if err != nil {
		return nil, err
	}
	// Tests provoke errors on purpose, and the Test Framework fails those that do not expect theirs.
	return run.results(), s.console.Excusing("logged by a test: ", func() error { return s.console.catchUp(ctx) })
}

func (s *Session) runTests(ctx context.Context, args bridge.Args) (testRun, error) {
	var begun testRun
	if err := s.Client.Act(ctx, "editor.runTests", args, &begun); err != nil {
		return begun, err
	}
	if !begun.Started {
		return begun, engines.Errorf(engines.CodeRejected, "the Editor is already running tests for someone else").
			WithHint("Wait for them to end. If they were cancelled, brewrun's package starts afresh on a call of editor.runTests with force = true.")
	}
	for {
		var run testRun
		switch err := s.Client.Read(ctx, "editor.getTestResults", bridge.Args{"runId": begun.RunID}, &run); {
		case max(run.Passed, run.Failed, run.Skipped, len(run.Tests)) > mostTests:
			return run, engines.Errorf(engines.CodeLimit, "the Editor reports more than %d tests", mostTests).WithHint("Split them between steps, with filter.")
		case err != nil || run.Status == "done" && run.RunID == begun.RunID:
			return run, err
		case run.Status != "running":
			return run, engines.Errorf(engines.CodeOutcomeUnknown, "the Editor lost the test run, as Gamebrew does when it reloads")
		case !bridge.Pause(ctx):
			return run, ctx.Err()
		}
	}
}

// results numbers the tests that Gamebrew counts but does not name.
func (r testRun) results() (results []engines.TestResult) {
	cases := r.Tests
	if cases == nil {
		for _, failure := range r.Failures {
			failure.Status = "failed"
			cases = append(cases, failure)
		}
		for _, kind := range []struct {
			status string
			count  int
		}{{"failed", r.Failed - len(r.Failures)}, {"passed", r.Passed}, {"skipped", r.Skipped}} {
			for i := range kind.count {
				cases = append(cases, testCase{Name: fmt.Sprintf("unnamed %s test %d", kind.status, i+1), Status: kind.status})
			}
		}
	}
	for _, test := range cases {
		results = append(results, engines.TestResult{
			Name: test.Name, Failed: test.Status != "passed" && test.Status != "skipped", Skipped: test.Status == "skipped",
			Message: test.Message, Duration: time.Duration(test.DurationMS * float64(time.Millisecond)),
		})
	}
	return results
}
