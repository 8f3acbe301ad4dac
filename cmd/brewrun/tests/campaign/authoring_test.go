package campaign_test

import (
	"encoding/json"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/hcl"
)

var _ = Describe("authoring commands", func() {
	It("check reports problems as JSON and starts nothing", func() {
		project := playing(`choose { lable = "Open" }`)
		var checked struct{ Diagnostics hcl.Diagnostics }
		Expect(json.Unmarshal([]byte(project.Expect(2, "check", "--json", "c.hcl").Stdout), &checked)).To(Succeed())
		Expect(checked.Diagnostics).To(ConsistOf(And(HaveField("Line", 6), HaveField("Column", 10), HaveField("Summary", "Unknown attribute"))))
		Expect(project.Path("brewrun-out")).NotTo(BeAnExistingFile())
	})

	It("check masks a sensitive default in the line that it quotes", func() {
		project := clitest.NewProject(map[string]string{"c.hcl": "variable \"pin\" {\nsensitive = true\ntype = number\ndefault = \"hunter2\"\n}"})
		Expect(project.Expect(2, "check").Stderr).To(And(ContainSubstring("c.hcl:4"), Not(ContainSubstring("hunter2"))))
	})

	It("fmt lays a file out, and leaves a broken one alone", func() {
		project := clitest.NewProject(map[string]string{"a.hcl": "locals {\nx=1\n}\n", "b.hcl": "locals {\nx=\n"})
		project.Expect(1, "fmt", "--check", "a.hcl")
		Expect(project.Expect(2, "fmt").Stderr).To(ContainSubstring("b.hcl:2"))
		Expect(project.Read("a.hcl")).To(Equal("locals {\n  x = 1\n}\n"))
		Expect(project.Read("b.hcl")).To(Equal("locals {\nx=\n"))
	})

	It("fmt does not pass a folder with no campaign", func() {
		Expect(clitest.NewProject(nil).Expect(2, "fmt", "--check").Stderr).To(ContainSubstring("holds no .hcl file"))
	})

	It("--list shows the selection", func() {
		listed := clitest.NewProject(nil).Expect(0, demo(), "--list", "--tag", "!smoke").Stdout
		Expect(strings.Split(strings.TrimSpace(listed), "\n")).To(HaveExactElements(HaveSuffix("the brewer gets his yeast (night)"), HaveSuffix("comes back")))
	})

	It("suggests a command for a misspelt one", func() {
		Expect(clitest.NewProject(nil).Expect(2, "chek", "c.hcl").Stderr).To(ContainSubstring(`Did you mean "check"?`))
	})

	It("shows a command's usage when it lacks an argument", func() {
		Expect(clitest.NewProject(nil).Expect(2, "explore").Stderr).To(ContainSubstring("explore needs an argument\nUsage: brewrun explore CAMPAIGN"))
	})

	It("init says what to do before a starter can be played", func() {
		said := clitest.NewProject(nil).Expect(0, "init", "gabp", "--file", "mine.hcl").Stdout
		Expect(said).To(And(ContainSubstring("Replace ./game"), HaveSuffix("brewrun mine.hcl\n")))
	})

	It("check explains a newcomer's slips", func() {
		project := clitest.NewProject(map[string]string{"a.hcl": "game \"g\" {\nengine = \"gabp\"\ncommand = [\"x\"]\n}", "b.hcl": "scenario \"s\" {\nobserve\n}"})
		Expect(project.Expect(2, "check", "a.hcl", "b.hcl").Stderr).To(And(ContainSubstring("launch { command"), ContainSubstring("observe {}")))
	})

	It("steps describes a step", func() {
		Expect(clitest.NewProject(nil).Expect(0, "steps", "orbit").Stdout).To(MatchRegexp(`yaws +list of number`))
	})

	It("has starters that are tidy and pass check", func() {
		starters, err := filepath.Glob(filepath.Join(clitest.Root(), "cmd", "brewrun", "starters", "*.hcl"))
		Expect(err).NotTo(HaveOccurred())
		Expect(starters).NotTo(BeEmpty())
		project := clitest.NewProject(map[string]string{"story.html": "<p>Hello</p>"})
		for _, starter := range starters {
			project.Expect(0, "init", strings.TrimSuffix(filepath.Base(starter), ".hcl"), "--file", filepath.Base(starter))
		}
		project.Expect(0, "check", "*.hcl")
		project.Expect(0, "fmt", "--check")
	})
})
