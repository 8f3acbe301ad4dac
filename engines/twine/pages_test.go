package twine

import (
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/engines"
)

func byText(text string) engines.Click { return engines.Click{Locator: engines.Locator{Text: text}} }

var _ = Describe("A plain page", func() {
	It("is read as Markdown, without what is hidden", func() {
		p := open(pageConfig(`<h2>The  <i>Mill</i></h2><p>Flour is <strong>dear </strong>now.<br>Très cher.</p>
			<ol><li>Sift<li>Bake</ol><blockquote>Mind the wheel.</blockquote><img alt="A wheel" width=9 height=9>
			<p hidden>secret</p><p style="opacity:0">secret</p><p style="visibility:hidden">secret</p><details><summary>More</summary>secret</details>
			<span id=own style="cursor:pointer">Wave</span>`))
		Expect(p.view().Text).To(Equal("## The *Mill*\n\nFlour is **dear** now.\nTrès cher.\n\n1. Sift\n2. Bake\n\n> Mind the wheel.\n\n![A wheel]\n\nMore\n\nWave"))
		Expect(p.view().Choices).To(HaveExactElements(HaveField("Label", "More"), HaveField("Label", "Wave")))
	})

	It("is followed from page to page, with one clock and one run of dice", func() {
		roll := `<script>document.write(Math.random())</script>`
		p := open(configFor(folder(map[string]string{
			"index.html":    roll + ` <a href="deep/été.html" target="_blank">On</a> <a href="gone.html">Gone</a> <button onclick="history.back()">Too far</button>`,
			"deep/été.html": roll + ` <button onclick="history.back()">Return</button>`,
		})))
		first, saved := strings.Fields(p.view().Text)[0], p.save()
		p.choose("On")
		Expect(p.view().Location).To(Equal("deep/été.html"))
		Expect(p.view().Text).NotTo(HavePrefix(first))
		p.choose("Return")
		Expect(p.Trail()).To(Equal([]string{"index.html", "deep/été.html", "index.html"}))
		p.choose("Too far")
		Expect(p.view().Location).To(Equal("index.html"))
		p.load(saved)
		Expect(p.view().Text).To(HavePrefix(first))
		p.choose("Gone")
		Expect(p.failures()).To(ConsistOf(beFault(engines.CodeBrokenLink, "index.html", "gone.html")))
	})

	It("types out a typewriter, but lets no choice run out", func() {
		typing := `<p id=out></p><script>let n = 0; const t = setInterval(() => { out.append("x"); if (++n == 200) clearInterval(t) }, 50)</script>`
		Expect(open(pageConfig(typing)).view().Text).To(HaveLen(200))
		Expect(open(pageConfig(typing + `<button>Stop</button>`)).view().Text).To(HavePrefix(strings.Repeat("x", 18) + "\n"))
	})

	It("keeps game time still while it is only looked at", func() {
		p := open(pageConfig(`<style>@keyframes go { to { opacity: 0 } }</style><p id=out></p>
			<button style="animation: go 1ms 3s forwards" onanimationend="out.append(' gone')">Quick</button>
			<script>const began = Date.now(); while (Date.now() < began + 5); setTimeout(() => out.append(new Date().getFullYear()), 2000)</script>`))
		Consistently(func() string { return p.view().Text }, 2*freshFor).Should(Equal("Quick"))
		p.advance(1200 * time.Millisecond)
		Expect(p.view().Text).To(Equal("2025\n\nQuick"))
		_, more, err := p.Skip(p.ctx)
		Expect(more, err).To(BeTrue())
		Expect(p.choice("Quick").Unavailable).To(Equal("it is hidden"))
		_, more, _ = p.Skip(p.ctx)
		Expect(more).To(BeFalse())
	})

	It("ends an animation before a later timer fires", func() {
		p := open(pageConfig(`<style>@keyframes go { to { color: red } }</style><p id=out></p>
			<script>out.addEventListener("animationend", () => out.append("ended"))</script>
			<button onclick="out.style.animation = 'go 300ms'; setTimeout(() => out.append(' rang'), 700)">Go</button>`))
		Expect(p.Choose(p.ctx, p.choice("Go"), nil)).To(Succeed())
		Expect(p.view().Text).To(HavePrefix("ended rang"))
	})

	It("keeps its own time when asked to", func() {
		config := pageConfig(`<button onclick="setTimeout(() => this.replaceWith('Rung'), 1500)">Ring</button>`)
		config.RealTime = true
		p := open(config)
		p.choose("Ring")
		_, _, err := p.Skip(p.ctx)
		Expect(err).To(MatchError(engines.ErrRealTime))
		Eventually(func() string { return p.view().Text }, time.Minute).Should(Equal("Rung"))
	})

	It("takes the listed answers to prompts in order, and notes one too many", func() {
		config := pageConfig(`<script>document.write([prompt("Name?"), confirm("Sure?"), confirm("Really?"), prompt("Age?", "9")])</script>`)
		config.Answers = []string{"Wren", "Cancel"}
		p := open(config)
		Expect(p.view().Text).To(Equal("Wren,false,true,9"))
		Expect(p.faults()).To(ConsistOf(And(HaveField("Note", true), HaveField("Message", ContainSubstring("Age?")))))
	})

	It("fails on a console error, a rejected promise and an error in a frame", func() {
		p := open(pageConfig(`<script>console.error("no", {flour: 0}); Promise.reject(new Error("unkept"))</script>
			<iframe srcdoc="<script>setTimeout(() => { throw new Error('framed') }, 5000)</script>"></iframe>`))
		Expect(p.failures()).To(ConsistOf(HaveField("Message", `no {"flour":0}`), HaveField("Message", "Error: unkept")))
		p.advance(5 * time.Second)
		Expect(p.failures()).To(ConsistOf(HaveField("Message", "Error: framed")))
	})

	It("finds and clicks by text or selector, in frames too", func() {
		p := open(pageConfig(`<button onclick="out.append('A')">Save</button><button onclick="out.append('B')">Save game</button>
			<button>Twin</button><button>Twin</button><p id=out>:</p><iframe srcdoc="<button onclick=&quot;parent.out.append('C')&quot;>Inner</button>"></iframe>`))
		inner := must(p.Find(p.ctx, engines.Locator{Text: "INNER"}))
		Expect(inner).To(ConsistOf(HaveField("Kind", "button")))
		for _, click := range []engines.Click{
			byText("save"), byText("game"), {Locator: engines.Locator{Selector: inner[0].Selector}}, {X: new(float64(inner[0].X)), Y: new(float64(inner[0].Y))},
		} {
			Expect(p.Click(p.ctx, click)).To(Succeed())
		}
		Expect(p.view().Text).To(ContainSubstring(":ABCC"))
		Expect(p.Click(p.ctx, byText("Twin"))).To(beError(engines.CodeAmbiguousChoice, "2 things"))
		Expect(p.Click(p.ctx, byText("Load"))).To(beError(engines.CodeNoSuchTarget, "Load"))
		Expect(p.Click(p.ctx, engines.Click{Locator: engines.Locator{Selector: "[["}})).To(beError(engines.CodeBadArguments, "not a CSS selector"))
		Expect(p.Click(p.ctx, engines.Click{X: new(5000.0), Y: new(1.0)})).To(beError(engines.CodeBadArguments, "outside"))
	})

	It("presses real keys, and holds them in game time", func() {
		p := open(pageConfig(`<input autofocus><p id=out></p><script>let down; document.querySelector("input").focus()
			onkeydown = (e) => { down = Date.now() }
			onkeyup = (e) => out.append(" " + (e.ctrlKey ? "^" : "") + e.code + "/" + (Date.now() - down))</script>`))
		for _, key := range []engines.Keystroke{{Key: "A"}, {Key: "space"}, {Key: "é"}, {Key: "Control+b"}, {Key: "Up", Duration: engines.Duration(5 * time.Second)}} {
			Expect(p.Press(p.ctx, key)).To(Succeed())
		}
		Expect(p.view().Text).To(Equal("KeyA/16 Space/16 /16 ^KeyB/16 ArrowUp/5000"))
		Expect(p.view().Inputs[0].Value).To(Equal("A é"))
		Expect(p.Press(p.ctx, engines.Keystroke{Key: "Entre"})).To(And(beError(engines.CodeBadArguments, "Entre"), HaveField("Hint", ContainSubstring(`"enter"`))))
	})

	It("refuses to fill what a player could not", func() {
		p := open(pageConfig(`<input readonly><input maxlength=2><input type=number>`))
		for i, why := range []string{"read-only", "only 2 characters", "not a number"} {
			Expect(p.Fill(p.ctx, p.view().Inputs[i], "abc")).To(beError(engines.CodeChoiceUnavailable, why))
		}
	})

	It("reports only the variables that changed, whatever they hold", func() {
		p := open(pageConfig(`<button onclick="game.list.push(new Set([2])); delete game.spent">Go</button><script>
			const game = {list: [1], spent: true, fixed: new Map([["a", NaN]]), loop: {}}; game.loop.self = game.loop
			window.brewrun = {dump: () => game}</script>`))
		before := p.state()
		p.choose("Go")
		Expect(p.state()).To(Equal(map[string]any{"list": []any{1, []any{2}}, "fixed": map[string]any{"a": "NaN"}, "loop": map[string]any{"self": "[circular]"}}))
		Expect(fmt.Sprintf("%p", p.state()["fixed"])).To(Equal(fmt.Sprintf("%p", before["fixed"])))
		Expect(before).To(HaveKeyWithValue("list", []any{1}))
		_, err := p.NavTo(p.ctx, engines.Destination{Target: "Well"})
		Expect(err).To(beError(engines.CodeUnsupported, "window.brewrun.navTo"))
	})

	It("fails a restore that it cannot make faithful", func() {
		p := open(pageConfig(`<script>document.write(performance.timeOrigin)</script>`))
		Expect(p.Load(p.ctx, p.save())).To(beError(codeUnfaithful, "view"))
	})
})

