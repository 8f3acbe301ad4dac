package github_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/github"
	"github.com/brewrun/brewrun/reporters/reporttest"
)

var _ = Describe("GitHub", func() {
	report := reporttest.Report(func(sink reporters.Sink) {
		reporttest.Start(sink, "buy, sell: all", "flakes", "passes")
		reporttest.Attempt(sink, "buy, sell: all", 1, reporters.Outcome{Status: reporters.Failed, Error: reporttest.Failure(reporttest.Hostile)})
		reporttest.Play(sink, "flakes", reporters.Errored, reporters.Passed)
		reporttest.Play(sink, "passes", reporters.Passed)
		reporttest.End(sink)
	})

	It("gets one command for each problem, placed from the repository's root", func() {
		var out strings.Builder
		Expect(github.Annotate(&out, report, "qa")).To(Succeed())
		Expect(strings.Split(out.String(), "\n")).To(HaveExactElements(
			And(HavePrefix("::error file=qa/cellar.hcl,line=12,title=buy%2C sell%3A all::"), ContainSubstring("100%250A"), Not(ContainSubstring("\r"))),
			"::warning title=flakes is flaky::the game did not start [launch-failed]",
			"",
		))
	})

	It("gets a summary in which game text stays text", func() {
		var out strings.Builder
		Expect(github.Summarise(&out, report)).To(Succeed())
		Expect(out.String()).To(HavePrefix("## cellar: failed\n\n1 failed, 1 flaky, 1 passed in 1.5s\n\n| Problems (2) | Where | What |\n|---|---|---|\n"))
		Expect(out.String()).To(ContainSubstring(`\<img src\=x`))
		Expect(out.String()).To(ContainSubstring(`\| \[link\]\(x\)`))
	})
})
