//go:build linux

package games_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

var _ = Describe("A game started from the shell", func() {
	status := func(p project) string { return p.Expect(0, "games", "status").Stdout }
	claimOf := func(p project) (path string, claim map[string]any) {
		paths, _ := filepath.Glob(p.Path("state/games/*.json"))
		Expect(paths).To(HaveLen(1))
		data, _ := os.ReadFile(paths[0])
		Expect(json.Unmarshal(data, &claim)).To(Succeed())
		return paths[0], claim
	}

	It("stays up, is played and reset by later campaigns, and stops on request", func() {
		p := sandboxProject(plainGame, scenario("first", openChest)+scenario("second", openChest))
		p.Expect(0, "games", "start")
		Expect(p.Expect(0, "games", "start", "campaign.hcl", "cellar").Stdout).To(ContainSubstring("already running"))
		Expect(p.Expect(0, "campaign.hcl").Stderr).To(ContainSubstring("left running"))
		Expect(p.launches()).To(Equal(1))
		Expect(p.Path("exited")).NotTo(BeAnExistingFile())

		path, claim := claimOf(p)
		Expect(os.Stat(path)).To(HaveField("Mode()", os.FileMode(0o600)))
		shown := p.Expect(0, "games", "status", "--json").Stdout
		Expect(shown).To(ContainSubstring(`"state": "running"`))
		Expect(shown + p.Read("brewrun-out/events.jsonl")).NotTo(Or(ContainSubstring(claim["token"].(string)), ContainSubstring(claim["secret"].(string))))

		By("stopping it even though its campaign is broken")
		p.Write("campaign.hcl", "game {{")
		p.Expect(0, "games", "stop", "cellar")
		p.expectNothingLeft()
		Expect(p.Path("exited")).To(BeAnExistingFile())
		Expect(path).NotTo(BeAnExistingFile())
	})

	It("is played by an agent, who leaves it up with its state", func(ctx context.Context) {
		p := sandboxProject(plainGame, "")
		p.Expect(0, "games", "start")
		for _, calls := range [][]mcp.CallToolParams{
			{{Name: "navTo", Arguments: map[string]any{"target": "Props/Chest"}}, {Name: "choose", Arguments: map[string]any{"label": "Open"}}},
			{{Name: "assert", Arguments: map[string]any{"that": "'Key' in state.player.inventory"}}},
		} {
			agent, err := mcp.NewClient(&mcp.Implementation{Name: "agent"}, nil).Connect(ctx, &mcp.CommandTransport{Command: p.Command("mcp", "campaign.hcl")}, nil)
			Expect(err).NotTo(HaveOccurred())
			for _, call := range calls {
				Expect(agent.CallTool(ctx, &call)).To(HaveField("IsError", false))
			}
			Expect(status(p)).To(ContainSubstring("held by"))
			Expect(agent.Close()).To(Succeed())
		}
		Expect(status(p)).To(And(HavePrefix("cellar: running"), Not(ContainSubstring("held by"))))
		Expect(p.launches()).To(Equal(1))
	})

	It("does not stand in for another profile, a newer build or edited data", func() {
		p := sandboxProject(plainGame, scenario("looks", "observe {}"))
		p.Write("data/items.json", "[]")
		p.Write("saves/slot.json", "[]")
		p.Expect(0, "games", "start")
		p.Expect(0, "campaign.hcl", "--profile", "night")
		Expect(p.launches()).To(Equal(2))

		p.Write("saves/slot.json", "{}")
		Expect(p.Expect(0, "games", "start").Stdout).To(ContainSubstring("already running"))
		p.Write("Managed/Game.dll", "rebuilt")
		Expect(p.Expect(3, "games", "start").Stderr).To(ContainSubstring("older build"))
		Expect(os.Remove(p.Path("Managed/Game.dll"))).To(Succeed())

		p.Expect(0, "games", "start")
		p.Write("data/items.json", "[1]")
		Expect(p.Expect(3, "games", "start").Stderr).To(ContainSubstring("older build"))

		p.Write("game.sh", "exit 1")
		p.Expect(3, "campaign.hcl")
		p.Write("campaign.hcl", strings.Replace(p.Read("campaign.hcl"), "  launch {", "instances = 1\nlaunch {", 1))
		Expect(p.Expect(3, "campaign.hcl").Output()).To(ContainSubstring("brewrun games stop cellar"))
		p.Expect(0, "games", "kill", "--all")
		p.expectNothingLeft()
	})

	It("is held by one campaign at a time, cannot be stopped under it, and survives its death", func() {
		p := sandboxProject(plainGame, scenario("lingers", linger)+scenario("opens", openChest))
		p.Expect(0, "games", "start")
		holder := p.Start("campaign.hcl", "--run", "lingers")
		p.awaitLingering()
		waiter := p.Start("campaign.hcl", "--run", "opens", "--out", "second")
		Eventually(status).WithArguments(p).Should(MatchRegexp(`held by "lingers".*1 waiting`))
		Expect(p.Expect(3, "games", "kill", "--wait", "0").Stderr).To(ContainSubstring(`"lingers" holds`))

		holder.Kill()
		Expect(clitest.Finish(waiter).Code).To(BeZero())
		Expect(p.launches()).To(Equal(1))
	})

	It("fails the campaign that crashes it, and leaves word of how", func() {
		p := sandboxProject(plainGame, scenario("crashes", takeYeast))
		p.Expect(0, "games", "start", "--var", "bug=crash")
		p.Expect(1, "campaign.hcl", "--var", "bug=crash")
		code, text := p.firstError()
		Expect(code + text).To(MatchRegexp(`(?s)^crashed.*exit status 2.*the jar was freed`))
		Expect(p.launches()).To(Equal(1))
		Expect(status(p)).To(MatchRegexp(`(?s)cellar: exited.*exit status 2.*the jar was freed`))
		p.expectNothingLeft()
	})

	It("dies with its host, whose stale claim harms no process that has its id", func() {
		p := sandboxProject(plainGame, "")
		p.Expect(0, "games", "start")
		path, claim := claimOf(p)
		Expect(p.process("games host").Kill()).To(Succeed())
		Eventually(p.commandLines).Should(BeEmpty())

		claim["host_pid"] = os.Getpid()
		reused, _ := json.Marshal(claim)
		Expect(os.WriteFile(path, reused, 0o600)).To(Succeed())
		Expect(p.Expect(0, "games", "kill").Stdout).To(ContainSubstring("No game was left running"))

		Expect(os.WriteFile(path, reused, 0o600)).To(Succeed())
		Expect(status(p)).To(HavePrefix("cellar: stale"))
		Expect(p.Expect(0, "games", "doctor").Stdout).To(ContainSubstring("cleared a stale one"))
		Expect(path).NotTo(BeAnExistingFile())
	})

	It("can be killed when its host is stuck", func() {
		p := sandboxProject(plainGame, "")
		p.Expect(0, "games", "start")
		Expect(p.process("games host").Suspend()).To(Succeed())
		p.Expect(0, "games", "kill")
		p.expectNothingLeft()
	})

	It("is given up if the start fails or is interrupted", func() {
		p := sandboxProject(`echo no display; exit 9`, "")
		Expect(p.Expect(3, "games", "start").Stderr).To(And(ContainSubstring("exit status 9"), ContainSubstring("no display")))

		p.Write("game.sh", "exec sleep 900")
		starting := p.Start("games", "start")
		Eventually(p.commandLines).Should(ContainElement("sleep 900"))
		Expect(clitest.Finish(starting.Interrupt()).Code).To(Equal(130))
		Expect(starting.Out).NotTo(gbytes.Say("running"))
		p.expectNothingLeft()
		Expect(status(p)).To(Equal("cellar: stopped\n"))
	})

	It("is refused if nobody else could connect to it", func() {
		p := sandboxProject(plainGame, "")
		p.Write("campaign.hcl", strings.Replace(p.Read("campaign.hcl"), "  launch {", "transport = \"stdio\"\nlaunch {", 1))
		Expect(p.Expect(2, "games", "start").Stderr).To(ContainSubstring("cannot be left running"))
		p.expectNothingLeft()
	})
})
