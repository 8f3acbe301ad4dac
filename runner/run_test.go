package runner_test

import (
	"context"
	"regexp"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/runnertest"
)

func threeOf(body string) string { return "scenario \"s\" {\nfor_each = [1, 2, 3]\n" + body + "\n}\n" }

const freeze = "call {\nname = \"freeze\"\ntimeout = \"10ms\"\n}\n"

const cleanUp = "\nteardown {\ncall { name = \"clean\" }\n}"

var _ = Describe("a run", func() {
	var r *rig
	BeforeEach(func() { r = &rig{} })

	It("gives each scenario a fresh game", func() {
		Expect(r.run(runnertest.Game + threeOf(dig+`assert { that = "state.gold == 1 && state.copy == each.value" }`)).Status).To(Equal(reporters.Passed))
	})

	It("reuses a game that asks for it, resetting it between scenarios", func() {
		report := r.run(toyWith("reuse = true\nreset {\nset {\npath = \"gold\"\nvalue = 0\n}\n}") + threeOf(dig+`assert { that = "state.gold == 1 && state.copy == 1" }`))
		Expect(report.Status).To(Equal(reporters.Passed))
		Expect(report.Scenarios[1].Steps[1].Within).To(Equal([]string{"reset"}))
	})

	DescribeTable("plays as many at once as workers and instances allow",
		func(game string, most int) {
			// No scenario ends until that many have started.
			ctx, cancel := context.WithCancel(context.Background())
			defer cancel()
			r.ctx, r.workers = ctx, 3
			waiting := 0
			r.onEvent = func(event reporters.Event) {
				if event.Type == reporters.StepStarted && event.Step.Step == "call" {
					if waiting++; waiting == most {
						cancel()
					}
				}
			}
			r.run(toyWith(game) + threeOf(`call { name = "slow" }`))
			_, _, seen := r.toy.Sessions()
			Expect(seen).To(Equal(most))
		},
		Entry("workers", "", 3),
		Entry("instances", "instances = 2", 2),
		Entry("an attached game", `address = "one"`, 1),
	)

	It("keeps evidence of a failure, and then tears down though an invariant is broken", func() {
		scenario := r.play("invariant \"poor\" { that = \"state.gold == 0\" }\n" + dig + dig + cleanUp)
		Expect(scenario.Error.Code).To(Equal("invariant-broken"))
		Expect(scenario.Evidence).To(HaveExactElements(HaveField("Kind", "image"), HaveField("Kind", "view"), HaveField("Kind", "state")))
		Expect(scenario.Steps[2].Status).To(Equal(reporters.Passed))
		Expect(r.toy.Actions()).To(Equal([]string{"DigMine", "clean"}))
	})

	It("calls a pass after a retry flaky", func() {
		r.policy.Retries = 2
		scenario := r.play("dump \"n\" { path = \"copy\" }\nassert { that = \"result.n == 2\" }")
		Expect(scenario.Status).To(Equal(reporters.Flaky))
		Expect(scenario.OtherAttempts).To(HaveLen(1))
	})

	DescribeTable("never retries a freeze",
		func(body string) {
			scenario := r.play("retries = 3\n" + body)
			Expect(scenario.Status).To(Equal(reporters.Failed))
			Expect(scenario.Error.Code).To(Equal("frozen"))
			Expect(scenario.OtherAttempts).To(BeEmpty())
		},
		Entry("that outlasts its step", freeze),
		Entry("that outlasts its scenario", "timeout = \"1s\"\ncall { name = \"freeze\" }"),
		Entry("that follows another failure", "assert { that = \"false\" }\nteardown {\n"+freeze+"}"),
	)

	It("never retries a game that did not come up in time", func() {
		r.policy.Retries = 1
		scenario := r.run(toyWith("start_timeout = \"50ms\"\nready = \"state.copy == 2\"") + "scenario \"s\" {\nobserve {}\n}").Scenarios[0]
		Expect(scenario.Status).To(Equal(reporters.Errored))
		Expect(scenario.OtherAttempts).To(BeEmpty())
	})

	It("starts nothing after a failure with fail-fast", func() {
		r.policy.FailFast = true
		Expect(statuses(r.run(runnertest.Game + threeOf(`assert { that = "each.value != 2" }`)))).To(Equal([]reporters.Status{reporters.Passed, reporters.Failed, reporters.Skipped}))
	})

	It("does not pass by doing nothing", func() {
		report := r.run(runnertest.Game + "scenario \"a\" {\nskip = \"later\"\n}\nscenario \"b\" {\nobserve { when = \"false\" }\n}")
		Expect(statuses(report)).To(HaveEach(reporters.Skipped))
		Expect(report.Status).To(Equal(reporters.Errored))
	})

	It("survives a panic in an engine", func() {
		report := r.run(runnertest.Game + threeOf(`call { name = each.value == 1 ? "panic" : "fine" }`))
		Expect(statuses(report)).To(Equal([]reporters.Status{reporters.Errored, reporters.Passed, reporters.Passed}))
	})

	It("tears down when interrupted, and does not pass", func() {
		ctx, interrupt := context.WithCancel(context.Background())
		defer interrupt()
		r.ctx, r.onEvent = ctx, func(event reporters.Event) {
			if event.Type == reporters.StepFinished && event.Step.Step == "choose" {
				interrupt()
			}
		}
		report := r.run(runnertest.Game + threeOf(dig+dig+cleanUp))
		Expect(statuses(report)).To(Equal([]reporters.Status{reporters.Errored, reporters.Skipped, reporters.Skipped}))
		Expect(r.toy.Actions()).To(Equal([]string{"DigMine", "clean"}))
	})
})

