package hcl_test

import (
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/runner/runnertest"
	"github.com/brewrun/brewrun/steps"
)

func call(step string, given map[string]any) steps.Call {
	GinkgoHelper()
	made, err := steps.Standard().Call(step, given, steps.Decoder{})
	Expect(err).NotTo(HaveOccurred())
	return made
}

func reloaded(draft hcl.Draft) *hcl.Scenario {
	GinkgoHelper()
	campaign, diags := draft.Load()
	Expect(diags.String()).To(BeEmpty(), string(draft.Text()))
	return campaign.Scenarios[0]
}

var _ = Describe("a draft", func() {
	elsewhere := filepath.Join(project, "out", "repro", "r.hcl")

	It("launches the same game from another folder", func() {
		options := optionsFor(everything)
		options.Vars = map[string]string{"seed": "42"}
		setup := loaded(options).Scenarios[2].Setup
		draft := hcl.Draft{Path: elsewhere, Setup: setup, Name: "again", Calls: []steps.Call{call("observe", nil)}}
		Expect(reloaded(draft).Setup.Launch).To(Equal(setup.Launch))
		Expect(string(draft.Text())).NotTo(Or(ContainSubstring("locals"), ContainSubstring("flow"), ContainSubstring(project)))
	})

	It("holds no secret, yet replays with them", func() {
		text := "variable \"pw\" {\nsensitive = true\ndefault = \"hunter2\"\n}\n" + game(`token = "tok-en"`)
		setup, err := loaded(optionsFor(text)).Games[0].Setup("", nil)
		Expect(err).NotTo(HaveOccurred())
		draft := hcl.Draft{Path: elsewhere, Setup: setup, Name: "s", Calls: []steps.Call{call("choose", map[string]any{"label": "say hunter2!"})}}
		Expect(string(draft.Text())).NotTo(Or(ContainSubstring("hunter2"), ContainSubstring("tok-en")))
		again := reloaded(draft)
		Expect(callsOf(again)[0].Given["label"]).To(Equal("say hunter2!"))
		Expect(again.Setup.Config.(*runnertest.ToyConfig).Token).To(BeEquivalentTo("tok-en"))
	})

	It("reads back any text as that text", func() {
		setup := loaded(optionsFor(scenario("observe {}"))).Scenarios[0].Setup
		pieces := rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom([]string{"$", "%", "{", "}", "${", "~", `"`, `\`, "\n", "\r", "'"}), rapid.StringN(1, 2, -1)), 1, 8)
		for seed := range 200 {
			text := "a"
			for _, piece := range pieces.Example(seed) {
				text = norm.NFC.String(text + piece)
			}
			given := map[string]any{"name": text, "args": map[string]any{text: []any{text, 1, 0.5, nil}}}
			that := call("assert", map[string]any{"that": "state == " + steps.ConditionText(text)})
			again := reloaded(hcl.Draft{Path: elsewhere, Setup: setup, Name: text, Comment: text, Calls: []steps.Call{call("call", given)}})
			Expect(again.Name).To(Equal(text))
			Expect(callsOf(again)[0].Given).To(Equal(given))
			Expect(that.Conditions()["that"].Eval(map[string]any{"state": text})).To(BeTrue())
		}
	})
})
