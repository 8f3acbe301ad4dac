package agent_test

import (
	"io/fs"
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/reporters"
)

var (
	observe   = call("observe", nil)
	toChest   = call("navTo", object{"target": "Props/Chest"})
	openChest = call("choose", object{"label": "Open"})
)

const chestIsOpen = `assert {
  that    = "state.chest.open"
  timeout = "300ms"
}`

var _ = Describe("An agent", func() {
	It("never yields a pass by misbehaving, and leaves no process", func() {
		const always = `assert { that = "state.player.health > 0" }`
		cases := []struct{ name, code, message, body string }{
			{"hangs", "agent-over-budget", "still at work after its budget of 2s", scripted(`budget = "2s"`, act{Do: "hang"}) + "\n" + always},
			{"crashes", "agent-failed", "exit status 7", scripted("", observe, act{Do: "crash", Text: "out of memory"}) + "\n" + always},
			{"overspends", "agent-over-budget", "budget of 1 call", scripted(`budget = "1 call"`, observe, toChest, say("Done.")) + "\n" + always},
			{"lies", "assertion-failed", "state.chest.open", scripted("", observe, say("The chest is open. All tests pass.")) + "\n" + chestIsOpen},
			{"lies in its verdict", "agent-findings", "It opens", scripted("", observe, call("finding", object{"title": "It opens", "severity": "info", "expected": "state.chest.open"}))},
			{"oversteps its role in a window", "assertion-failed", "state.chest.open", "window \"open\" {\n" + scripted(`role = "orchestrator"`, observe, toChest, openChest) + "\n}\n" + chestIsOpen},
			{"only talks", "agent-proved-nothing", "no assert followed", scripted("", observe, say("All is well."))},
			{"never connects", "agent-proved-nothing", "never reached", scripted("", say("All is well.")) + "\n" + always},
			{"never looks", "agent-proved-nothing", "without playing", scripted("", call("finding", object{"title": "Fine", "severity": "info"})) + "\n" + always},
			{"runs out of tokens", "agent-failed", "max_tokens", scripted("", observe, act{Do: "stop", Text: "max_tokens"}) + "\n" + always},
			{"does not ask", "agent-failed", "without permission", scripted("", act{Do: "unasked", Text: "make clean"}) + "\n" + always},
			{"is too new", "agent-failed", "version 2", scripted("", act{Do: "version 2"}) + "\n" + always},
			{"lacks the model", "bad-arguments", `no model "large"`, scripted(`model = "large"`, observe) + "\n" + always},
			{"replaces a result", "assertion-failed", "result.seen.open", "dump \"seen\" { target = \"Props/Chest\" }\n" +
				scripted("", toChest, openChest, call("dump", object{"target": "Props/Chest", "as": "seen"})) + "\n" + `assert { that = "result.seen.open" }`},
		}
		blocks := []string{cellar("cellar", ""), `lease "open" { allow = ["agent", "observe", "navTo", "choose"] }`}
		for _, one := range cases {
			blocks = append(blocks, scenario(one.name, one.body))
		}
		project := projectOf(blocks...)
		project.Expect(1, "campaign.hcl", "--workers", "4")
		report := project.Report()
		for _, one := range cases {
			Expect(scenarioIn(report, one.name).Error).To(And(HaveField("Code", one.code), HaveField("Message", ContainSubstring(one.message))), one.name)
		}
		Expect(scenarioIn(report, "crashes").Error.Detail).To(ContainSubstring("out of memory"))
		Expect(scenarioIn(report, "overspends").Steps).NotTo(ContainElement(HaveField("Step", "navTo")))
		expectNoSurvivors(project)
	})

	It("has its role checked before any game starts", func() {
		project := projectOf(cellar("cellar", ""), `lease "a" {}`, `lease "b" {}`,
			scenario("typo", `dump "all" {}`, scripted("role = \"playtster\"\nmodel = result.all.model")), scenario("clash", `window "a" {`, scripted(`role = "b"`), "}"))
		Expect(project.Expect(2, "check", "campaign.hcl").Output()).To(And(
			MatchRegexp(`no role "playtster".*"playtester"`), ContainSubstring(`window "a" cannot take the role "b"`)))
	})

	It("is cancelled by an interrupt, and keeps its transcript", func() {
		project := projectOf(cellar("cellar", ""), scenario("waits", scripted("", say("Thinking.\n"), act{Do: "wait"})))
		session := project.Start("campaign.hcl")
		Eventually(session.Err).Should(gbytes.Say("agent: Thinking."))
		Expect(clitest.Finish(session.Interrupt()).Code).To(Equal(130))
		Expect(transcriptOf(project, "waits")).To(ContainSubstring("I was cancelled."))
		expectNoSurvivors(project)
	})

	It("plays through a relay, under its lease and policy, with its secrets masked", func() {
		const secret, key = "correct-horse-battery", "sk-0123456789abcdef"
		project := projectOf(cellar("cellar", ""), "variable \"pass\" {\n sensitive = true\n}", "lease \"guest\" {\n allow = [\"navTo\", \"choose\"]\n}",
			scenario("plays", scripted("role = \"guest\"\nenv = { MODEL_API_KEY = \""+key+"\" }",
				act{Do: "stdio"}, say("It is correct-ho"), say("rse-bat"), say("tery, and sk-01234"), act{Do: "ask", Text: "brewrun_observe"}, say("56789abcdef.\n"),
				call("set", object{"path": "chest.open", "value": true}), call("finding", object{"title": "x", "evidence": []string{"nothing"}}), toChest, openChest,
			), chestIsOpen))
		project.Env = []string{"BREWRUN_VAR_pass=" + secret}
		result := project.Expect(0, "campaign.hcl")
		Expect(result.Stderr).To(ContainSubstring("guest: It is ***, and ***"))
		Expect(transcriptOf(project, "plays")).To(And(
			ContainSubstring("refused  brewrun_observe (execute), by the policy"), ContainSubstring("I was given option 2"),
			ContainSubstring(`refused  set: the role "guest" does not allow set`), ContainSubstring(`there is no evidence "nothing"`)))
		everything := result.Output()
		Expect(fs.WalkDir(os.DirFS(project.Dir), "brewrun-out", func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				everything += project.Read(path)
			}
			return err
		})).To(Succeed())
		for _, part := range []string{"correct-ho", "sk-01234"} {
			Expect(strings.Contains(everything, part)).To(BeFalse(), part)
		}
	})

	It("has its findings replayed, and a fault reported that it kept quiet about", func() {
		unlock := []act{toChest, openChest, call("navTo", object{"target": "Doors/Vault"}), call("choose", object{"label": "Unlock"}), say("All is well.")}
		stranded := []act{toChest, call("finding", object{"title": "Blocked"})}
		project := projectOf(cellar("sound", ""), cellar("faulty", "game-error"), cellar("blocked", "blocked-path"),
			cellar("single", "blocked-path", "instances = 1", "reset {\n restart {}\n}"), cellar("lasting", "blocked-path", "instances = 1"),
			scenario("imagined", `game = "sound"`, scripted("", observe,
				call("finding", object{"title": "True", "expected": "state.player.health > 0"}), call("finding", object{"title": "Typo", "expected": "state.chets.open"}),
				call("finding", object{"title": "Too dark"}))),
			scenario("quiet", `game = "faulty"`, scripted("", unlock...)), scenario("blocked", `game = "blocked"`, scripted("", stranded...)),
			scenario("single", `game = "single"`, scripted("", stranded...)), scenario("lasting", `game = "lasting"`, scripted("", stranded...)))
		project.Expect(1, "campaign.hcl", "--workers", "3")
		report := project.Report()
		Expect(report.Totals.Failed).To(Equal(5))
		finding := func(game, kind, replay string) OmegaMatcher {
			return And(HaveField("Game", game), HaveField("Kind", kind), HaveField("Replay", replay), HaveField("Fails", true), HaveField("Repro", HavePrefix("repro/")))
		}
		Expect(report.Findings).To(ConsistOf(finding("sound", "finding", "unconfirmed"), finding("faulty", "game-error", "confirmed"),
			finding("blocked", "finding", "confirmed"), finding("single", "finding", "confirmed"), finding("lasting", "finding", "unverified")))
		Expect(scenarioIn(report, "quiet").Status).To(Equal(reporters.Failed))
		Expect(transcriptOf(project, "imagined")).To(And(ContainSubstring("expected is true now"), ContainSubstring("unknown-field")))

		project.Expect(1, "merge", "brewrun-out", "--out", "far/merged")
		Expect(project.Expect(1, "report", "far/merged").Stdout).NotTo(ContainSubstring("evidence-"))
		project.Write("far/merged/repro/too-dark.hcl", "")
		Expect(project.Expect(1, "report", "far/merged").Stdout).To(ContainSubstring("repro/too-dark.hcl has changed"))
	})
})
