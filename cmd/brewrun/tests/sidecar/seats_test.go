package sidecar_test

import (
	"context"
	"encoding/json"
	"strings"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

const roles = `
lease "north" { seat = "north" }
lease "south" { seat = "south" }
`

type object = map[string]any

// agent is an MCP client that remembers everything it was told.
type agent struct {
	*mcp.ClientSession
	told string
}

func join(ctx context.Context, folder *clitest.Project, role string) *agent {
	GinkgoHelper()
	transport := &mcp.CommandTransport{Command: folder.Command("mcp", "--join", "--role", role)}
	session, err := mcp.NewClient(&mcp.Implementation{Name: role}, nil).Connect(ctx, transport, nil)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() { _ = session.Close() })
	return &agent{ClientSession: session}
}

func (a *agent) try(ctx context.Context, tool string, args object) (text string, failed bool) {
	result, err := a.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		return err.Error(), true
	}
	whole, _ := json.Marshal(result)
	a.told += string(whole)
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}

func (a *agent) do(ctx context.Context, tool string, args object) string {
	GinkgoHelper()
	text, failed := a.try(ctx, tool, args)
	Expect(failed).To(BeFalse(), text)
	return text
}

func (a *agent) cannot(ctx context.Context, tool string, args object) string {
	GinkgoHelper()
	text, failed := a.try(ctx, tool, args)
	Expect(failed).To(BeTrue(), text)
	return text
}

var _ = Describe("seats", func() {
	It("are held by several agents over MCP, each seeing only its own", func(ctx SpecContext) {
		folder := project(`"--extras"`, `
  seats = ["north", "south"]
  invariant "early" { that = "state.tick < 3 || state.chant == ''" }`, roles)
		host := folder.Start("serve", "campaign.hcl")
		Eventually(host.Err).Should(gbytes.Say("http://"))
		north, south := join(ctx, folder, "north"), join(ctx, folder, "south")

		Expect(north.do(ctx, "observe", nil)).To(ContainSubstring("north-heaves"))
		north.do(ctx, "dump", object{"as": "north-plan"})
		north.do(ctx, "choose", object{"label": "pull", "args": object{"strength": 3}})
		Expect(south.do(ctx, "choose", object{"label": "rest"})).To(And(ContainSubstring("south-heaves"), ContainSubstring(`"rope":5`)))
		Expect(south.do(ctx, "advance", object{"ticks": 2})).To(ContainSubstring(`"rope":5`), "no bot plays a held seat")
		north.do(ctx, "assert", object{"that": "state.stamina == 6 && state.tick == 2"})

		for _, target := range []string{"observation", "events", "view", "report", "matchData", "match", "rules"} {
			south.do(ctx, "dump", object{"target": target})
		}
		south.do(ctx, "games_list", nil)
		south.do(ctx, "games_start", nil)
		south.do(ctx, "finding", object{"title": "fine", "severity": "info"})
		Expect(south.do(ctx, "journal", nil)).To(And(ContainSubstring("rest"), Not(ContainSubstring("pull"))))
		for tool, args := range map[string]object{
			"observe": {"seat": "north"}, "dump": {"target": "debugView"}, "call": {"name": "debugView"}, "save": nil, "restart": nil,
			"explore": nil, "campaign_record": {"path": "x.hcl"}, "campaign_run": nil, "live_view": nil,
			"finding": {"title": "x", "evidence": []string{"plan"}}, "assert": {"that": "len(result) > 0"},
		} {
			south.cannot(ctx, tool, args)
		}
		Expect(south.cannot(ctx, "advance", object{"ticks": 1})).To(ContainSubstring("invariant"))
		Expect(south.told).NotTo(MatchRegexp(`north-heaves|north-plan|brewrun-out`))
		Expect(north.told).NotTo(ContainSubstring("south-heaves"))
		Expect(south.ListTools(ctx, nil)).To(HaveField("Tools", Not(ContainElement(HaveField("Name", BeElementOf("save", "load", "restart", "explore", "call"))))))

		Expect(folder.Expect(2, "step", "observe", "--role", "south", "--seat", "north").Output()).To(ContainSubstring(`only the seat "south"`))
		clitest.Finish(host.Signal(syscall.SIGTERM))
		Expect(everything(folder)).To(And(ContainSubstring("north-heaves"), ContainSubstring("south-heaves")))
	})

	It("are refused by check where they cannot exist, or may not do the step", func() {
		folder := project("", `
  seat  = "north puller"
  match = { teams = ["north", "south"] }`, "")
		Expect(folder.Expect(2, "check", "campaign.hcl").Output()).To(ContainSubstring(`"north puller" is not a team`))
		folder = project("", `match = { teams = ["north", "south"] }`, `
scenario "s" {
  observe { seat = "nroth/puller" }
  save { seat = "north" }
}`)
		Expect(folder.Expect(2, "check", "campaign.hcl").Output()).To(And(ContainSubstring(`team of "nroth/puller"`), ContainSubstring("no one seat may")))
	})

	It("are otherwise refused before the first step", func() {
		folder := project("", "", `
lease "typo" { seat = "nroth" }
scenario "step" {
  advance "moved" { ticks = 1 }
  dump {
    seat = "nroth"
    path = "${result.moved.location}"
  }
}
scenario "window" {
  advance { ticks = 1 }
  window "typo" {
    observe {}
  }
}`)
		folder.Expect(2, "campaign.hcl")
		Expect(folder.Report().Scenarios).To(HaveEach(And(
			HaveField("Error.Message", ContainSubstring(`"nroth" is not one of north/puller`)), HaveField("Steps", Not(ContainElement(HaveField("Step", "advance")))))))
	})

	It("confine a scenario's window to its lease's seat", func() {
		folder := project(`"--extras"`, `seats = ["north", "south"]`, roles+`
scenario "s" {
  window "south" {
    assert { that = "state.chant startsWith 'south'" }
  }
}`)
		folder.Expect(0, "campaign.hcl")
		folder.Write("campaign.hcl", strings.Replace(folder.Read("campaign.hcl"), "assert {", "observe { seat = \"north\" }\nassert {", 1))
		Expect(folder.Expect(2, "check", "campaign.hcl").Output()).To(ContainSubstring(`is for the seat "south", not "north"`))
	})
})
