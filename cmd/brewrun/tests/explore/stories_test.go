package explore_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/cmd/brewrun/clitest/planted"
	"github.com/brewrun/brewrun/cmd/brewrun/clitest/twee"
)

func publish(project *clitest.Project, format, source string) {
	GinkgoHelper()
	clitest.Program("chromium")
	file := twee.Find(format)
	if file == "" {
		clitest.Absent(twee.Missing(format))
	}
	story, err := twee.Compile(file, source)
	Expect(err).NotTo(HaveOccurred())
	project.Write("my story.html", string(story))
}

// The benchmarks play more of these stories, and also drop each step of each repro.
var _ = Describe("exploring a story", func() {
	for seed, format := range planted.Formats {
		It("finds the faults planted in "+format+", with repros that pass once they are mended", func() {
			project := clitest.NewProject(map[string]string{
				"campaign.hcl": fmt.Sprintf("game \"g\" {\nengine = \"twine\"\npath = \"my story.html\"\nendings = %q\n}\n", planted.Endings),
			})
			publish(project, format, planted.Story(format, uint64(seed), true))
			project.Expect(1, "explore", "campaign.hcl", "--budget", "300")
			report := project.Report()
			Expect(found(report)).To(ConsistOf(planted.Faults))
			publish(project, format, planted.Story(format, uint64(seed), false))
			project.Expect(0, append(repros(report), "--out", "mended")...)
		})
	}

	It("needs no campaign, takes a fault at start-up as a finding, and plays on", func() {
		project := clitest.NewProject(map[string]string{"page.html": `<!doctype html><body><img src="gone.png">
			<button onclick="this.outerHTML = '<button onclick=explode()>Light the fuse</button>'">Open</button>`})
		clitest.Program("chromium")
		result := project.Expect(1, "explore", "page.html", "--budget", "10")
		report := project.Report()
		Expect(report.Findings).To(HaveExactElements(HaveField("Kind", "missing-asset"), HaveField("Message", ContainSubstring("explode"))))
		Expect(result.Stdout).To(ContainSubstring(`The way there: choose "Open" › choose "Light the fuse"`))
		Expect(failures(project, 1, repros(report)...)).To(ConsistOf("missing-asset", "game-error"))
	})
})