var _ = Describe("lease windows", func() {
	attached := toyWith(`address = "one"`)

	It("never overlap, and queueing is outside the scenario's timeout", func() {
		r := &rig{workers: 3}
		report := r.run(attached + "lease \"l\" { allow = [\"call\", \"wait\"] }\n" +
			threeOf("timeout = \"2s\"\nwindow \"l\" {\ncall { name = \"in ${each.key}\" }\nwait { duration = \"700ms\" }\ncall { name = \"out ${each.key}\" }\n}"))
		Expect(report.Status).To(Equal(reporters.Passed))
		actions := r.toy.Actions()
		Expect(actions).To(HaveLen(6))
		for i := 0; i < len(actions); i += 2 {
			Expect(actions[i+1]).To(Equal("out" + actions[i][2:]))
		}
	})

	It("end at max, after which nothing reaches the game", func() {
		var r rig
		scenario := r.play("window \"l\" {\nwait { duration = \"300ms\" }\n"+dig+"}", `lease "l" { max = "50ms" }`)
		Expect(scenario.Status).To(Equal(reporters.Errored))
		Expect(r.toy.Actions()).To(BeEmpty())
	})

	It("give up after wait", func() {
		r := &rig{}
		campaigns, _ := r.load(attached + "lease \"l\" { wait = \"20ms\" }\nscenario \"s\" {\nwindow \"l\" {\nobserve {}\n}\n}")
		setup, err := campaigns[0].Games[0].Setup("", nil)
		Expect(err).NotTo(HaveOccurred())
		stage := &runner.Stage{}
		holder, waiter := stage.NewGame(setup).NewPlayer("holder", nil), stage.NewGame(setup).NewPlayer("waiter", nil)
		Expect(holder.Take(context.Background(), nil)).To(Succeed())
		defer holder.Release()
		outcome, _ := waiter.PlayScenario(context.Background(), campaigns[0].Scenarios[0], false)
		Expect(outcome.Error).To(And(HaveField("Code", "lease-unavailable"), HaveField("Message", ContainSubstring("holder"))))
	})

	It("refuse at run time what could not be known before", func() {
		var r rig
		scenario := r.play("dump \"n\" { path = \"bag[0]\" }\nwindow \"l\" {\ncall { name = result.n }\n}", `lease "l" { allow = ["call:play.*"] }`)
		Expect(scenario.Error.Code).To(Equal("not-allowed"))
		Expect(r.toy.Actions()).To(BeEmpty())
	})
})

var _ = Describe("planning", func() {
	var planned []runner.Planned
	BeforeEach(func() {
		campaigns, _ := new(rig).load(runnertest.Game + `
scenario "Go!" {
  tags = ["smoke"]
  observe {}
}
scenario "go?" {
  tags = ["smoke", "slow"]
  observe {}
}
scenario "rest" {
  for_each = ["a", "b"]
  observe {}
}`)
		planned = runner.Plan(campaigns)
	})

	It("gives names that fold to one file name their own IDs", func() {
		Expect(planned[0].ID).NotTo(Equal(planned[1].ID))
		Expect(planned[2].ID).To(Equal("rest-a"))
	})

	DescribeTable("selects",
		func(selection runner.Selection, titles ...string) {
			var got []string
			for _, one := range selection.Select(planned) {
				got = append(got, one.Title())
			}
			Expect(got).To(Equal(titles))
		},
		Entry("by title", runner.Selection{Run: regexp.MustCompile(`\[b`)}, "rest [b]"),
		Entry("by tag", runner.Selection{Tags: []string{"smoke"}}, "Go!", "go?"),
		Entry("by tag and its absence", runner.Selection{Tags: []string{"smoke", "!slow"}}, "Go!"),
		Entry("by absence alone", runner.Selection{Tags: []string{"!smoke"}}, "rest [a]", "rest [b]"),
	)
})
