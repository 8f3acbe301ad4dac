package agent

import (
	"context"
	"io"
	"strings"
	"time"

	"github.com/coder/acp-go-sdk"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/brewrun/brewrun/reporters"
)

// answerTo returns the ID of the option that a client picks.
func answerTo(ctx context.Context, policy string, person Person, title string, kind acp.ToolKind) string {
	c := newClient(newTranscript("scout", nil, func(reporters.Event) {}), policy, person)
	c.playing = ctx
	answer, _ := c.RequestPermission(ctx, acp.RequestPermissionRequest{
		ToolCall: acp.ToolCallUpdate{Title: acp.PatchSet(title), Kind: acp.PatchSet(kind)},
		Options: []acp.PermissionOption{
			{Kind: acp.PermissionOptionKindAllowAlways, OptionId: "always"}, {Kind: acp.PermissionOptionKindAllowOnce, OptionId: "once"}, {Kind: acp.PermissionOptionKindRejectOnce, OptionId: "no"},
		},
	})
	if answer.Outcome.Selected == nil {
		return "cancelled"
	}
	return string(answer.Outcome.Selected.OptionId)
}

var _ = Describe("Permission", func() {
	DescribeTable("follows the policy", func(ctx SpecContext, policy, typed, title string, kind acp.ToolKind, wanted string) {
		var person Person
		if typed != "" {
			person = AtTerminal(strings.NewReader(typed), io.Discard)
		}
		Expect(answerTo(ctx, policy, person, title, kind)).To(Equal(wanted))
	},
		Entry("our tool", "", "", "mcp__brewrun__observe", acp.ToolKindOther, "once"),
		Entry("another server's", "", "", "github_push", acp.ToolKindOther, "no"),
		Entry("a command named like ours", "", "", "brewrun_observe", acp.ToolKindExecute, "no"),
		Entry("all", "all", "", "ls", acp.ToolKindExecute, "once"),
		Entry("tools, with a person there", "tools", "y\n", "ls", acp.ToolKindExecute, "no"),
		Entry("yes", "", "y\n", "ls", acp.ToolKindExecute, "once"),
		Entry("always", "", "A\r\n", "ls", acp.ToolKindExecute, "always"),
		Entry("only Enter", "", "\n", "ls", acp.ToolKindExecute, "no"),
	)

	It("asks one question at a time, and withdraws it when the turn is cancelled", func(ctx SpecContext) {
		keys, typing := io.Pipe()
		defer typing.Close()
		screen := gbytes.NewBuffer()
		person, answers := AtTerminal(keys, screen), make(chan string, 2)
		playing, cancel := context.WithCancel(ctx)
		defer cancel()
		for range 2 {
			go func() { answers <- answerTo(playing, "", person, "ls", acp.ToolKindExecute) }()
		}
		Eventually(screen, time.Minute).Should(gbytes.Say(`wants to use ls \(execute\)`))
		Expect(screen).NotTo(gbytes.Say("wants to use"))
		Expect(io.WriteString(typing, "y\n")).To(Equal(2))
		Expect(<-answers).To(Equal("once"))
		Eventually(screen, time.Minute).Should(gbytes.Say("wants to use"))
		cancel()
		Expect(<-answers).To(Equal("cancelled"))
	})
})

var _ = It("reads a budget, and refuses what is not one", func() {
	var budget Budget
	Expect(budget.UnmarshalText([]byte("50 calls, 2m"))).To(Succeed())
	Expect(budget).To(Equal(Budget{Time: 2 * time.Minute, Calls: 50}))
	for _, bad := range []string{"", "50", "0 calls", "-1s", "1m, 2m", "5 dollars"} {
		Expect(budget.UnmarshalText([]byte(bad))).NotTo(Succeed(), bad)
	}
})
