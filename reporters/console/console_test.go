package console_test

import (
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/console"
	"github.com/brewrun/brewrun/reporters/reporttest"
)

func printed(play func(sink reporters.Sink)) (stdout, stderr string) {
	var results, progress strings.Builder
	sink := console.New(console.Options{Stdout: &results, Stderr: &progress, Dir: "out"})
	play(sink)
	sink.Emit(reporters.Event{End: &reporters.End{Report: reporttest.Report(play)}})
	return filepath.ToSlash(results.String()), progress.String()
}

var _ = It("prints plain progress on stderr, and results that explain themselves on stdout", func() {
	stdout, stderr := printed(func(sink reporters.Sink) {
		reporttest.Start(sink, "opens", "buys", "later")
		reporttest.Play(sink, "opens", reporters.Errored, reporters.Passed)
		reporttest.Attempt(sink, "buys", 1, reporters.Outcome{
			Status: reporters.Failed, DurationMS: 2500, Error: reporttest.Failure("not enough gold"),
			Evidence: []reporters.Evidence{{Path: "evidence/buys/failure.png"}, {Path: "evidence/buys/failure-state.json"}},
		}, reporters.Step{Notes: []reporters.Note{{Code: "blocked-host", Message: "fonts.example"}}})
		reporttest.Play(sink, "later", reporters.Skipped)
		reporttest.Find(sink, reporters.Finding{Kind: "crash", Location: "Hall", Message: "it fell over", Fails: true, Repro: "repro/crash.hcl", Replay: "confirmed"})
		sink.Emit(reporters.Event{Coverage: &reporters.Coverage{Game: "story", Places: []reporters.Place{{Name: "Hall", Visited: true}, {Name: "Attic"}}}})
		reporttest.End(sink)
	})
	Expect(stderr).To(Equal(`Playing 3 scenarios
  ~ opens (attempt 1 errored, trying again)
  ~ opens (flaky after 12ms)
  ✗ buys (failed after 2.5s)
  - later (skipped: not ready)
`))
	Expect(stdout).To(Equal(`
~ opens is flaky: it passed on attempt 2, after this
    the game did not start [launch-failed]

✗ buys
    cellar.hcl:12: not enough gold [assertion-failed]

      12 | assert { that = "state.gold >= 5" }

    state.gold (3) >= 5

    Location: Shop
    Choices: "Buy", "Leave"
    Hint: Earn more.
    Evidence: out/evidence/buys/failure.png
              out/evidence/buys/failure-state.json

✗ Finding: crash at "Hall": it fell over
    Repro:    brewrun out/repro/crash.hcl (confirmed)

Notes
    blocked-host: fonts.example

Coverage of story: 1 of 2 locations
    Not visited: "Attic"

FAILED: 1 failed, 1 flaky, 1 skipped, 1 failing finding in 1.5s
Report: out/index.html
`))
})

var _ = It("lets no game text act on a terminal or a CI log", func() {
	const hostile = reporttest.Hostile
	stdout, stderr := printed(func(sink reporters.Sink) {
		reporttest.Start(sink, hostile)
		failure := &reporters.Error{Message: hostile, Detail: "::error::first line", Hint: hostile, Location: hostile, Source: &reporters.Source{File: "::x", Excerpt: hostile}}
		reporttest.Attempt(sink, hostile, 1, reporters.Outcome{Status: reporters.Failed, Error: failure}, reporters.Step{Notes: []reporters.Note{{Code: "::x", Message: hostile}}})
		reporttest.Find(sink, reporters.Finding{Kind: hostile, Message: hostile, Detail: hostile})
		sink.Emit(reporters.Event{Coverage: &reporters.Coverage{Game: hostile, Places: []reporters.Place{{Name: hostile}}}})
		reporttest.End(sink)
	})
	Expect(stdout).To(ContainSubstring("forged"))
	Expect(stdout + stderr).NotTo(MatchRegexp(`(?m)[\x00-\x08\x0b-\x1f]|^\s*::|##\w*\[`))
})
