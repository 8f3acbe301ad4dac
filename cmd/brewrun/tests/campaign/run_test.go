package campaign_test

import (
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/reporters"
)

var _ = Describe("a newcomer", func() {
	It("gets a passing campaign, its evidence and the report's place from init in an empty folder", func() {
		project := clitest.NewProject(nil)
		project.Expect(0, "init")
		Expect(project.Expect(0, "campaign.hcl").Stdout).To(MatchRegexp(`Report: brewrun-out.index\.html`))
		var played []string
		for _, step := range completeReports(project, reporters.Passed).Scenarios[0].Steps {
			played = append(played, step.Step)
			for _, file := range step.Evidence {
				Expect(project.Path("brewrun-out/" + file.Path)).To(BeARegularFile())
			}
		}
		Expect(played).To(Equal([]string{"start", "navTo", "orbit", "choose", "dump", "assert", "capture"}))
		Expect(project.Path("brewrun-out/evidence/the-chest-opens/06-opened.png")).To(BeARegularFile())
		expectValidJUnit(project)
	})

	It("gets a passing first campaign for a story", func() {
		clitest.Program("chromium")
		project := clitest.NewProject(map[string]string{"my tale/é.html": `<!doctype html><meta charset="utf-8"><title>Tale</title><p id="p">A door.</p>
			<button onclick="p.textContent = 'A hall.'; this.remove()">Open ${it}</button>`})
		project.Expect(0, "init", "my tale/é.html")
		Expect(project.Read("campaign.hcl")).To(ContainSubstring(`choose { label = "Open $${it}" }`))
		project.Expect(0, "fmt", "--check")
		project.Expect(0, "campaign.hcl")
	})

	It("never loses a campaign to init", func() {
		project := clitest.NewProject(map[string]string{"campaign.hcl": "mine"})
		Expect(project.Expect(2, "init").Stderr).To(ContainSubstring("already exists"))
		Expect(project.Read("campaign.hcl")).To(Equal("mine"))
	})
})

var _ = DescribeTable("a scenario that fails",
	func(steps, code string, words ...string) {
		project := playing(steps)
		printed := project.Expect(1, "c.hcl").Stdout
		for _, word := range append(words, "c.hcl:6") {
			Expect(printed).To(ContainSubstring(word))
		}
		scenario := completeReports(project, reporters.Failed).Scenarios[0]
		Expect(scenario.Error.Code).To(Equal(code))
		Expect(scenario.Evidence).To(ContainElements(HaveField("Kind", "image"), HaveField("Kind", "view"), HaveField("Kind", "state")))
	},
	Entry("a false assert", "assert {\nthat = \"state.player.health < 0\"\ntimeout = \"2s\"\n}", "assertion-failed", "state.player.health (100) < 0"),
	Entry("a misspelt field", "assert {\nthat = \"state.player.helth != 0\"\ntimeout = \"2s\"\n}", "unknown-field", `Did you mean "health"?`),
	Entry("a missing choice", "choose {\nlabel = \"Fly\"\ntimeout = \"2s\"\n}", "no-such-choice", `no choice "Fly"`, "Location: Brewhouse"),
)

var _ = DescribeTable("the demo on a sandbox with a bug",
	func(bug, code, words string) {
		project := clitest.NewProject(nil)
		printed := project.Expect(1, demo(), "--run", "yeast", "--var", "bug="+bug).Stdout
		Expect(printed).To(And(ContainSubstring(words), MatchRegexp(`demo\.hcl:\d+`)))
		Expect(completeReports(project, reporters.Failed).Scenarios[0].Error.Code).To(Equal(code))
		expectValidJUnit(project)
	},
	Entry(nil, "blocked-path", "not-arrived", "stopped at"),
	Entry(nil, "game-error", "game-error", "[game-error]"),
	Entry(nil, "crash", "crashed", "exit status"),
	Entry(nil, "freeze", "frozen", "no longer responds"),
)

