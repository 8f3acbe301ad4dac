package agent_test

import (
	"os"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

var _ = Describe("The crew kit", func() {
	It("is installed, checked by the doctor, and served as MCP prompts", func(ctx SpecContext) {
		project := clitest.NewProject(nil)
		Expect(project.Expect(0, "init", "--agents").Stdout).To(And(ContainSubstring("Wrote campaign.hcl"), ContainSubstring("0 kept, 0 failed")))
		project.Write(".claude/agents/brewrun-playtester.md", "mine")
		Expect(os.Remove(project.Path(".mcp.json"))).To(Succeed())
		Expect(project.Expect(3, "games", "doctor").Stdout).To(ContainSubstring("PROBLEM  .mcp.json mcpServers.brewrun: it is missing."))
		Expect(project.Expect(0, "init", "--agents").Stdout).To(MatchRegexp(`1 written, \d+ up to date, 1 kept`))
		project.Expect(0, "games", "doctor")
		Expect(project.Read("brewrun-out/validations.jsonl")).To(MatchRegexp(`^.*"type":"validation".*"status":"failed".*\.mcp\.json.*\n.*"status":"passed"}\n$`))

		session := must(mcp.NewClient(&mcp.Implementation{Name: "spec"}, nil).Connect(ctx, &mcp.CommandTransport{Command: project.Command("mcp", "campaign.hcl")}, nil))
		defer session.Close()
		Expect(must(session.ListPrompts(ctx, nil)).Prompts).To(ContainElements(HaveField("Name", "ship-check"), HaveField("Name", "visual-reviewer")))
		prompt := must(session.GetPrompt(ctx, &mcp.GetPromptParams{Name: "reproduce", Arguments: map[string]string{"focus": "the well"}}))
		Expect(prompt.Messages[0].Content).To(HaveField("Text", HaveSuffix("Focus: the well")))
	})
})

var _ = Describe("The evidence ledger", func() {
	It("tells a missing or altered file, and an altered or missing event", func() {
		project := projectOf(cellar("cellar", ""), scenario("looks", scripted("", observe),
			scripted("", act{Do: "ask", Text: "ls"}, call("dump", object{"as": "all"}), call("finding", object{"title": "Sound", "severity": "info"}))))
		project.Expect(0, "campaign.hcl")
		project.Expect(0, "report", "brewrun-out")
		const events = "brewrun-out/events.jsonl"
		whole := project.Read(events)

		project.Write(events, strings.Replace(whole, `"message":"Sound"`, `"message":"Great"`, 1))
		Expect(project.Expect(3, "report", "brewrun-out").Stdout).To(MatchRegexp(`line \d+ of events.jsonl has changed`))
		project.Write(events, strings.Join(slices.DeleteFunc(strings.SplitAfter(whole, "\n"), func(line string) bool { return strings.Contains(line, `"kind":"refused"`) }), ""))
		Expect(project.Expect(3, "report", "brewrun-out").Stdout).To(ContainSubstring("evidence-altered"))
		Expect(project.Run("merge", "brewrun-out", "--out", "merged").Stdout).To(ContainSubstring("events.jsonl has changed"))

		project.Write(events, whole)
		cited := project.Report().Findings[0].Evidence
		Expect(os.Remove(project.Path("brewrun-out/" + cited[0].Path))).To(Succeed())
		project.Write("brewrun-out/"+cited[1].Path, "{}")
		told := And(ContainSubstring(cited[0].Path+" is missing"), ContainSubstring(cited[1].Path+" has changed"))
		Expect(project.Expect(3, "report", "brewrun-out").Stdout).To(told)
		Expect(project.Report().Errors).To(ConsistOf(HaveField("Code", "evidence-missing"), HaveField("Code", "evidence-altered")))
		Expect(project.Expect(3, "games", "doctor").Stdout).To(told)
	})
})
