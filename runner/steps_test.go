package runner_test

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
)

var _ = DescribeTable("steps that pass",
	func(body string, actions ...string) {
		var r rig
		scenario := r.play(body)
		Expect(scenario.Error).To(BeNil())
		Expect(scenario.Status).To(Equal(reporters.Passed))
		Expect(r.toy.Actions()).To(HaveExactElements(actions))
	},
	Entry("a label, whatever its case, spacing and quotes", `choose { label = "it's LATE" }`, "It’s  late"),
	Entry("equal labels told apart by target", "choose {\nlabel = \"Door\"\ntarget = \"West\"\n}", "DoorWest"),
	Entry("a guarded number", "choose {\nnumber = 3\nexpect = \"door\"\n}", "DoorEast"),
	Entry("a choice that game time brings", `choose { label = "Gate" }`, "Gate"),
	Entry("text that game time brings", "wait { text = \"quiet hall. the gate\" }\nassert { that = \"len(view.choices) == 6\" }"),
	Entry("a result in an argument and a condition", "observe \"hall\" {}\nchoose \"took\" { label = result.hall.choices[0].label }\nassert { that = \"result.took.choice.target == 'Mine'\" }", "DigMine"),
	Entry("a dump's path, and all that its summary stands for", "dump \"top\" {}\ndump \"one\" { path = \"bag[0]\" }\nassert { that = \"result.top.bag == ['lamp'] && result.one == 'lamp'\" }"),
	Entry("paged and repeated observations", "observe \"a\" { limit = 4 }\nobserve \"b\" { offset = result.a.next_offset }\nobserve \"c\" { since_last = true }\n"+
		"assert { that = \"result.a.text + result.b.text == view.text && result.c.unchanged && result.c.text == ''\" }"),
	Entry("an assert that becomes true", "dump \"then\" { path = \"now\" }\nassert { that = \"state.now > result.then + 20\" }"),
	Entry("an assert that holds", "assert {\nthat = \"state.gold == 0\"\nholds = \"30ms\"\n}"),
	Entry("a frame with something in it", dig+"capture {}", "DigMine"),
	Entry("repeat a number of times", "repeat {\ntimes = 2\n"+dig+"}", "DigMine", "DigMine"),
	Entry("repeat until, asked first", "repeat {\nuntil = \"state.gold >= 1\"\n"+dig+"}\nrepeat {\nuntil = \"state.gold >= 1\"\n"+dig+"}", "DigMine"),
	Entry("repeat until a result of its own steps", "repeat {\nuntil = \"result.g == 2\"\n"+dig+"dump \"g\" { path = \"gold\" }\n}", "DigMine", "DigMine"),
	Entry("when, also for a step that reads a skipped result", dig+"dump \"x\" { when = \"state.gold == 0\" }\nchoose {\nwhen = \"state.gold == 0\"\nlabel = result.x.y\n}", "DigMine"),
	Entry("when, for a repeat that reads a skipped result", "dump \"x\" { when = \"false\" }\nrepeat {\nwhen = \"false\"\ntimes = result.x.y\n"+dig+"}\nobserve {}"),
	Entry("an excused error", "ignore_errors = [\"^known\"]\ncall {\nname = \"error\"\nargs = { text = \"known bug\" }\n}", "error"),
)

var _ = DescribeTable("steps that fail",
	func(body, code string, line int, words ...string) {
		scenario := new(rig).play(body)
		Expect(scenario.Status).To(Equal(reporters.Failed))
		Expect(scenario.Error.Code).To(Equal(code))
		Expect(scenario.Error.Source.Line).To(Equal(line))
		for _, word := range words {
			Expect(scenario.Error.Explain()).To(ContainSubstring(word))
		}
	},
	Entry("a false assert", "assert {\nthat = \"state.gold >= 5\"\nmessage = \"too poor\"\ntimeout = \"50ms\"\n}", "assertion-failed", 3, "too poor: state.gold (0) >= 5"),
	Entry("an assert does not move the clock", "assert {\nthat = \"view.text contains 'gate'\"\ntimeout = \"50ms\"\n}", "assertion-failed", 3),
	Entry("an assert that stops holding", "dump \"then\" { path = \"now\" }\nassert {\nthat = \"state.now < result.then + 300\"\nholds = \"1m\"\n}", "assertion-failed", 4),
	Entry("a misspelt field", "assert {\nthat = \"state.glod != 5\"\ntimeout = \"50ms\"\n}", "unknown-field", 3, `Did you mean "gold"?`),
	Entry("a misspelt field in when", `observe { when = "state.glod == 5" }`, "unknown-field", 3),
	Entry("a missing choice", "choose {\nlabel = \"Dog\"\ntimeout = \"50ms\"\n}", "no-such-choice", 3, `Did you mean "Dig"?`, `"Ladder"`, "Hall"),
	Entry("an ambiguous choice", `choose { label = "door" }`, "ambiguous-choice", 3, "numbers 3, 4"),
	Entry("a choice that a player could not take", "choose {\nlabel = \"Ladder\"\ntimeout = \"50ms\"\n}", "choice-unavailable", 3, "it is disabled"),
	Entry("a number whose label changed", "choose {\nnumber = 1\nexpect = \"Door\"\n}", "expectation-failed", 3),
	Entry("text that never comes", "wait {\ntext = \"dragon\"\ntimeout = \"50ms\"\n}", "timeout", 3, "dragon"),
	Entry("a blank frame", "capture {}", "blank-frame", 3, "#000000"),
	Entry("an orbit whose camera is stuck", dig+`orbit { target = "a" }`, "stale-frame", 4, "yaws 0 and 90"),
	Entry("a result that lacks a field", "observe \"a\" {}\nchoose { label = result.a.txet }", "bad-result", 4, `Did you mean "text"?`),
	Entry("a repeat that reaches max", "repeat {\nuntil = \"state.gold > 9\"\nmax = 2\n"+dig+"}", "repeat-limit", 3, "after 2 rounds"),
	Entry("a repeat whose count is a null result", "observe \"a\" {}\nrepeat {\ntimes = result.a.dialog\n"+dig+"}", "bad-result", 4, "null"),
	Entry("a game error", "ignore_errors = [\"^known\"]\ncall {\nname = \"error\"\nargs = { text = \"not known\" }\n}", "game-error", 4, "not known"),
	Entry("an error after a blocked host", "call { name = \"block\" }\ncapture {}", "blank-frame", 4, "fonts.example", "allow_hosts"),
	Entry("a broken invariant", "invariant \"poor\" { that = \"state.gold < 2\" }\n"+dig+dig+dig, "invariant-broken", 5, `"poor"`, "state.gold (2) < 2"),
	Entry("an invariant once it applies", "invariant \"x\" {\nwhen = \"state.gold > 0\"\nthat = \"false\"\n}\nobserve {}\n"+dig, "invariant-broken", 8),
	Entry("a slow game", "call {\nname = \"slow\"\ntimeout = \"20ms\"\n}", "timeout", 3, "only slow"),
	Entry("a frozen game", "ignore_errors = [\".\"]\ncall {\nname = \"freeze\"\ntimeout = \"20ms\"\n}", "frozen", 4),
	Entry("a scenario out of time", "timeout = \"300ms\"\nrepeat {\ntimes = 100\nwait { duration = \"1h\" }\n}", "timeout", 6, "scenario timed out"),
	Entry("a failing teardown", "observe {}\nteardown {\ncapture {}\n}", "blank-frame", 5),
)

