package reporters_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/reporttest"
)

const (
	passed, failed, flaky = reporters.Passed, reporters.Failed, reporters.Flaky
	errored, skipped      = reporters.Errored, reporters.Skipped
)

var _ = Describe("the verdict", func() {
	DescribeTable("on a scenario's attempts",
		func(attempts []reporters.Status, scenario, run reporters.Status, deciding int) {
			report := reporttest.Report(func(sink reporters.Sink) {
				reporttest.Start(sink, "shop")
				reporttest.Play(sink, "shop", attempts...)
				reporttest.End(sink)
			})
			Expect(report.Scenarios[0].Status).To(Equal(scenario))
			Expect(report.Scenarios[0].Number).To(Equal(deciding))
			Expect(report.Status).To(Equal(run))
		},
		Entry("one pass", []reporters.Status{passed}, passed, passed, 1),
		Entry("a retry that passes", []reporters.Status{failed, passed}, flaky, passed, 2),
		Entry("a failure and then no game", []reporters.Status{failed, errored}, failed, failed, 1),
		Entry("no game and then a failure", []reporters.Status{errored, failed}, failed, failed, 2),
		Entry("a failure and then a retry that ran no step", []reporters.Status{failed, skipped}, failed, failed, 1),
		Entry("only a skip", []reporters.Status{skipped}, skipped, errored, 1),
		Entry("never played", nil, errored, errored, 1),
		Entry("a status that no version knows", []reporters.Status{"great"}, errored, errored, 1),
	)

	DescribeTable("on a run whose only scenario passed",
		func(finish func(reporters.Sink), status reporters.Status, codes ...string) {
			summary := reporttest.Report(func(sink reporters.Sink) {
				reporttest.Start(sink, "shop")
				reporttest.Play(sink, "shop", passed)
				finish(sink)
			}).Summary()
			Expect(summary.Status).To(Equal(status))
			Expect(summary.ErrorCodes).To(ConsistOf(codes))
		},
		Entry("with no end", func(reporters.Sink) {}, errored, "unfinished"),
		Entry("with an error", func(s reporters.Sink) { reporttest.End(s, reporters.Error{Code: "interrupted"}) }, errored, "interrupted"),
		Entry("with a failing finding", func(s reporters.Sink) {
			reporttest.Find(s, reporters.Finding{Fails: true})
			reporttest.End(s)
		}, failed),
		Entry("with a finding that is a note", func(s reporters.Sink) {
			reporttest.Find(s, reporters.Finding{})
			reporttest.End(s)
		}, passed),
	)

	It("is not passed for an empty stream", func() {
		Expect(reporters.NewFold().Report().Status).To(Equal(errored))
	})
})

var _ = It("merges the coverage of a game, and leaves places that are never shown out of the count", func() {
	fold := reporters.NewFold()
	fold.Add(reporters.Event{Coverage: &reporters.Coverage{Game: "story", Places: []reporters.Place{
		{Name: "Hall", Visited: true}, {Name: "Attic", Reason: "locked"}, {Name: "Cellar"}, {Name: "StoryInit", Unshown: "start-up"},
	}}})
	fold.Add(reporters.Event{Coverage: &reporters.Coverage{Game: "story", Places: []reporters.Place{{Name: "Hall"}, {Name: "Attic", Visited: true}}}})
	coverage := fold.Report().Coverage["story"]
	Expect([]any{coverage.Visited, coverage.Total, coverage.Unvisited}).To(Equal([]any{2, 3, []string{"Cellar"}}))
	Expect(coverage.Places[1].Reason).To(BeEmpty())
})

var _ = DescribeTable("a stream that cannot be read names the line", func(line, message string) {
	_, err := reporters.Load(strings.NewReader(`{"version":1,"type":"run-started"}` + "\n" + line + "\n"))
	Expect(err).To(MatchError(ContainSubstring(message)))
},
	Entry(nil, `{"version":1,"ty`, "line 2 of events.jsonl is damaged"),
	Entry(nil, `{"version":2}`, "line 2 of events.jsonl has format version 2"),
)

var _ = DescribeTable("Slug", func(text, slug string) { Expect(reporters.Slug(text)).To(Equal(slug)) },
	func(text, _ string) string { return fmt.Sprintf("%.20q", text) },
	Entry(nil, "The chest: opens!", "the-chest-opens"),
	Entry(nil, "Cafe\u0301 Über", "café-über"),
	Entry(nil, "酒蔵 подвал तहख़ाना", "酒蔵-подвал-तहख\u093cाना"),
	Entry(nil, `../..\C:*?`, "c"),
	Entry(nil, "NUL", "nul-1"),
	Entry(nil, "…", "unnamed"),
	Entry(nil, strings.Repeat("蔵", 99), strings.Repeat("蔵", 26)),
)

var _ = It("makes game text inert, and leaves ordinary text alone", func() {
	Expect(reporters.Printable(reporttest.Hostile)).NotTo(MatchRegexp(`(?m)[\x00-\x08\x0b-\x1f]|^\s*::|##\w*\[|\[\[ATTACHMENT`))
	const ordinary = "Café\t[[Door]] std::vector ## Title\n酒蔵"
	Expect(reporters.Printable(ordinary)).To(Equal(ordinary))
})

// FuzzPrintable checks that no text keeps a control character or a CI command, or gives an unsafe file name.
func FuzzPrintable(f *testing.F) {
	f.Add(reporttest.Hostile)
	active := regexp.MustCompile(`(?im)[\x00-\x08\x0b-\x1f\x7f-\x9f]|^\s*::|##(vso|teamcity)?\[|\[\[ATTACHMENT\|`)
	f.Fuzz(func(t *testing.T, text string) {
		if shown := reporters.Printable(text); active.MatchString(shown) {
			t.Fatalf("%q is still active", shown)
		}
		if slug := reporters.Slug(text); !filepath.IsLocal(slug) || strings.ContainsAny(slug, `./\:`) || len(slug) > 100 {
			t.Fatalf("%q is no safe name", slug)
		}
	})
}
