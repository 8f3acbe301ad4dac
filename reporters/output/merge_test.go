package output_test

import (
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/output"
	"github.com/brewrun/brewrun/reporters/reporttest"
)

var _ = Describe("merging", func() {
	var project *clitest.Project
	// shard plays one scenario that captures the same image as every other.
	shard := func(dir, part, fingerprint, name string, position int) {
		folder := must(output.Open(project.Path(dir), output.Options{Shard: part}))
		folder.Emit(reporters.Event{Type: reporters.RunStarted, Start: &reporters.Start{
			Scenarios: []reporters.Scenario{reporttest.Scenario(name)},
			Suite:     &reporters.Suite{Fingerprint: fingerprint, Batch: "7", Playable: 2, Positions: []int{position}},
		}})
		file := capture("a.png", 1)
		file.Scenario = name
		image := must(folder.Store(file))
		step := reporters.Step{Evidence: []reporters.Evidence{image}, Result: []byte(`{"path":"` + image.Path + `"}`)}
		reporttest.Attempt(folder, name, 1, reporters.Outcome{Status: reporters.Passed}, step)
		reporttest.Find(folder, reporters.Finding{Message: name, Repro: must(folder.StoreRepro("dead-end", []byte(name)))})
		reporttest.Find(folder, reporters.Finding{Kind: "dead-end", Message: "in every shard", Replay: "confirmed"})
		reporttest.End(folder)
		must(folder.Close())
	}
	merge := func(dirs ...string) *reporters.Report {
		for i, dir := range dirs {
			dirs[i] = project.Path(dir)
		}
		return must(output.Merge(dirs, project.Path("all"), output.Options{}))
	}
	BeforeEach(func() {
		project = clitest.NewProject(nil)
		shard("1", "1/2", "same", "second", 1)
		shard("2", "2/2", "same", "first", 0)
	})

	It("restores the suite's order, keeps an image or a fault once, and keeps repros of the same name apart", func() {
		Expect(merge("1", "2").Status).To(Equal(reporters.Passed))
		report := project.ReportIn("all")
		Expect(report.Scenarios).To(HaveExactElements(HaveField("Name", "first"), HaveField("Name", "second")))
		Expect(contents(project.Path("all/evidence"))).To(HaveLen(1))
		step := report.Scenarios[0].Steps[0]
		Expect(project.Read("all/" + step.Evidence[0].Path)).To(BeEquivalentTo(reporttest.PNG(1)))
		Expect(step.Result).To(ContainSubstring(step.Evidence[0].Path))
		Expect(report.Findings).To(HaveExactElements(HaveField("Message", "second"), HaveField("Message", "in every shard"), HaveField("Message", "first")))
		for _, finding := range []reporters.ReportedFinding{report.Findings[0], report.Findings[2]} {
			Expect(project.Read("all/" + finding.Repro)).To(Equal(finding.Message))
		}
	})

	DescribeTable("fails", func(spoil func() []string, code, message string) {
		report := merge(spoil()...)
		Expect(report.Status).To(Equal(reporters.Errored))
		Expect(report.Errors).To(ContainElement(And(HaveField("Code", code), HaveField("Message", ContainSubstring(message)))))
		Expect(project.Read("all/junit.xml")).To(ContainSubstring(`type="` + code))
	},
		Entry("without a shard", func() []string { return []string{"2"} }, "missing-shard", "shard 1/2"),
		Entry("with a folder that is not there", func() []string { return []string{"1", "2", "3"} }, "missing-shard", "not a brewrun output folder"),
		Entry("with a shard twice", func() []string { return []string{"1", "2", "1"} }, "duplicate-shard", "1/2 is there twice"),
		Entry("with a shard of another suite", func() []string {
			shard("2", "2/2", "other", "first", 0)
			return []string{"1", "2"}
		}, "mismatched-shard", "1/2 and 2/2"),
		Entry("with a shard of another split", func() []string {
			shard("3", "3/3", "same", "third", 2)
			return []string{"1", "2", "3"}
		}, "mismatched-shard", "1/2 and 3/3"),
		Entry("with whole runs of the same scenario", func() []string {
			shard("1", "", "", "first", 0)
			shard("2", "", "", "first", 0)
			return []string{"1", "2"}
		}, "duplicate-shard", `"first"`),
		Entry("with a shard that was killed", func() []string {
			project.Write("2/events.jsonl", strings.TrimSuffix(project.Read("2/events.jsonl"), "}\n"))
			return []string{"1", "2"}
		}, "unfinished", "killed"),
		Entry("with evidence that was lost", func() []string {
			Expect(os.RemoveAll(project.Path("2/evidence"))).To(Succeed())
			return []string{"1", "2"}
		}, "evidence-missing", "evidence/first/a.png"),
		Entry("with an event that was altered", func() []string {
			project.Write("2/events.jsonl", strings.Replace(project.Read("2/events.jsonl"), "in every shard", "nowhere", 1))
			return []string{"1", "2"}
		}, "evidence-altered", "line 6 of events.jsonl has changed"),
		Entry("with events of a later version", func() []string {
			project.Write("2/events.jsonl", `{"version":2,"time":0}`)
			return []string{"1", "2"}
		}, "unreadable-shard", "format version 2"),
		Entry("with events that name a file outside their folder", func() []string {
			project.Write("2/events.jsonl", strings.ReplaceAll(project.Read("2/events.jsonl"), "repro/dead-end.hcl", "repro/../../1/junit.xml"))
			return []string{"1", "2"}
		}, "evidence-altered", "is not the path of evidence"),
	)

	It("does not write over one of its sources", func() {
		Expect(output.Merge([]string{project.Path("1")}, project.Path("1"), output.Options{})).Error().To(MatchError(ContainSubstring("one of the folders to merge")))
		Expect(project.ReportIn("1").Status).To(Equal(reporters.Passed))
	})
})