var _ = Describe("A long story", func() {
	It("goes back from a checkpoint, without starting again", func() {
		p := open(storyConfig("harlowe-3", ":: Start\n(set: $n to it + 1)Lap $n [[Start]]"))
		loadedAt := p.loadedAt()
		for range entriesPerCheckpoint + 5 {
			p.choose("Start")
		}
		Expect(p.Back(p.ctx)).To(Succeed())
		Expect(p.Back(p.ctx)).To(Succeed())
		Expect(p.state()).To(HaveKeyWithValue("n", entriesPerCheckpoint+4))
		Expect(p.loadedAt()).To(Equal(loadedAt))
	})

	It("saves no more at each turn as it goes on, yet remembers every visit after a reload", func() {
		p := open(storyConfig("sugarcube-2", `:: Start
<<= visited()>> <<= Object.values(sessionStorage).join("").length>>
<<link "Run">><<run for (let i = 0; i < 150; i++) State.create("Start")>><<goto "Start">><</link>> <<link "Reload">><<run location.reload()>><</link>>`+
			"\n:: Code [script]\nConfig.history.maxStates = 2"))
		p.choose("Run")
		stored := strings.Fields(p.view().Text)[1]
		p.choose("Run")
		Expect(p.view().Text).To(HavePrefix("303 " + stored))
		p.choose("Reload")
		Expect(p.view().Text).To(HavePrefix("303 "))
	})

	DescribeTable("is replayed if its script counts where a save cannot see", func(script string) {
		p := open(storyConfig("sugarcube-2", ":: Code [script]\n"+script+"\n:: Start\n[[Bell]]\n:: Bell\nRing <<= setup.ring()>>"))
		saved := p.save()
		p.choose("Bell")
		p.load(saved)
		p.choose("Bell")
		Expect(p.view().Text).To(Equal("Ring 1"))
	},
		Entry("in a variable of its own", "let rings = 0;\nsetup.ring = () => ++rings;"),
		Entry("in a cookie", `setup.ring = () => (document.cookie = (document.cookie || "n=") + "i").length - 2;`),
	)
})
