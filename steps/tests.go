package steps

import (
	"context"
	"strings"
	"time"

	"github.com/brewrun/brewrun/engines"
)

// CodeTestsFailed is a failure among the game's own tests, or a run of none.
const CodeTestsFailed engines.Code = "tests-failed"

type tested struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"`
}

var _ = standard(Spec{
	Name:    "tests",
	Doc:     "Run the engine's own tests; each becomes a JUnit case. It fails if any fails, or if none ran.",
	Class:   Lifecycle,
	Needs:   Has[engines.TestRunner],
	Timeout: 15 * time.Minute,
	Opaque:  true,
}, func(ctx context.Context, env *Env, args engines.TestSelection) (count tested, err error) {
	results, err := env.Session.(engines.TestRunner).RunTests(ctx, args)
	env.Recorder.Cases(results)
	if err != nil {
		return count, err
	}
	var failures []string
	for _, result := range results {
		switch {
		case result.Failed:
			count.Failed++
			failures = append(failures, result.Name+": "+result.Message)
		case result.Skipped:
			count.Skipped++
		default:
			count.Passed++
		}
	}
	switch {
	case count.Failed > 0:
		failure := engines.Errorf(CodeTestsFailed, "%d of %d tests failed", count.Failed, len(results))
		failure.Detail = strings.Join(failures, "\n")
		return count, failure
	case count.Passed == 0:
		return count, engines.Errorf(CodeTestsFailed, "no test ran").WithHint("Check the filter.")
	}
	return count, nil
})
