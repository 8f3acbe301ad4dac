package twine

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/engines"
)

type formatCase struct {
	format, name string
	sources      []string
	// bindsInput says that the format can tie a text box to a variable.
	bindsInput bool
	// ownDialog says that it has dialogs other than the browser's.
	ownDialog bool
}

var formatCases = []formatCase{
	{"sugarcube-2", "SugarCube", []string{"sugarcube-2"}, true, true},
	{"sugarcube-1", "SugarCube", []string{"sugarcube-2", "sugarcube-1"}, true, true},
	{"harlowe-3", "Harlowe", []string{"harlowe", "harlowe-3"}, true, true},
	{"harlowe-2", "Harlowe", []string{"harlowe"}, false, false},
	{"harlowe-1", "Harlowe", []string{"harlowe"}, false, false},
	{"chapbook-2", "Chapbook", []string{"chapbook"}, true, false},
	{"chapbook-1", "Chapbook", []string{"chapbook"}, true, false},
	{"snowman-2", "Snowman", []string{"snowman"}, true, false},
	{"snowman-1", "Snowman", []string{"snowman"}, true, false},
	{"sugarcane", "Sugarcane", []string{"sugarcane"}, true, false},
}

var barLink = regexp.MustCompile(`\[\[([\w ]+)\|`)

func (c formatCase) source(extra string) string {
	GinkgoHelper()
	var source strings.Builder
	for _, name := range append([]string{"common"}, c.sources...) {
		source.Write(must(os.ReadFile(filepath.Join("testdata", name+".twee"))))
	}
	story := source.String() + "\n" + extra
	if c.format == "snowman-2" { // it labels [[a|b]] with b
		story = barLink.ReplaceAllString(story, "[[$1->")
	}
	return story
}

var _ = Describe("Story formats", func() {
	for _, c := range formatCases {
		Describe(c.format, Ordered, ContinueOnFailure, func() {
			var config *Config
			BeforeAll(func() { config = storyConfig(c.format, "") })
			starting(c, &config)

			// Loading a story costs more than playing it, so these share one session.
			Describe("in play", func() {
				var p player
				var home engines.Snapshot
				BeforeAll(func() {
					// A Chapbook story that rolls dice is always replayed.
					publish(config, c.format, c.source(":: Dice\nNo dice."))
					p = open(config)
					p.choose("Talk", "Leave") // some formats cannot enter their first passage again
					Expect(p.Trail()).To(Equal([]string{"Start", "Talk", "Start"}))
					home = p.save()
				})
				BeforeEach(func() { p.load(home) })
				AfterEach(func() {
					if p.session != nil && p.browser != nil {
						Expect(p.failures()).To(BeEmpty())
					}
				})
				playing(c, &p)
				faulting(&p)
				rewinding(&p)
			})
		})
	}
})

func starting(c formatCase, config **Config) {
	It("reports an error at boot", func() {
		publish(*config, c.format, c.source(":: Boot [script]\nnosuchthing();"))
		Expect(open(*config).failures()).To(ContainElement(HaveField("Message", ContainSubstring("nosuchthing"))))
	})

	It("rolls the same for the same seed, after a restore too", func() {
		publish(*config, c.format, c.source(""))
		p := open(*config)
		roll := func(label string) any { p.choose(label); return p.state()["roll"] }
		first := roll("Dice")
		saved := p.save()
		second := roll("Again")
		Expect(second).NotTo(Equal(first))
		roll("Again")
		p.load(saved)
		Expect(roll("Again")).To(Equal(second))
		Expect(p.Restart(p.ctx, nil)).To(Succeed())
		Expect(roll("Dice")).To(Equal(first))
		Expect(p.Restart(p.ctx, new(int64(2)))).To(Succeed())
		Expect(roll("Dice")).NotTo(Equal(first))
		Expect(p.failures()).To(BeEmpty())
	})
}

