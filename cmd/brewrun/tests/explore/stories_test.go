package explore_test

import (
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/cmd/brewrun/clitest/planted"
	"github.com/brewrun/brewrun/reporters"
)

func publish(project *clitest.Project, format, source string) {
	GinkgoHelper()
	clitest.Program("chromium")
	project.Write("my story.html", clitest.Story(format, source))
}

// The benchmarks play these stories in every format, with their endings and clean twins.
var _ = Describe("exploring a story", func() {
	It("finds the faults planted in SugarCube, with repros that pass once they are mended", func() {
		const format = "sugarcube-2"
		project := clitest.NewProject(nil)
		publish(project, format, planted.Story(format, 0, true))
		project.Expect(1, "explore", "my story.html", "--budget", "400")
		report := project.Report()
		// With no endings declared, the ending is noted and the soft lock is not looked for.
		Expect(found(report)).To(ConsistOf("error Vault", "broken-link Bank", "dead-end Tomb", "dead-end End"))
		report.Findings = slices.DeleteFunc(report.Findings, func(finding reporters.ReportedFinding) bool { return finding.Location == "End" })
		publish(project, format, planted.Story(format, 0, false))
		project.Expect(0, append(repros(report), "--out", "mended")...)
	})

	It("needs no campaign, takes a fault at start-up as a finding, and plays on to a cancelled confirm", func() {
		project := clitest.NewProject(map[string]string{"page.html": `<!doctype html><body><img src="gone.png">
			<script>function light() { confirm("Gently?") || explode() }</script>
			<button onclick="this.outerHTML = '<button onclick=light()>Light the fuse</button>'">Open</button>`})
		clitest.Program("chromium")
		result := project.Expect(1, "explore", "page.html", "--budget", "20")
		report := project.Report()
		Expect(report.Findings).To(HaveExactElements(HaveField("Kind", "missing-asset"), HaveField("Message", ContainSubstring("explode"))))
		Expect(result.Stdout).To(ContainSubstring(`The way there: choose "Open" › choose "Light the fuse" with {"answer":"Cancel"}`))
		Expect(failures(project, 1, repros(report)...)).To(ConsistOf("missing-asset", "game-error"))
	})
})