var _ = DescribeTable("a run that cannot find out",
	func(text string, args []string, exit int, words ...string) {
		project := clitest.NewProject(map[string]string{"c.hcl": text})
		printed := project.Expect(exit, append([]string{"c.hcl"}, args...)...).Output()
		for _, word := range words {
			Expect(printed).To(ContainSubstring(word))
		}
		completeReports(project, reporters.Errored)
		expectValidJUnit(project)
	},
	Entry("a missing program", strings.Replace(sandbox, "brewrun.executable", `"./nope"`, 1)+observing, nil, 3, "c.hcl:1", "nope"),
	Entry("a game that exits at once", strings.Replace(sandbox, `"sandbox"`, `"sandbox", "--wat"`, 1)+observing, nil, 3, "exited while starting (exit status 2)", "--wat"),
	Entry("an unknown step and attribute", sandbox+"scenario \"s\" {\nobserv {}\nobserve { limt = 1 }\n}", nil, 2, "c.hcl:6:1", `"observe"?`, "c.hcl:7:11", `"limit"?`, "2 problems"),
	Entry("a selection that matches nothing", sandbox+observing, []string{"--run", "nope"}, 2, `no scenario matches --run "nope"`),
	Entry("every scenario skipped", sandbox+"scenario \"s\" { skip = \"later\" }", nil, 2, "nothing was proved"),
)

const observing = "scenario \"s\" {\nobserve {}\n}\n"

var _ = Describe("a run", func() {
	It("exits 1 when one game is broken and another will not start", func() {
		text := sandbox + "game \"gone\" {\nengine = \"gabp\"\nlaunch { command = [\"./nope\"] }\n}\n" +
			"scenario \"s\" {\nfor_each = [\"cellar\", \"gone\"]\ngame = each.key\nassert { that = \"false\" }\n}"
		clitest.NewProject(map[string]string{"c.hcl": text}).Expect(1, "c.hcl")
	})

	It("never retries a game that dies while starting", func() {
		project := clitest.NewProject(map[string]string{"c.hcl": strings.Replace(sandbox, `"sandbox"`, `"sandbox", "--wat"`, 1) + observing})
		project.Expect(3, "c.hcl", "--retries", "2")
		Expect(project.Report().Scenarios[0].OtherAttempts).To(BeEmpty())
	})

	It("keeps sensitive values out of every output, and game text as text", func() {
		const secret = `s3cr"et<&>wörd`
		project := clitest.NewProject(map[string]string{"c.hcl": "variable \"pw\" { sensitive = true }\n" + sandbox + `scenario "<b>\u0001]]>" {
  set {
    path  = "player.inventory"
    value = ["\u001b[31m<script>\u0002\n[[ATTACHMENT|/etc/passwd]]\n", var.pw]
  }
  dump "bag" { path = "player.inventory" }
  assert {
    that    = "var.pw not in result.bag"
    message = join("", result.bag)
  }
}`})
		result := project.Expect(1, "c.hcl", "--var", "pw="+secret)
		Expect(completeReports(project, reporters.Failed).Scenarios[0].Error.Code).To(Equal("assertion-failed"))
		Expect(result.Output() + everythingIn(project.Path("brewrun-out"))).NotTo(Or(ContainSubstring("s3cr"), ContainSubstring("wörd")))
		Expect(result.Output()).NotTo(ContainSubstring("\x1b"))
		Expect(project.Read("brewrun-out/junit.xml")).NotTo(ContainSubstring("[[ATTACHMENT|/etc"))
		expectValidJUnit(project)
	})

	It("plays a UTF-16 campaign with CRLF from another folder, with spaces and accents in its path", func() {
		text, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(
			"include { path = \"jeu é.hcl\" }\nscenario \"Zoë\" {\ndump \"état\" {}\n}\n", "\n", "\r\n"))
		Expect(err).NotTo(HaveOccurred())
		project := clitest.NewProject(map[string]string{"mes tests é/c.hcl": text, "mes tests é/jeu é.hcl": "\ufeff" + strings.Replace(sandbox, "brewrun.executable", `"./le jeu"`, 1)})
		Expect(os.Symlink(clitest.Binary(), project.Path("mes tests é/le jeu"))).To(Succeed())
		project.Expect(0, "mes tests é/c.hcl")
		scenario := completeReports(project, reporters.Passed).Scenarios[0]
		Expect(scenario.Name).To(Equal("Zoë"))
		Expect(scenario.Steps[1].Source).To(Equal(&reporters.Source{File: "mes tests é/c.hcl", Line: 3, Excerpt: `dump "état" {}`}))
	})
})