func playing(c formatCase, p *player) {
	It("shows the passage, its choices, the status and the variables", func() {
		Expect(p.Describe()).To(HaveKeyWithValue("format", c.name))
		Expect(p.view().Location).To(Equal("Start"))
		Expect(p.view().Text).To(HavePrefix("Welcome to the **mill**."))
		Expect(p.view().Text + p.view().Status).To(ContainSubstring("Purse: 5"))
		Expect(p.view().Choices).To(HaveLen(10))
		Expect(p.view().Choices[0]).To(Equal(engines.Choice{Number: 1, Label: "Vault", Target: "Vault"}))
		Expect(p.state()).To(Equal(map[string]any{"gold": 5, "bag": map[string]any{"rope": 1}}))

		p.choose("Vault")
		Expect(p.view().Text).To(HavePrefix("Gold is 6."))
		Expect(p.view().Text).NotTo(ContainSubstring("Welcome"))
		Expect(p.choice("Leave").Target).To(Equal("Start"))
		p.choose("Pocket a coin")
		Expect(p.state()).To(HaveKeyWithValue("gold", 16))

		Expect(p.Set(p.ctx, "gold", 40)).To(Succeed())
		Expect(p.Set(p.ctx, "bag.rope", 2)).To(Succeed())
		p.choose("Stay")
		Expect(p.view().Text).To(HavePrefix("Gold is 41."))
		Expect(p.state()).To(HaveKeyWithValue("bag", map[string]any{"rope": 2}))

		p.choose("Leave", "Relay")
		Expect(p.Trail()).To(Equal([]string{"Vault", "Vault", "Start", "Relay", "Hall"}))
		Expect(must(p.Capture(p.ctx))).To(HavePrefix("\x89PNG"))
	})

	It("skips timed text, and lets a timed choice be taken or missed", func() {
		p.choose("Clock")
		var waited time.Duration
		for !strings.Contains(p.view().Text, "Dawn") {
			elapsed, more, err := p.Skip(p.ctx)
			Expect(more, err).To(BeTrue())
			waited += elapsed
		}
		Expect(waited + defaultSettle).To(BeNumerically("~", 5*time.Second, 300*time.Millisecond))
		p.choose("Wake", "Leave", "Fuse", "Run")
		Expect(p.view().Location).To(Equal("Hall"))
		p.choose("Leave", "Fuse")
		p.advance(time.Second)
		Expect(p.view().Location).To(Equal("Boom"))
	})

	It("fills inputs and answers dialogs", func() {
		p.choose("Tally")
		Expect(p.Choose(p.ctx, p.choice("Ask"), map[string]any{"answer": "Ada"})).To(Succeed())
		Expect(p.view().Text).To(ContainSubstring("Named Ada"))

		p.choose("Leave", "Talk", "Knock")
		Expect(p.view().Dialog).To(HaveField("Text", ContainSubstring("Come in.")))
		if c.ownDialog {
			Expect(p.Choose(p.ctx, p.view().Choices[0], nil)).To(Succeed())
			Expect(p.view().Dialog).To(BeNil())
		}

		p.choose("Leave", "Form")
		Expect(p.view().Inputs).To(ConsistOf(HaveField("Label", "Your name:")))
		if c.name == "Chapbook" {
			Expect(p.Choose(p.ctx, p.choice("Sign"), nil)).To(beError(engines.CodeChoiceUnavailable, "required field"))
		}
		Expect(p.Fill(p.ctx, p.view().Inputs[0], "Zoë")).To(Succeed())
		Expect(p.view().Inputs[0].Value).To(Equal("Zoë"))
		p.choose("Sign")
		if c.bindsInput {
			Expect(p.view().Text).To(HavePrefix("Hello Zoë."))
		}
	})

	It("refuses what a player could not click, and stays in the game", func() {
		p.choose("Traps")
		for label, why := range map[string]string{"Ghost": "hidden", "Buried": `covered by <div id="lid">`, "Stuck": "disabled", "Away": "outside the game"} {
			Expect(p.choice(label).Unavailable).To(ContainSubstring(why))
			Expect(p.Choose(p.ctx, p.choice(label), nil)).To(beError(engines.CodeChoiceUnavailable, why))
		}
		p.choose("Bolt", "Far below")
		Expect(p.view().Location).To(Equal("Hall"))
	})
}

