package explore_test

import (
	"fmt"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
)

// twins makes a tale with its bug, and without.
type twins func(p *page, bug bool)

func (write twins) both() (faulty, mended *tale) {
	return &tale{write: func(p *page) { write(p, true) }}, &tale{write: func(p *page) { write(p, false) }}
}

// town is a hub with a few rooms, each of which leads back.
func town(p *page, rooms ...string) {
	if p.at == "Start" {
		p.links(append(rooms, "Inn", "Park", "End")...)
	} else if p.at != "End" {
		p.link("Back", "Start")
	}
}

func item(p *page, bug bool) {
	town(p, "Shed", "Vault")
	switch p.at {
	case "Shed":
		p.link("Take", "Shed", p.set("key", 1))
	case "Vault":
		p.link("Open", "Vault", p.raise(bug && p.vars["key"] == 1, "boom"))
	}
}

func counter(p *page, bug bool) {
	town(p, "Mine", "Bank")
	switch p.at {
	case "Mine":
		p.link("Dig", "Mine", p.add("gold", 1))
	case "Bank":
		p.link("Pay", "Start", p.raise(bug && p.vars["gold"] >= 30, "overflow"))
	}
}

func visits(p *page, bug bool) {
	if town(p, "Chapel", "Crypt"); p.at == "Crypt" && p.visits["Chapel"] >= 6 {
		p.link("Ghost", "Start", p.raise(bug, "boo"))
	}
}

func password(p *page, bug bool) {
	town(p, "Sign", "Gate")
	switch p.at {
	case "Sign":
		p.view.Text = "The password is mellon."
	case "Gate":
		p.view.Inputs = []engines.Input{{Number: 1, Name: "word", Kind: "text", Value: p.typed}}
		p.link("Speak", "Start", p.raise(bug && p.typed == "mellon", "the door sticks"))
	}
}

func timed(p *page, bug bool) {
	if town(p, "Dock"); p.at == "Dock" {
		if p.timer = 20 * time.Second; p.waited >= p.timer {
			p.link("Board", "Start", p.raise(bug, "the ferry sinks"))
		}
	}
}

func intent(p *page, bug bool) {
	if town(p); p.at != "Start" {
		return
	}
	p.link("Build", p.at, func() { p.raise(bug && p.args["kind"] == "tower" && p.args["floors"] == 99, "too tall")() })
	p.view.Choices[len(p.view.Choices)-1].Arguments = map[string]any{"type": "object", "required": []string{"kind", "floors"}, "properties": map[string]any{
		"kind": map[string]any{"enum": []string{"hut", "tower"}}, "floors": map[string]any{"type": "integer", "minimum": 1, "maximum": 99},
	}}
}

func dying(code engines.Code) twins {
	return func(p *page, bug bool) {
		if item(p, false); p.at == "Inn" {
			p.link("Drink", "Inn", func() { p.dead = map[bool]engines.Code{true: code}[bug && p.vars["key"] == 1] })
		}
	}
}

func deadEnd(p *page, bug bool) {
	if p.at != "Pit" || !bug {
		item(p, false)
	}
	if p.at == "Park" && p.vars["key"] == 1 {
		p.links("Pit")
	}
}

// softLock has a key that the ending needs, and a well that may keep it.
func softLock(p *page, bug bool) {
	const held, lost = 1, 2
	switch key := p.vars["key"]; {
	case p.at == "Start" && key == held:
		p.links("Shed", "Well", "End")
	case p.at == "Start":
		p.links("Shed", "Well")
	case p.at == "Shed" && key == 0:
		p.link("Take", "Start", p.set("key", held))
	case p.at == "Well" && key == held:
		p.link("Drop", "Start", p.set("key", lost))
	case p.at == "Well" && key == lost && !bug:
		p.link("Fish", "Start", p.set("key", held))
	}
	if p.at != "Start" && p.at != "End" {
		p.link("Back", "Start")
	}
}

func withClock(write twins) twins {
	return func(p *page, bug bool) {
		write(p, bug)
		for i, effect := range p.effects {
			p.effects[i] = func() { effect(); p.vars["turn"]++ }
		}
	}
}

var _ = DescribeTable("a planted fault is found once, with a sound repro, and the mended game has none",
	func(write twins, found string, moves int) {
		faulty, mended := write.both()
		report := faulty.explore(endings)
		Expect(report.found()).To(ConsistOf(found))
		Expect(report.Scenarios[0].Error.Code).To(Equal("faults-found"))
		Expect(report.expectSoundRepro(faulty, mended)).To(Equal(moves))
		clean := mended.explore(endings)
		Expect(clean.found()).To(BeEmpty())
		Expect(clean.Status).To(Equal(reporters.Passed))
	},
	Entry("behind an item", twins(item), "error Vault", 5),
	Entry("behind an item, with a clock running", withClock(item), "error Vault", 5),
	Entry("behind a counter", twins(counter), "error Start", 34),
	Entry("behind visits to another place", twins(visits), "error Start", 14),
	Entry("behind a word that the game gives away", twins(password), "error Start", 3),
	Entry("behind a timer", twins(timed), "error Start", 2),
	Entry("behind a choice's arguments", twins(intent), "error Start", 1),
	Entry("a crash", dying(engines.CodeCrashed), "crash Inn", 5),
	Entry("a hang", dying(engines.CodeFrozen), "hang Inn", 5),
	Entry("a dead end", twins(deadEnd), "dead-end Pit", 5),
	Entry("a soft lock", twins(softLock), "soft-lock Start", 4),
	Entry("a soft lock, with a clock running", withClock(softLock), "soft-lock Start", 4),
)

