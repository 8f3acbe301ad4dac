package steps_test

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/brewrun/brewrun/cmd/brewrun/bench"
)

//go:embed testdata/profile.js
var profile string

type storySize struct {
	passages, choices, words, records int
	viewport                          string
	// The story's script reads these.
	Width  int `json:"width"`
	Height int `json:"height"`
	Logs   int `json:"logs"`
	File   int `json:"file"`
	// A story with a playtest profile is replayed by load and back. One without enters the passage again.
	Profile bool `json:"profile"`
}

// story is a ring of SugarCube passages that all show the same text, choices and controls.
func (s storySize) story(seed uint64) string {
	random := randomOf(seed)
	var source strings.Builder
	fmt.Fprintf(&source, ":: Script [script]\nconst SIZE = %s;\nsetup.items = %s;\n%s\n", asJSON(s), asJSON(records(random, s.records)), profile)
	source.WriteString(":: StoryInit\n<<set $turn to 0, $items to clone(setup.items)>>\n:: Scene\n")
	source.WriteString(`<label>Name <input id="name"></label> <label>Import <input type="file"></label> <button id="export">Export</button>` + "\n")
	fmt.Fprintf(&source, "%s Onward we go.\n", bench.Words(random, s.words))
	for _, label := range phrases(random, s.choices-1) {
		fmt.Fprintf(&source, "[[%s|Room %d]]\n", label, random.IntN(s.passages))
	}
	const passage = ":: %s\n<<set $turn += 1>>Turn $turn. [[Onward|Room %d]]\n<<include \"Scene\">>\n"
	fmt.Fprintf(&source, passage, "Start", 0)
	for i := range s.passages {
		fmt.Fprintf(&source, passage, fmt.Sprint("Room ", i), (i+1)%s.passages)
	}
	return source.String()
}

func (s storySize) game(seed uint64, cases []timing) game {
	return game{cases: cases, install: func(b *testing.B, project *bench.Project) string {
		project.Env = append(project.Env, "BREWRUN_BROWSER="+bench.Program(b, "chromium"))
		project.Write("story/index.html", bench.Story(b, "sugarcube-2", s.story(seed))).Write("old.save", strings.Repeat("x", s.File))
		return "engine = \"twine\"\npath = \"story\"\nviewport = " + s.viewport
	}}
}

func twineGames(seed uint64) (small, large game) {
	const onward call = `choose {"label": "Onward"}`
	bySize := []timing{
		{call: onward},
		{call: `click {"text": "Onward", "exact": true}`},
		{call: `fill {"input": "Name", "value": "Wren"}`},
		{call: `press {"key": "e"}`},
		{call: `find {"text": "Onward"}`},
		{call: "capture", slow: true},
		{call: `dump {"path": "items"}`},
		{call: `assert {"that": "all(state.items, .weight >= 0)"}`},
		{call: `wait {"text": "Onward we go"}`},
		{call: `advance {"ticks": 10}`},
		{call: `upload {"path": "old.save"}`, slow: true},
		{call: `download {"text": "Export"}`, slow: true},
		{call: "logs"},
		{call: "restart", slow: true},
		{call: "save", first: []call{onward}},
		{call: "load", each: []call{onward}, slow: true},
		{call: "back", each: []call{onward}, slow: true},
		{call: `set {"path": "turn", "value": 50}`},
	}
	small = storySize{passages: 20, choices: 3, words: 80, records: 3, viewport: "{ width = 1280, height = 800 }", Width: 320, Height: 240, Logs: 3, File: 100, Profile: true}.
		game(seed, slices.Concat(onAnyEngine, []timing{
			{call: `explore {"budget": "20 steps"}`, slow: true},
			{call: `navTo {"target": "Well"}`},
			{call: "targets"},
			{call: `orbit {"target": "Well"}`, slow: true},
		}, bySize))
	large = storySize{
		passages: 5000, choices: manyChoices, words: manyWords, records: manyRecords, viewport: fmt.Sprintf("{ width = %d, height = %d }", largeWidth, largeHeight),
		Width: largeWidth, Height: largeHeight, Logs: manyLogs, File: largeFile,
	}.game(seed, append([]timing{{call: "observe"}}, bySize...))
	return small, large
}
