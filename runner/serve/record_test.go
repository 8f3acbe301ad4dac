package serve_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/host"
	"github.com/brewrun/brewrun/steps"
)

var _ = Describe("a recording", func() {
	It("is tidy, pins the seed and names choices by label", func() {
		r := newRig(rigOptions{lone: true})
		agent := r.owner()
		Expect(agent.do("observe", nil)).To(say())
		Expect(agent.do("campaign_record", args{"path": "r/walk.hcl"})).To(fail(engines.CodeBadArguments, "nothing to record"))
		agent.do("choose", args{"number": 9, "timeout": "10ms"})
		agent.do("choose", args{"number": 2})
		agent.do("dump", args{"as": "now"})
		agent.do("assert", args{"that": "result.now.moves == 1"})
		Expect(agent.do("campaign_record", args{"path": "r/walk.hcl"})).To(say("Recorded 4 steps. A replay from a fresh start passed.", "leaves out 1 failed step"))
		Expect(r.Read("play/r/walk.hcl")).To(And(ContainSubstring("seed   = 0"), HaveSuffix(`scenario "walk" {
  choose { label = "Right" }
  dump "now" {}
  assert { that = "result.now.moves == 1" }
  assert { that = "view.location == 'Right'" }
}
`)))
		Expect(agent.do("campaign_run", args{"path": "r/walk.hcl"})).To(say("1 passed"))
	})

	It("replaces an earlier one only if it passes from a fresh start", func() {
		r := newRig(rigOptions{lone: true})
		agent := r.owner()
		agent.do("choose", args{"number": 1})
		agent.do("campaign_record", args{"path": "r.hcl"})
		agent.do("choose", args{"number": 2})
		Expect(agent.do("campaign_record", args{"path": "r.hcl"})).To(say("Recorded 3 steps"))
		good := r.Read("play/r.hcl")
		Expect(agent.do("assert", args{"that": "state.copy == 1", "timeout": "500ms"})).To(say())
		Expect(agent.do("campaign_record", args{"path": "r.hcl"})).To(fail(engines.CodeAssertion, "Not saved", "state.copy (4) == 1"))
		Expect(r.Read("play/r.hcl")).To(Equal(good))
	})

	DescribeTable("of an attached game", func(reset, verdict string, reached ...string) {
		r := newRig(rigOptions{lone: true, campaign: "game \"g\" {\nengine = \"parlour\"\naddress = \"here\"\n" + reset + "\n}\n"})
		r.owner().do("choose", args{"number": 1})
		Expect(r.owner().do("campaign_record", args{"path": "r.hcl"})).To(say(verdict))
		Expect(r.game.Reached()).To(Equal(reached))
	},
		Entry("is replayed after its reset", "reset {\ncall { name = \"reset\" }\n}", "passed", "Left", "reset", "Left"),
		Entry("is unverified without one", "", "UNVERIFIED", "Left"),
	)

	It("keeps any text of the game's", func() {
		r := newRig(rigOptions{lone: true})
		piece := rapid.OneOf(rapid.SampledFrom([]string{"${", "%{", "$${", "}", `"`, "'", `\`, "\n", "\t", "${var.x}", "#", "//", "<<EOT", "`", "’"}), rapid.StringMatching(`[a-zé日😀 ]{1,4}`))
		call := func(tool string, given args) host.Reply {
			return r.lone.Call(context.Background(), host.Request{Tool: tool, Args: given})
		}
		// A replay is slow, so each one carries many texts.
		for seed := range 5 {
			labels := rapid.SliceOfNDistinct(rapid.Map(rapid.SliceOfN(piece, 1, 6), func(pieces []string) string { return strings.Join(pieces, "") }), 25, 25, steps.Loosely).Example(seed)
			call("games_stop", nil)
			r.game.labels = labels
			before := len(r.game.Reached())
			for i, label := range labels {
				Expect(call("choose", args{"number": i + 1})).To(say())
				Expect(call("assert", args{"that": "view.location == " + steps.ConditionText(label)})).To(say())
			}
			Expect(call("campaign_record", args{"path": "r.hcl", "name": labels[0] + "x"})).To(say("passed"), "%q", labels)
			Expect(r.Read("play/r.hcl")).NotTo(ContainSubstring("number"))
			Expect(r.game.Reached()[before:]).To(Equal(slices.Concat(labels, labels)))
		}
	})
})

const scenarios = gameText + `
scenario "left" {
  tags = ["good"]
  window "playtest" {
    choose { label = "Left" }
  }
}
scenario "broken" {
  call { name = "play.error" }
}
`

var _ = Describe("a campaign", func() {
	It("is run on fresh games, and says what failed where", func() {
		r := newRig(rigOptions{lone: true, campaign: scenarios})
		agent := r.owner()
		agent.do("choose", args{"label": "Right"})
		Expect(agent.do("campaign_run", args{"tags": []string{"good"}})).To(say("1 passed"))
		Expect(agent.do("campaign_run", nil)).To(fail(engines.CodeAssertion, "1 failed, 1 passed", "c.hcl:10", "the lamp is undefined"))
		Expect(agent.do("campaign_run", args{"run": "nope"})).To(fail(engines.CodeBadArguments, "no scenario matches"))
		Expect(agent.do("observe", nil)).To(say("Location: Right"))
		r.Write("play/c.hcl", "scenario {")
		Expect(agent.do("campaign_run", nil)).To(fail(engines.CodeBadArguments, "mended", "c.hcl:1"))
	})

	It("joins a host, and queues for its game like anyone else", func() {
		r := newRig(rigOptions{campaign: scenarios})
		ann := r.tester("ann").hold()
		ann.do("choose", args{"label": "Right"})
		run := host.Run{Paths: []string{r.Path("play/c.hcl")}, Dir: r.Dir, Scenarios: []string{"left"}}
		Expect(r.tester("eve").Play(context.Background(), run, discard{})).Error().To(MatchError(ContainSubstring("does not allow campaign_run")))
		results := make(chan string)
		go func() {
			defer GinkgoRecover()
			results <- must(r.owner().Play(context.Background(), run, discard{}))
		}()
		Eventually(r.status).Should(ContainSubstring(`waiting: "left"`))
		Expect(r.game.Reached()).To(Equal([]string{"Right"}))
		ann.lease("release")
		Eventually(results).Should(Receive(Equal(r.Path("out/runs/1"))))
		Expect(r.ReportIn("out/runs/1").Status).To(Equal(reporters.Passed))
		Expect(r.owner().do("dump", nil).Text).To(Equal(`{"copy":1,"moves":2}`))
	})

	It("is not timed while it queues, and frees the game when its process is gone", func() {
		r := newRig(rigOptions{campaign: gameText + "scenario \"s\" {\ntimeout = \"1s\"\nobserve {}\n}\nscenario \"stuck\" {\ncall {\nname = \"play.hold\"\ntimeout = \"1h\"\n}\n}\n"})
		ann := r.tester("ann").hold()
		ann.do("observe", nil)
		ctx, die := context.WithCancel(context.Background())
		defer die()
		run := host.Run{Paths: []string{r.Path("play/c.hcl")}, Dir: r.Dir, Scenarios: []string{"s", "stuck"}}
		go func() { _, _ = r.owner().Play(ctx, run, discard{}) }()
		Eventually(r.status).Should(ContainSubstring(`waiting: "s"`))
		Consistently(r.status, "1200ms", "100ms").Should(ContainSubstring(`waiting: "s"`))
		ann.lease("release")
		Eventually(r.game.Reached).Should(ContainElement("play.hold"))
		die()
		r.tester("bob").hold()
		r.report()
		Expect(r.ReportIn("out/runs/1").Scenarios[0].Status).To(Equal(reporters.Passed))
	})

	It("lends its game to an agent, under a role and a budget", func() {
		var replies []host.Reply
		var played []steps.Call
		lend := steps.Define(steps.Spec{Name: "lend", Class: steps.Play, Drives: true}, func(ctx context.Context, env *steps.Env, _ steps.None) (steps.None, error) {
			var calls atomic.Int32
			player := runner.DriverOf(env)
			observe := func(call steps.Call, _ runner.Outcome) { played = append(played, call) }
			agent, end, err := host.Lend(player, host.Loan{Terms: player.Game.Setup.Game.Campaign.Lease("plain"), Observe: observe, Admit: func(string) *engines.Error {
				if calls.Add(1) > 4 {
					return engines.Errorf(engines.CodeLimit, "out of calls")
				}
				return nil
			}})
			if err != nil {
				return steps.None{}, err
			}
			defer end()
			for _, request := range []host.Request{{Tool: "choose", Args: args{"number": 1}}, {Tool: "call"}, {Tool: "games_start"}, {Tool: "journal"}, {Tool: "observe"}} {
				replies = append(replies, agent.Call(ctx, request))
			}
			return steps.None{}, nil
		})
		r := newRig(rigOptions{lone: true, steps: steps.Registry{lend}, campaign: gameText + "scenario \"s\" {\nlend {}\nassert { that = \"state.moves == 1\" }\n}\n"})
		Expect(r.owner().do("campaign_run", nil)).To(say("1 passed"))
		Expect(replies).To(HaveExactElements(say("Left"), fail(engines.CodeNotAllowed), fail(engines.CodeNotAllowed), say(`choose "Left"`), fail(engines.CodeLimit)))
		Expect(fmt.Sprint(played[0].Given)).To(Equal("map[label:Left]"))
		Expect(r.ReportIn("out/runs/1").Scenarios[0].Steps).To(ContainElement(HaveField("Within", []string{"plain"})))
	})
})

type discard struct{}

func (discard) Emit(reporters.Event) {}