var _ = Describe("findings", func() {
	It("only notes a dead end where no endings are declared", func() {
		faulty, _ := twins(deadEnd).both()
		report := faulty.explore("")
		Expect(report.found()).To(ConsistOf("dead-end Pit?", "dead-end End?"))
		Expect(report.Status).To(Equal(reporters.Passed))
	})

	DescribeTable("fails on a freeze that never comes again", func(onTaking int32, lacks ...string) {
		var taken atomic.Int32
		report := (&tale{lacks: lacks, write: func(p *page) {
			switch p.at {
			case "Start":
				p.link("Hall", "Hall", func() {
					if taken.Add(1) == onTaking {
						p.dead = engines.CodeFrozen
					}
				})
			case "Hall":
				p.links("End", "Attic", "Cellar")
			}
		}}).explore("")
		Expect(report.Findings).To(ContainElement(And(HaveField("Kind", "hang"), HaveField("Replay", "unconfirmed"), HaveField("Fails", true))))
		Expect(report.Status).To(Equal(reporters.Failed))
	}, Entry("in a move", int32(1)), Entry("on the way back to a state", int32(2), "save", "load"))

	It("says whether the search for a way out was complete", func() {
		closed, _ := twins(softLock).both()
		Expect(closed.explore(endings).Findings[0].Detail).To(ContainSubstring("the search was complete"))
		ticking, _ := withClock(softLock).both()
		Expect(ticking.explore(endings).Findings[0].Detail).To(ContainSubstring("the search was not complete"))
	})

	DescribeTable("does not fail a way out that is only hard to find", func(opens func(p *page) bool, found ...string) {
		report := (&tale{write: func(p *page) {
			switch {
			case p.at == "Start":
				p.links("End", "Cell")
			case p.at == "Cell" && opens(p):
				p.links("End")
			case p.at == "Cell":
				p.links("Yard")
			case p.at == "Yard":
				p.links("Cell")
			}
		}}).explore(endings)
		Expect(report.found()).To(ConsistOf(found))
	},
		Entry("after many visits", func(p *page) bool { return p.visits["Cell"] > 40 }),
		Entry("by a password that it cannot know", func(p *page) bool {
			p.view.Inputs = []engines.Input{{Number: 1, Kind: "text", Value: p.typed}}
			return p.typed == "unguessable"
		}, "soft-lock Cell?"),
	)

	It("takes a prompt for a way out that it cannot guess, and stops when its answers are used up", func() {
		report := (&tale{write: func(p *page) {
			switch p.at {
			case "Start":
				p.links("End", "Cell")
			case "Cell":
				p.link("Speak", "Cell")
				if p.visits["Cell"] > 1 {
					p.view.Dialog = &engines.Dialog{Title: `prompt, answered ""`}
				}
			}
		}}).play(endings, "explore { budget = 5000 }")
		Expect(report.found()).To(ConsistOf("soft-lock Cell?"))
		Expect(report.result()).To(And(HaveField("Complete", false), HaveField("Steps", BeNumerically("<", 5000))))
	})

	It("takes an error that shows everywhere for one cause, and plays on past it to the next", func() {
		write := func(second bool) *tale {
			return &tale{write: func(p *page) {
				next := map[string]string{"Start": "A", "A": "B", "B": "End"}[p.at]
				if next != "" {
					p.link("On", next, p.raise(true, "bad header (line $1)"), p.raise(second && next == "B", "bad body"))
				}
			}}
		}
		report := write(true).explore(endings)
		Expect(report.found()).To(ConsistOf("error A", "error B"))
		Expect(report.Findings[0].Detail).To(ContainSubstring(`It also shows at "B", "End"`))
		repro := report.read(report.Findings[1].Repro)
		Expect(write(true).run(repro).Scenarios[0].Error.Message).To(Equal("bad body"))
		Expect(write(false).run(repro).Status).To(Equal(reporters.Passed))
	})

	It("leaves out what ignore_errors excuses", func() {
		faulty, _ := twins(item).both()
		Expect(faulty.explore(endings + "\nignore_errors = [\"boom\"]").Status).To(Equal(reporters.Passed))
	})

	It("writes no repro for a fault that does not come again, but still fails", func() {
		clicks := 0
		report := (&tale{write: func(p *page) {
			town(p)
			p.link("Roll", p.at, func() { clicks++; p.raise(clicks == 3, "once")() })
		}}).explore(endings)
		Expect(report.Findings).To(ConsistOf(And(HaveField("Replay", "unconfirmed"), HaveField("Repro", ""), HaveField("Fails", true))))
	})

	It("matches a full search of random stories", func() {
		for seed := range 6 {
			links, traps := randomStory(uint64(seed))
			report := (&tale{write: func(p *page) { p.links(links[p.at]...) }}).explore(endings)
			Expect(report.found()).To(ConsistOf(traps), fmt.Sprint(links))
		}
	})
})
