package host_test

import (
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/engines/sidecar/host"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

const (
	tugSpec    = `{"seed":1,"controllers":{"north":{"puller":"agent"},"south":{"puller":"bot"}},"botLevel":{"south":"easy"}}`
	north      = `{"role":"puller","team":"north"}`
	south      = `{"role":"puller","team":"south"}`
	mandate    = `{"autonomy":"autonomous","directive":{},"whenAbsent":"policy"}`
	fourTeams  = `{"t":"enum","values":["north","south","east","west"]}`
	twoAllied  = `{"alliances":{"ns":["north","south"],"e":["east"],"w":["west"]}}`
	northSeat  = `"s1","north","puller"`
	pausable   = `{"intents":{"perSecond":1,"burst":1},"pausable":{},"chat":{}}`
	onlyHumans = `{"controllers":{"north":{"puller":"human"},"south":{"puller":"none"}}}`
)

func ready(hooks ...string) *fake { return connect(host.Options{}).greet(hooks...) }

var _ = Describe("a match that the engine runs", func() {
	It("H7: is set up with the calls of the upstream transcript", func() {
		f := ready()
		Expect(f.operate("createMatch", tugSpec)).To(MatchJSON(`{"session":"s1","tick":0}`))
		Expect(f.traffic()).To(Equal([]string{
			`create s1 [{"seed":1,"teams":["north","south"]}]`,
			`createBot b1 [` + north + `,"easy",null]`, `setSeatInfo s1 [` + north + `,{"controller":"agent","mandate":` + mandate + `}]`, `init b1 [null]`,
			`createBot b2 [` + south + `,"easy",null]`, `setSeatInfo s1 [` + south + `,{"controller":"bot","mandate":` + mandate + `}]`, `init b2 [null]`,
		}))
	})

	It("H7: is not created from a bad request", func() {
		f := ready()
		for _, spec := range []string{`{"Seed":1}`, `{"teams":["up"]}`, `{"teams":[]}`, `{"seed":-1}`, `{"options":{}}`, `{"controllers":{"north":{"cook":"bot"}}}`, `{"alliances":{"a":["north"]}}`, `7`} {
			Expect(f.operate("createMatch", spec)).To(Equal("!invalid"), spec)
		}
		Expect(f.operate("createMatch", `{"controllers":{"north":{"puller":"policy"}}}`)).To(Equal("!mode_unavailable"))
		Expect(f.traffic()).To(BeEmpty())
	})

	It("gives bots their level, match data, sections and period", func() {
		f := connect(host.Options{}).declare("matchData", `{"t":"obj","fields":{"map":{"t":"bool"}}}`).declare("opponents", `{"t":"enum","values":["easy","fair","hard"]}`).
			declare("observationScope", `{"sections":{"t":"enum","values":["near","far"]},"defaults":{"puller":[]}}`).
			declare("control", `{"intents":{"perSecond":1,"burst":1},"policy":{"hz":5}}`).greet("matchData")
		f.answer("matchData", `{"map":true}`)
		f.operate("createMatch", `{"teams":["south"]}`)
		f.advance(3)
		traffic := f.traffic()
		Expect(traffic).To(ContainElements(`createBot b1 [`+south+`,"fair",null]`, `init b1 [{"map":true}]`, `observe s1 [`+south+`,0,["near","far"]]`))
		Expect(names(traffic)).To(HaveSuffix("init observe think apply step outcome step outcome observe think apply step outcome"))
		f.answer("matchData", `{}`)
		Expect(f.operate("createMatch", "")).To(Equal("!internal"))
	})

	It("H10: refuses what cannot be done", func() {
		f := ready()
		Expect(f.advance(0)).To(Equal("!unknown_session"))
		f.playing("")
		for _, n := range []any{0, 1.5, 10001, "1"} {
			Expect(f.advance(n)).To(Equal("!invalid"))
		}
		Expect(f.operate("reserve", `"s1"`)).To(Equal("!unknown_method"))
		f.operate("end", `"s1","draw"`)
		Expect(f.advance(1)).To(Equal("!over"))
	})

	It("H8, H11: ticks in order, calls no undeclared hook, and stops at the end", func() {
		f := ready().playing(tugSpec)
		Expect(f.advance(3)).To(MatchJSON(`{"tick":3}`))
		traffic := f.traffic()
		Expect(names(traffic) + " ").To(Equal(strings.Repeat("observe observe think think apply apply step outcome outcome ", 3)))
		Expect(traffic[4:6]).To(HaveExactElements(HaveSuffix(`{"source":"fallback"}]`), HaveSuffix(`{"source":"bot"}]`)))
		Expect(traffic[18]).To(Equal(`observe s1 [` + north + `,1,[]]`))
		f.answer("outcome", `"draw"`)
		Expect(f.advance(3)).To(MatchJSON(`{"tick":4}`))
		Expect(names(f.traffic())).To(HaveSuffix("step outcome outcome observe observe push-seats push-ended"))
	})

	DescribeTable("H12: fails a tick with", func(call, answer string) {
		f := ready().playing("")
		f.answer(call, answer)
		Expect(f.advance(1)).To(Equal("!bad_result"))
	},
		Entry("a tick that does not grow", "step", `{"tick":0}`),
		Entry("an unknown outcome", "outcome", `"victory"`),
		Entry("a think that is no array", "think", `{}`),
	)

	It("H13: keeps invalid intents from apply, and invalid observations from think", func(ctx SpecContext) {
		f := connect(host.Options{}).declare("roles", `{"t":"enum","values":["puller","coach"]}`).declare("roleDocs", `{"puller":"x","coach":"y"}`).greet().
			playing(`{"teams":["north"],"controllers":{"north":{"puller":"none"}}}`)
		f.answer("think", `[{"kind":"pull","strength":1},{"kind":"pull","strength":9},7]`)
		f.advance(1)
		f.answer("observe", `{"tick":0,"rope":11}`)
		f.advance(1)
		Expect(names(f.traffic())).To(Equal("observe think step outcome observe step outcome"))
		Expect(f.faults(ctx)).To(HaveExactElements(
			HaveField("Message", ContainSubstring("not for the role coach")), HaveField("Message", ContainSubstring("pull.strength is 9")),
			HaveField("Message", ContainSubstring("7 is no intent")), HaveField("Message", ContainSubstring("observe.rope is 11")),
		))
	})

	It("H14: keeps a team's first outcome while the others play on, and pushes ended once", func() {
		f := connect(host.Options{}).declare("teams", fourTeams).greet().playing("")
		f.answer("outcome west", `"loss"`)
		f.advance(1)
		Expect(names(f.traffic())).NotTo(ContainSubstring("ended"))
		f.answer("outcome west", `"win"`)
		f.answer("outcome north", `"win"`)
		f.answer("outcome", `"draw"`)
		f.advance(1)
		traffic := f.traffic()
		Expect(traffic[:len(traffic)-1]).NotTo(ContainElement(MatchRegexp("west|ended")))
		Expect(traffic[len(traffic)-1]).To(Equal(`push-ended {"outcomes":{"east":"draw","north":"win","south":"draw","west":"loss"},"ranks":{"east":2,"north":1,"south":2,"west":4}}`))
		f.operate("end", `"s1","draw"`)
		Expect(f.traffic()).To(BeEmpty())
	})

	It("H14: ranks alliances by the game's hook", func() {
		f := connect(host.Options{}).declare("teams", fourTeams).greet("rank").playing(twoAllied)
		f.answer("outcome", `"draw"`)
		f.answer("rank", "2")
		f.answer("rank east", "9")
		f.answer("rank west", "5")
		f.advance(1)
		Expect(f.traffic()).To(ContainElement(HaveSuffix(`"ranks":{"east":3,"north":1,"south":1,"west":2}}`)))
	})

	It("H15: mints a new token each time, concealed first", func() {
		concealed := make(chan string, 2)
		f := connect(host.Options{Conceal: func(token string) { concealed <- token }}).greet().playing(tugSpec)
		first, second := f.operate("mintSeatToken", northSeat), f.operate("mintSeatToken", northSeat)
		Expect(first).To(And(MatchRegexp(`^{"token":"[A-Za-z0-9][\w-]{31}"}$`), Not(Equal(second)), ContainSubstring(<-concealed)))
		Expect(names(f.traffic())).To(Equal("push-seats"))
		Expect(f.operate("mintSeatToken", `"s1","north","cook"`)).To(Equal("!invalid"))
	})

	It("H16: lists seats, and changes their controllers and mandates", func() {
		f := connect(host.Options{}).declare("control", pausable).greet().playing(tugSpec)
		Expect(f.operate("seats", `"s1"`)).To(HavePrefix(`[{"agentActive":false,"controller":"agent","mandate":` + mandate + `,"role":"puller","scopes":["act","say"],"team":"north"},`))
		Expect(f.operate("cards", `"s1"`)).To(MatchJSON(`[{"seat":` + north + `,"kind":"agent","aiPlayer":true,"mode":"bot","harness":{"label":"brewrun","verified":false}}]`))
		Expect(f.operate("readiness", `"s1"`)).To(MatchRegexp(`"mode":"none","pending":false.*"absent".*"ready"`))

		Expect(f.operate("setMandate", northSeat+`,{"autonomy":"autonomous"}`)).To(Equal("!invalid"))
		Expect(f.operate("setMandate", northSeat+","+strings.Replace(mandate, "policy", "pause", 1))).To(Equal("null"))
		Expect(f.advance(1)).To(Equal("!paused"))
		Expect(names(f.traffic())).To(Equal("setSeatInfo"))

		for range 2 {
			Expect(f.operate("setController", northSeat+`,"human"`)).To(Equal("null"))
		}
		Expect(names(f.traffic())).To(Equal("dispose setSeatInfo push-seats setSeatInfo"))
		Expect(f.operate("setController", northSeat+`,"policy"`)).To(Equal("!mode_unavailable"))
		Expect(f.operate("cards", `"s1"`)).To(Equal("[]"))
		Expect(f.operate("dispose", `"s1"`)).To(Equal("null"))
		Expect(f.traffic()).To(Equal([]string{"dispose s1 []", "dispose b2 []"}))
		Expect(f.operate("seats", `"s1"`)).To(Equal("!unknown_session"))
	})

	It("H16: forfeits once, and only with the hook", func() {
		Expect(ready().playing("").operate("forfeit", `"s1","north"`)).To(Equal("!invalid"))
		f := ready("forfeit").playing(onlyHumans)
		for range 2 {
			Expect(f.operate("forfeit", `"s1","north"`)).To(Equal("null"))
		}
		Expect(names(f.traffic())).To(Equal("forfeit outcome outcome"))
	})

	DescribeTable("H16: ends as declared", func(declared, outcomes string) {
		f := connect(host.Options{}).declare("teams", fourTeams).greet("end").playing(twoAllied)
		f.answer("outcome west", `"loss"`)
		f.advance(1)
		Expect(f.operate("end", `"s1",`+declared)).To(Equal(outcomes))
		told := slices.ContainsFunc(f.traffic(), func(line string) bool { return strings.HasPrefix(line, "end s1 ["+outcomes) })
		Expect(told).To(Equal(outcomes != "!"+wire.Invalid))
	},
		Entry("a draw", `"draw"`, `{"east":"draw","north":"draw","south":"draw","west":"loss"}`),
		Entry("outcomes", `{"ns":"win","east":"loss","w":"loss"}`, `{"east":"loss","north":"win","south":"win","west":"loss"}`),
		Entry("a sole first place", `{"ns":2,"e":1,"w":3}`, `{"east":"win","north":"loss","south":"loss","west":"loss"}`),
		Entry("a shared first place", `{"ns":1,"e":1,"w":3}`, `{"east":"draw","north":"draw","south":"draw","west":"loss"}`),
		Entry("a team left out", `{"ns":1,"w":2}`, "!invalid"),
		Entry("places among outcomes", `{"ns":1,"e":"loss","w":"loss"}`, "!invalid"),
		Entry("allies apart", `{"north":1,"south":2,"e":3,"w":4}`, "!invalid"),
		Entry("a kept outcome changed", `{"ns":"loss","e":"loss","w":"win"}`, "!invalid"),
	)
})
