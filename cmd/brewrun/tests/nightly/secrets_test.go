package nightly_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

var _ = It("keeps a short part of a secret out of text, and blurs the images that show it", func() {
	clitest.Program("chromium")
	project := clitest.NewProject(map[string]string{
		"gate.html": `<!doctype html><h1>The gate</h1><label>Name <input></label><label>Word <input type="password"></label>
<button onclick="list.add(new Option('q!z'))">List</button><select id="list" size="3"><option selected>nobody</select>`,
		"c.hcl": `
variable "key" { sensitive = true }
game "gate" {
  engine   = "twine"
  path     = "gate.html"
  viewport = { width = 400, height = 300 }
}
scenario "types" {
  for_each = ["Word", "Name"]
  fill {
    input = each.value
    value = substr(var.key, 0, 3)
  }
  capture { baseline = true }
}
scenario "lists" {
  click { text = "List" }
  capture {}
}`})
	result := project.Expect(2, "c.hcl", "--var", "key=q!z-and-more", "--update-baselines", "--workers", "1")
	Expect(result.Stdout).To(ContainSubstring("a sensitive value is on the screen"))
	for name, text := range filesIn(project, "brewrun-out") {
		Expect(strings.HasSuffix(name, ".png") || !strings.Contains(text+result.Output(), "q!z")).To(BeTrue(), name)
	}
	Expect(filesIn(project, "baselines")).To(And(HaveLen(1), HaveKey(kept+"types-word/capture.png")))
	shown := project.Report().Scenarios[1]
	Expect(shown.Steps[2].Notes).To(ConsistOf(HaveField("Code", "image-blurred")))
	Expect(project.Report().Scenarios[2].Steps[2].Notes).To(ConsistOf(HaveField("Code", "image-blurred")))
	// Captures are stored once, so the failure's is the blurred one.
	Expect(shown.Evidence[0].Path).To(Equal(shown.Steps[2].Evidence[0].Path))
})