var _ = It("shows only a summary of a dump with no arguments", func() {
	Expect(string(new(rig).play(`dump "top" {}`).Steps[1].Result)).To(ContainSubstring(`"bag":"[… 1 items]"`))
})

var _ = Describe("a flow", func() {
	It("gets its arguments in attributes and conditions, also from a result", func() {
		var r rig
		scenario := r.play("observe \"hall\" {}\nuse \"take\" { args = { label = result.hall.choices[0].label, gold = 1 } }",
			"flow \"take\" {\nchoose { label = args.label }\nassert { that = \"state.gold == args.gold\" }\n}")
		Expect(scenario.Status).To(Equal(reporters.Passed))
		Expect(scenario.Steps[2].Within).To(Equal([]string{`use "take"`}))
		Expect(scenario.Steps[2].Changes).To(ContainElement(reporters.Change{Path: "gold", Before: []byte("0"), After: []byte("1")}))
	})

	It("plays every step of one that is too long to be kept", func() {
		var r rig
		scenario := r.play("use \"long\" {}\nuse \"long\" {}\nassert { that = \"state.gold == 80\" }", "flow \"long\" {\n"+strings.Repeat(dig, 40)+"}")
		Expect(scenario.Status).To(Equal(reporters.Passed))
		Expect(scenario.Steps).To(HaveLen(82))
	})

	It("is skipped by its when, though its arguments read a skipped result", func() {
		scenario := new(rig).play("observe \"x\" { when = \"false\" }\nuse \"take\" {\nwhen = \"false\"\nargs = { label = result.x.text }\n}\nobserve {}",
			"flow \"take\" {\nchoose { label = args.label }\n}")
		Expect(scenario.Status).To(Equal(reporters.Passed))
	})
})

var _ = Describe("a binding", func() {
	const walk = `bind "navTo" {
  call "walked" {
    name = "walk"
    args = { to = args.target }
  }
  result = { arrived = result.walked.args.to == "Well", position = { x = 1, y = 2, z = 3 } }
}`
	window := func(target string) string {
		return "lease \"l\" {}\nscenario \"s\" {\nwindow \"l\" {\nnavTo { target = \"" + target + "\" }\n}\n}"
	}

	It("gives a game a step, of that step's class", func() {
		var r rig
		scenario := r.run(toyWith(walk) + window("Well")).Scenarios[0]
		Expect(scenario.Status).To(Equal(reporters.Passed))
		Expect(scenario.Steps).To(HaveLen(2))
		Expect(r.toy.Actions()).To(Equal([]string{"walk"}))
	})

	It("is judged as the step would be", func() {
		Expect(new(rig).run(toyWith(walk) + window("Moon")).Scenarios[0].Error.Message).To(Equal(`did not reach "Moon": stopped at (1.00, 2.00, 3.00)`))
	})

	It("refuses a screenshot that the game left a moment before the step", func() {
		shot, earlier := filepath.Join(GinkgoT().TempDir(), "shot.png"), time.Now().Add(-200*time.Millisecond).Truncate(time.Millisecond).Add(time.Microsecond)
		Expect(os.WriteFile(shot, nil, 0o644)).To(Succeed())
		Expect(os.Chtimes(shot, earlier, earlier)).To(Succeed())
		text := toyWith("bind \"capture\" {\nresult = { path = "+hcl.Quote(shot)+" }\n}") + "scenario \"s\" {\ncapture {}\n}"
		Expect(new(rig).run(text).Scenarios[0].Error.Code).To(Equal("stale-frame"))
	})

	It("cannot need itself", func() {
		text := toyWith("bind \"dump\" {\nassert { that = \"state.gold == 0\" }\nresult = {}\n}") + "scenario \"s\" {\ndump {}\n}"
		Expect(new(rig).run(text).Scenarios[0].Error.Message).To(Equal(`bind "dump" needs itself`))
	})
})