func rewinding(p *player) {
	It("restores with no effect lost or doubled, and reloads only if a script kept something of its own", func() {
		p.choose("Vault", "Stay", "Pocket a coin")
		saved, view, loadedAt := p.save(), p.view(), p.loadedAt()
		p.choose("Stay", "Leave", "Tally")
		p.load(saved)
		Expect(p.loadedAt()).To(Equal(loadedAt))
		Expect(p.view()).To(Equal(view))
		Expect(p.state()).To(HaveKeyWithValue("gold", 17))

		p.choose("Leave", "Tally", "Count")
		p.load(saved)
		p.choose("Stay")
		Expect(p.state()).To(HaveKeyWithValue("gold", 18))
		p.choose("Leave", "Tally", "Count")
		Expect(p.view().Text).To(ContainSubstring("Counted 1"))
	})

	It("goes back, restores in another session, and gives up on an endless loop", func() {
		p.choose("Vault", "Stay", "Pocket a coin")
		saved, view := p.save(), p.view()
		p.choose("Leave")
		Expect(p.Back(p.ctx)).To(Succeed())
		Expect(p.view()).To(Equal(view))
		Expect(p.state()).To(HaveKeyWithValue("gold", 17))

		Expect(p.Close(p.ctx)).To(Succeed())
		other := open(p.config)
		Expect(other.state()).To(HaveKeyWithValue("gold", 5), "the tab is used again, and must be clean")
		other.load(saved)
		Expect(other.view()).To(Equal(view))
		Expect(other.failures()).To(BeEmpty())

		other.choose("Leave", "Faults", "Ember")
		spin := other.choice("Spin")
		short, cancel := context.WithTimeout(other.ctx, 100*time.Millisecond)
		defer cancel()
		Expect(other.Choose(short, spin, nil)).To(MatchError(context.DeadlineExceeded))
		Eventually(func() error {
			short, cancel := context.WithTimeout(other.ctx, 100*time.Millisecond)
			defer cancel()
			return other.Ping(short)
		}).WithTimeout(time.Minute).Should(HaveOccurred())
		last, cancel := context.WithTimeout(other.ctx, 100*time.Millisecond)
		defer cancel()
		Expect(other.Settle(last)).To(MatchError(context.DeadlineExceeded))
	})
}

func faulting(p *player) {
	It("reports each kind of fault once, with its passage", func() {
		p.choose("Faults")
		saved := p.save()
		expect := func(code engines.Code, location, text string, labels ...string) {
			GinkgoHelper()
			p.choose(labels...)
			Expect(p.failures()).To(ConsistOf(beFault(code, location, text)))
			p.load(saved)
		}
		expect(engines.CodeGameError, "Macro", "nosuchthing", "Macro")
		expect(engines.CodeGameError, "Markup", "[[Go on|Hall]]", "Markup", "Read")
		expect(engines.CodeGameError, "Typo", "Go on", "Typo")
		expect(engines.CodeGameError, "Lever", "nosuchthing", "Lever", "Pull")
		expect(engines.CodeMissingAsset, "Portrait", "art/miller.png", "Portrait")
		expect(engines.CodeMissingAsset, "Mural", "art/mural.png", "Mural")

		p.choose("Dangling")
		Expect(p.faults()).To(ConsistOf(And(beFault(engines.CodeBrokenLink, "Dangling", "Nowhere"), HaveField("Note", true))))
		expect(engines.CodeBrokenLink, "Dangling", "Nowhere", "Jump")

		p.choose("Noise", "Listen")
		Expect(p.faults()).To(ConsistOf(And(beFault(engines.CodeBlockedHost, "Noise", "elsewhere.invalid"), HaveField("Note", true))))
		Expect(must(p.Logs(p.ctx, 0))).To(ContainElement(And(HaveField("Level", "warning"), HaveField("Message", "creaky"))))
		p.load(saved)

		p.choose("Ember", "Light", "Leave")
		Expect(p.failures()).To(BeEmpty())
		p.advance(time.Second)
		Expect(p.failures()).To(ConsistOf(beFault(engines.CodeGameError, "Hall", "the ember flared")))
	})
}
