package mcp_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/cmd/brewrun/clitest/twee"
	"github.com/brewrun/brewrun/reporters"
)

const story = `:: Start
The fare is three coins.
<<set $coins to random(1, 1000)>><<link 'Say "$${fare}" 100%{' "Pier">><</link>>

:: Pier
The ferryman waits.
[[Pay|Home]]

:: Home
You are home.

:: Stranded
The ferry leaves.
`

var _ = Describe("a recorded session", func() {
	It("of the sandbox passes, and fails once the game is broken", func() {
		project := newCellar()
		player := newAgent(project, "campaign.hcl", "--role", "playtest")
		player.do("navTo", args{"target": "Props/Chest"})
		Expect(player.do("choose", args{"number": 1})).To(ContainSubstring(`player.inventory [] → ["Key"]`))
		player.do("assert", args{"that": "'Key' in state.player.inventory"})
		Expect(player.do("campaign_record", args{"path": "recordings/chest.hcl"})).To(ContainSubstring("A replay from a fresh start passed."))
		orbited, _ := player.try("orbit", args{"target": "Props/Chest", "yaws": []int{0, 90}})
		Expect(orbited.Content).To(HaveExactElements(BeAssignableToTypeOf(&sdk.TextContent{}), BeAssignableToTypeOf(&sdk.ImageContent{})))

		project.Expect(0, "recordings/chest.hcl")
		project.Env = []string{"CELLAR_BUG=blocked-path"}
		Expect(project.Expect(1, "recordings/chest.hcl").Output()).To(ContainSubstring("not-arrived"))

		Expect(player.Close()).To(Succeed())
		report := project.ReportIn("brewrun-out/agent")
		Expect(report.Status).To(Equal(reporters.Passed))
		Expect(project.Path("brewrun-out/agent/" + report.Scenarios[0].Steps[4].Evidence[0].Path)).To(BeAnExistingFile())
	})

	It("of a Twine story with no campaign passes, and fails once the story is broken", func() {
		clitest.Program("chromium")
		format := twee.Find("sugarcube-2")
		if format == "" {
			clitest.Absent(twee.Missing("sugarcube-2"))
		}
		project := clitest.NewProject(map[string]string{"ferry.html": string(must(twee.Compile(format, story)))})
		player := newAgent(project)
		Expect(player.do("games_start", args{"path": "ferry.html"})).To(ContainSubstring("three coins"))
		player.do("choose", args{"number": 1})
		player.do("assert", args{"that": "state.coins == " + player.do("dump", args{"path": "coins"})})
		player.do("choose", args{"number": 1})
		Expect(player.do("journal", nil)).To(ContainSubstring(`Coverage: 3 of 4 places. Not visited: "Stranded"`))
		Expect(player.do("campaign_record", args{"path": "home.hcl"})).To(ContainSubstring("passed"))
		Expect(project.Read("home.hcl")).To(And(ContainSubstring(`{fare}\" 100%%{"`), MatchRegexp(`seed += 1`)))

		project.Write("ferry.html", string(must(twee.Compile(format, strings.Replace(story, "Pay|Home", "Pay|Stranded", 1)))))
		Expect(project.Expect(1, "home.hcl").Output()).To(ContainSubstring("Stranded"))
	})

	It("of a story in plain HTML passes, and fails once the story is broken", func() {
		clitest.Program("chromium")
		page := string(must(os.ReadFile(filepath.Join(clitest.Root(), "campaigns", "lighthouse", "index.html"))))
		project := clitest.NewProject(map[string]string{"story.html": page})
		player := newAgent(project, "story.html")
		var listed []sdk.Tool
		for _, tool := range must(player.ListTools(context.Background(), nil)).Tools {
			listed = append(listed, *tool)
		}
		expectGoodList(listed)
		Expect(player.do("choose", args{"label": "Knock"})).NotTo(ContainSubstring("Light the lamp"), "a hidden link is no choice")
		Expect(player.do("campaign_record", args{"path": "door.hcl"})).To(ContainSubstring("passed"))

		project.Write("story.html", page+"<script>missing()</script>")
		project.Expect(1, "door.hcl")
	})
})
