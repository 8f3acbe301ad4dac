package manifest_test

import (
	"encoding/json"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	tug "github.com/brewrun/brewrun/campaigns/tug/engine"
	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sidecar/manifest"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

func TestManifest(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "sidecar manifest")
}

// with is Tug's manifest with one member replaced, or left out if the JSON is empty.
func with(member, text string) (*manifest.Manifest, error) {
	changed := tug.Manifest(false)
	if changed[member] = wire.Raw(text); text == "" {
		delete(changed, member)
	}
	return manifest.Parse(wire.JSON(changed))
}

const everyNode = `{"t":"obj","fields":{
	"e":{"t":"opt","item":{"t":"enum","values":["a","b"]}},
	"i":{"t":"opt","item":{"t":"int","min":1,"max":3}},
	"n":{"t":"opt","item":{"t":"num","min":-1,"max":1}},
	"b":{"t":"opt","item":{"t":"bool"}},
	"id":{"t":"opt","item":{"t":"id","prefix":"unit"}},
	"s":{"t":"opt","item":{"t":"str","maxLength":2}},
	"p":{"t":"opt","item":{"t":"str","maxLength":2000,"pattern":"^#\\d{2}[a-z(]{0,2000}$"}},
	"is":{"t":"opt","item":{"t":"ints","maxItems":2,"min":0,"max":1}},
	"l":{"t":"opt","item":{"t":"list","max":2,"item":{"t":"bool"}}},
	"u":{"t":"opt","item":{"t":"union","tag":"is","variants":{"z":{"x":{"t":"bool"}},"a":{}}}}}}`

