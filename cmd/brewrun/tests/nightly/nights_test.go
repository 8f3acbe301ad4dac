package nightly_test

import (
	"encoding/json"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/reporters"
)

const errands = `
scenario "reach the chest" {
  navTo { target = "Props/Chest" }
}
scenario "reach the chest by night" {
  profile = "night"
  navTo { target = "Props/Chest" }
}
scenario "look around" {
  observe {}
}
`

const flake = "reach the chest by night (night)"

var _ = Describe("night after night", func() {
	var project *clitest.Project
	BeforeEach(func() { project = newCellar(errands) })

	It("describes a clean night, a regression with a flake, and the mending", func() {
		night := func(code int, out string) string {
			return project.Expect(code, "c.hcl", "--history", "history", "--retries", "1", "--out", out).Stdout
		}
		Expect(night(0, "1")).NotTo(ContainSubstring("Since"))

		project.Write("bug", "blocked-path")
		project.Write("bug-once", "blocked-path")
		Expect(night(1, "2")).To(MatchRegexp(`New failures \(1\)\n    ✗ reach the chest: .*\n  Flaky \(1\)\n    ~ reach the chest by night`))
		second := project.ReportIn("2").Comparison
		Expect(titles(second.NewFailures)).To(ConsistOf("reach the chest"))
		Expect(titles(second.Flaky)).To(ConsistOf(flake))
		Expect(second.Fixed).To(BeEmpty())

		project.Write("bug", "none")
		night(0, "3")
		third := project.ReportIn("3").Comparison
		Expect(titles(third.Fixed)).To(ConsistOf("reach the chest"))
		Expect(append(third.NewFailures, third.Flaky...)).To(BeEmpty())
		Expect(third.Past["reach-the-chest-by-night-night"].Statuses).To(HaveExactElements(reporters.Passed, reporters.Flaky, reporters.Passed))
		Expect(filesIn(project, "history")).To(HaveLen(3))

		Expect(project.Expect(1, "compare", "1", "2").Stdout).To(And(ContainSubstring("New failures (1)"), ContainSubstring("Flaky (1)")))
		Expect(project.Expect(0, "compare", "2/report.json", "3").Stdout).To(ContainSubstring("Fixed (1)\n    ✓ reach the chest"))
		Expect(project.Expect(0, "compare", "2", "2").Stdout).To(ContainSubstring("Still failing (1)"))
		var printed reporters.Comparison
		Expect(json.Unmarshal([]byte(project.Expect(1, "compare", "history", "2", "--json").Stdout), &printed)).To(Succeed())
		Expect(&printed).To(Equal(second))
		Expect(project.Expect(2, "compare", "1", "4").Stderr).To(ContainSubstring("4 is not a brewrun output folder"))

		page := project.Read("2/index.html")
		project.Expect(1, "report", "2")
		Expect(project.Read("2/index.html")).To(Equal(page), "the events alone give the same page")
	})

	It("fails on a flake when asked to, keeps each attempt's evidence, and replays only that", func() {
		Expect(project.Expect(2, "c.hcl", "--last-failed").Stderr).To(ContainSubstring("needs an earlier run"))
		project.Write("bug-once", "blocked-path")
		project.Expect(1, "c.hcl", "--retries", "1", "--fail-on-flaky")
		flaky := project.Report().Scenarios[1]
		Expect(flaky.Status).To(Equal(reporters.Flaky))
		Expect(project.Path("brewrun-out/" + flaky.OtherAttempts[0].Evidence[0].Path)).To(BeARegularFile())

		project.Write("bug-once", "blocked-path")
		project.Expect(1, "c.hcl", "--last-failed", "--repeat", "3", "--workers", "1")
		Expect(project.Report().Totals).To(Equal(reporters.Totals{Failed: 1, Passed: 2}))
		Expect(project.Report().Scenarios[2].Title()).To(Equal(flake + " #3"))

		project.Expect(0, "c.hcl", "--last-failed")
		Expect(project.Report().Scenarios).To(HaveLen(1))
		Expect(project.Expect(2, "c.hcl", "--last-failed").Stderr).To(ContainSubstring("none of these scenarios failed"))
	})

	It("tells GitHub where it failed", func() {
		project.Write("bug", "blocked-path")
		project.Write("summary.md", "earlier step\n")
		project.Env = []string{"GITHUB_ACTIONS=true", "GITHUB_WORKSPACE=" + project.Dir, "GITHUB_STEP_SUMMARY=summary.md"}
		Expect(project.Expect(1, "c.hcl", "--run", "chest$").Stderr).To(ContainSubstring("\n::error file=c.hcl,line=11,title=reach the chest::"))
		Expect(project.Read("summary.md")).To(HavePrefix("earlier step\n## c: failed\n\n1 failed in "))
	})
})
