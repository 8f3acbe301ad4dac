package explore_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner/explore"
)

const takeKey = "choose { label = \"Shed\" }\nchoose { label = \"Take\" }\n"

var _ = Describe("the explore step", func() {
	var faulty, mended *tale
	BeforeEach(func() { faulty, mended = twins(item).both() })

	It("gives the same result for the same seed and steps on any number of workers", func() {
		_, endless := withClock(counter).both()
		result := func(workers int, seed string) explore.Result {
			endless.workers = workers
			seen := endless.play(endings, "explore {\nbudget = \"300 steps\"\nseed = "+seed+"\n}").result()
			seen.SearchMS = 0
			return seen
		}
		first := result(1, "7")
		Expect(first).To(And(HaveField("Steps", 300), HaveField("Complete", false)))
		Expect(result(5, "7")).To(Equal(first))
		Expect([]explore.Result{result(1, "8"), result(1, "9"), result(1, "10")}).To(ContainElement(Not(Equal(first))))
	})

	It("stops at a time budget, or sooner when nothing is left", func() {
		_, endless := withClock(counter).both()
		Expect(endless.play(endings, `explore { budget = "100ms" }`).result().Complete).To(BeFalse())
		Expect(mended.play(endings, `explore { budget = "1h" }`).result()).To(And(HaveField("Complete", true), HaveField("States", 12)))
	})

	DescribeTable("starts where the scenario is, leaves the game there, and writes the whole way", func(lacks []string, attached bool) {
		for _, game := range []*tale{faulty, mended} {
			if game.lacks = lacks; attached {
				game.attached = newPage()
			}
		}
		scenario := takeKey + "explore { budget = 400 }\nassert { that = \"view.location == 'Shed' && state.key == 1\" }"
		Expect(mended.play(endings, scenario).Status).To(Equal(reporters.Passed))
		Expect(faulty.play(endings, scenario).expectSoundRepro(faulty, mended)).To(Equal(5))
	},
		Entry("by save and load", nil, false),
		Entry("by restart and replay", []string{"save", "load"}, false),
		Entry("by starting new games", []string{"save", "load", "restart"}, false),
		Entry("on a game that is attached", []string{"save", "load"}, true),
	)

	DescribeTable("marks a repro unverified on an attached game that cannot start again", func(lacks ...string) {
		corridor := &tale{lacks: lacks, attached: newPage(), write: func(p *page) {
			p.link("On", "Start", p.add("key", 1), p.raise(p.vars["key"] == 3, "boom"))
		}}
		report := corridor.play("", "choose { label = \"On\" }\nexplore { budget = 50 }")
		Expect(report.Findings).To(ConsistOf(And(HaveField("Replay", "unverified"), HaveField("Fails", true))))
	},
		Entry("with saves", "restart"),
		Entry("with no way back at all", "restart", "save", "load"),
	)

	It("checks the scenario's invariants, and copies them into the repro", func() {
		report := mended.play("", "invariant \"no key\" { that = \"state.key == 0\" }\nexplore { budget = 200 }")
		Expect(report.found()).To(ContainElement("invariant Shed"))
		Expect(mended.run(report.read(report.Findings[0].Repro)).Scenarios[0].Error.Code).To(Equal("invariant-broken"))
	})

	It("types the campaign's values, and keeps a sensitive one out of the repro", func() {
		gate := &tale{write: func(p *page) {
			p.view.Inputs = []engines.Input{{Number: 1, Name: "word", Kind: "password", Value: p.typed}}
			p.link("Speak", "Start", p.raise(p.typed == "hunter22", "the door sticks"))
		}}
		report := gate.run("variable \"word\" {\nsensitive = true\ndefault = \"hunter22\"\n}\ngame \"g\" { engine = \"tale\" }\nscenario \"s\" {\nexplore { values = [var.word] }\n}")
		Expect(report.found()).To(ConsistOf("error Start"))
		Expect(report.read(report.Findings[0].Repro)).To(ContainSubstring("value = var.word"))
		Expect(report.read("report.json")).NotTo(ContainSubstring("hunter22"))
	})

	It("enters a value on a keypad", func() {
		keypad := &tale{write: func(p *page) {
			for _, digit := range "0123456789" {
				p.link(string(digit), "Start", func() { p.visits["code"] = p.visits["code"]%1000*10 + int(digit-'0') })
			}
			p.link("OK", "Start", p.raise(p.visits["code"] == 9376, "the safe jams"))
			p.view.Choices[10].Target = ""
		}}
		report := keypad.play("", "explore {\nbudget = 100\nvalues = [9376]\n}")
		Expect(report.Findings).To(ConsistOf(HaveField("Detail", HaveSuffix(`choose "7" › choose "6" › choose "OK"`))))
	})

	It("plays the way to what it is to reach, and fails if there is none", func() {
		Expect(faulty.play("", "explore { reach = \"state.key == 1\" }\nassert { that = \"state.key == 1\" }").Status).To(Equal(reporters.Passed))
		Expect(faulty.play("", `explore { reach = "state.key == 2" }`).Scenarios[0].Error.Code).To(Equal("not-reached"))
	})

	It("fails on endings that are misspelt, and on a game that offers nothing", func() {
		Expect(mended.explore(`endings = "state.kee == 1"`).Status).To(Equal(reporters.Failed))
		Expect((&tale{write: func(*page) {}}).explore("").Scenarios[0].Error.Code).To(Equal("nothing-to-explore"))
	})

	Context("with a list of places", func() {
		BeforeEach(func() {
			mended.places = []engines.Place{
				{Name: "Start", Links: []string{"Shed", "Attic"}}, {Name: "Shed"}, {Name: "Attic", Links: []string{"Roof"}}, {Name: "Roof"},
				{Name: "Draft"}, {Name: "Header", Unshown: "header"},
			}
		})

		It("says why each place was missed", func() {
			coverage := mended.explore(endings).Coverage["g"]
			Expect(coverage).To(And(HaveField("Visited", 2), HaveField("Total", 5)))
			Expect(coverage.Places[2:5]).To(HaveExactElements(
				HaveField("Reason", ContainSubstring(`its link in "Start" never appeared`)),
				HaveField("Reason", `it lies beyond "Attic"`),
				HaveField("Reason", "no link names it"),
			))
		})

		inRole := func(role string) played {
			return mended.run("game \"g\" { engine = \"tale\" }\nlease \"r\" {\n" + role + "\n}\nscenario \"s\" {\nwindow \"r\" {\nexplore {}\n}\n}")
		}

		It("names them only to a role with spoilers", func() {
			Expect(inRole("spoilers = true").result().Unvisited).To(ConsistOf("Attic", "Roof", "Draft"))
			Expect(inRole("").result().Unvisited).To(BeEmpty())
		})

		It("does only what the role allows", func() {
			Expect(inRole(`allow = ["explore", "choose"]`).result().Complete).To(BeTrue())
			Expect(inRole(`allow = ["explore"]`).Scenarios[0].Error.Code).To(Equal("not-allowed"))
		})
	})
})

var _ = DescribeTable("a budget", func(text string, want explore.Budget) {
	var got explore.Budget
	Expect(got.UnmarshalText([]byte(text)) == nil).To(Equal(want != explore.Budget{}))
	Expect(got).To(Equal(want))
},
	Entry(nil, "2m", explore.Budget{Time: 2 * time.Minute}),
	Entry(nil, "500", explore.Budget{Steps: 500}),
	Entry(nil, explore.Budget{Steps: 12000}.String(), explore.Budget{Steps: 12000}),
	Entry(nil, "0", explore.Budget{}),
	Entry(nil, "-1s", explore.Budget{}),
	Entry(nil, "5 stepladders", explore.Budget{}),
)