var _ = Describe("a manifest", func() {
	It("hashes in canonical form", func() {
		Expect(manifest.Parse(wire.JSON(tug.Manifest(false)))).To(HaveField("Hash", "ac1b5a9fd98117f7f942443b5e9e856808e2818f6dc41bdea4cc4c74eb435bc8"))
	})

	DescribeTable("is refused, naming the place", func(member, text, problem string) {
		Expect(with(member, text)).Error().To(MatchError(ContainSubstring(problem)))
	},
		Entry(nil, "id", `"tug--war"`, "manifest.id must"),
		Entry(nil, "version", `""`, "manifest.version must"),
		Entry(nil, "title", `"`+strings.Repeat("🪢", 101)+`"`, "manifest.title must"),
		Entry(nil, "tickRate", `1001`, "manifest.tickRate must"),
		Entry(nil, "teams", `["north"]`, "manifest.teams must"),
		Entry(nil, "errors", `{"t":"enum","values":["a","a"]}`, "none twice"),
		Entry(nil, "roleDocs", `{}`, "roleDocs.puller must"),
		Entry(nil, "roleDocs", `{"puller":"x","other":"y"}`, "name only roles"),
		Entry(nil, "intents", `{}`, "have an intent"),
		Entry(nil, "intents", `{"go":{"roles":["chef"],"params":{},"doc":"x"}}`, "intents.go.roles.0 must"),
		Entry(nil, "intents", `{"go":{"roles":["puller"],"params":{"kind":{"t":"bool"}},"doc":"x"}}`, `no "kind"`),
		Entry(nil, "observation", `{"t":"obj","fields":{"phase":{"t":"bool"}}}`, `"phase"`),
		Entry(nil, "view", `{"t":"opt","item":{"t":"bool"}}`, "view.t must"),
		Entry(nil, "view", `{"t":"int","min":2,"max":1}`, "view.max must"),
		Entry(nil, "view", `{"t":"int","min":0.5,"max":1}`, "whole number"),
		Entry(nil, "view", `{"t":"id","prefix":"("}`, "view.prefix must"),
		Entry(nil, "view", `{"t":"str","maxLength":9,"pattern":"^(a|b)$"}`, "no groups"),
		Entry(nil, "view", `{"t":"str","maxLength":9,"pattern":"^a+b$"}`, "only at the end"),
		Entry(nil, "view", `{"t":"obj","fields":{"a-b":{"t":"bool"}}}`, "have a name"),
		Entry(nil, "view", `{"t":"union","tag":"k","variants":{"a":{"k":{"t":"bool"}}}}`, "like the tag"),
		Entry("deep nesting", "view", strings.Repeat(`{"t":"list","max":1,"item":`, 200)+`{"t":"bool"}`+strings.Repeat("}", 200), "nests deeper"),
		Entry(nil, "event", `{"t":"obj","fields":{}}`, "an int tick"),
		Entry(nil, "directive", `{"t":"obj","fields":{"who":{"t":"id","prefix":"u"}}}`, "have a default"),
		Entry(nil, "topics", ``, "manifest.topics must"),
		Entry(nil, "topics", `{"a":{"summary":"x\ny","text":"z"}}`, "one line"),
		Entry(nil, "skills", `[{"name":"a","description":"b","files":{}}]`, "SKILL.md must"),
		Entry(nil, "control", `{"intents":{"perSecond":1,"burst":1},"magic":{}}`, "control.magic must"),
		Entry(nil, "control", `{"intents":{"perSecond":1,"burst":1},"policy":{"hz":11}}`, "policy.hz must"),
		Entry(nil, "observationScope", `{"sections":{"t":"enum","values":["map"]},"defaults":{}}`, "defaults.puller must"),
		Entry(nil, "matchOptions", `{"t":"obj","fields":{"a":{"t":"bool"}}}`, "only opt fields"),
		Entry(nil, "lobby", `{"t":"bool"}`, "an obj node"),
	)

	It("takes a union's default from the document's order", func() {
		game, err := with("directive", `{"t":"obj","fields":{"u":{"t":"union","tag":"is","variants":{"z":{"n":{"t":"int","min":2,"max":3}},"a":{}}}}}`)
		Expect(wire.JSON(game.Directive.Default()), err).To(MatchJSON(`{"u":{"is":"z","n":2}}`))
	})

	DescribeTable("checks a value", func(text, path, code string) {
		game, err := with("view", everyNode)
		Expect(err).NotTo(HaveOccurred())
		value, _ := engines.DecodeJSON([]byte(text))
		if err = game.View.Validate("view", value); code == "" {
			Expect(err).NotTo(HaveOccurred())
		} else {
			Expect(err).To(And(HaveField("Path", path), HaveField("Code", code)))
		}
	},
		Entry(nil, `{"e":"b","i":3.0,"n":-0.5,"b":false,"id":"unit_7","s":"🪢é","p":"#12ab","is":[0,1],"l":[],"u":{"is":"z","x":true}}`, "", ""),
		Entry(nil, `[]`, "view", "type"),
		Entry(nil, `{"b":null}`, "view.b", "type"),
		Entry(nil, `{"e":"c"}`, "view.e", "enum"),
		Entry(nil, `{"i":4}`, "view.i", "range"),
		Entry(nil, `{"n":1e999}`, "view.n", "range"),
		Entry(nil, `{"i":1.5}`, "view.i", "not_integer"),
		Entry(nil, `{"id":"unit_"}`, "view.id", "pattern"),
		Entry(nil, `{"p":"#12ab\n"}`, "view.p", "pattern"),
		Entry(nil, `{"s":"abc"}`, "view.s", "too_long"),
		Entry(nil, `{"l":[true,true,true]}`, "view.l", "too_long"),
		Entry(nil, `{"is":[0,2]}`, "view.is[1]", "range"),
		Entry(nil, `{"q":1}`, "view.q", "unknown_field"),
		Entry(nil, `{"u":{"is":"z"}}`, "view.u.x", "missing_field"),
		Entry(nil, `{"u":{"is":"y"}}`, "view.u.is", "tag"),
	)
})

// Whatever is accepted must be usable, and its example must fit it unless a pattern is in the way.
func FuzzManifest(f *testing.F) {
	rich := tug.Manifest(true)
	rich["view"] = wire.Raw(everyNode)
	f.Add([]byte(wire.JSON(rich)), []byte(`{"u":{"is":"z","x":true},"is":[1]}`))
	f.Fuzz(func(t *testing.T, document, sample []byte) {
		game, err := manifest.Parse(document)
		if err != nil {
			return
		}
		value, _ := engines.DecodeJSON(sample)
		_ = game.CheckIntent(game.Roles[0], value)
		for _, node := range []*manifest.Node{game.Observation, game.View, game.Report, game.Event, game.Directive, game.Intents[0].Params} {
			_ = node.Validate("sample", value)
			if _, err := json.Marshal(node.JSONSchema()); err != nil {
				t.Fatal(err)
			}
			if err := node.Validate("example", node.Example()); err != nil && !strings.Contains(err.Error(), "must be like") {
				t.Fatal(err)
			}
		}
	})
}
