// Package twine_test times brewrun beside Playwright, on the same stories in the same Chromium.
package twine_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/brewrun/brewrun/cmd/brewrun/bench"
)

// dialect spells the ring for one story format. Every passage counts the steps
// taken, so a scenario that inherits anything from another fails.
type dialect struct {
	format, passage string
	start, count    string
	variable, item  string
	list            string
}

var dialects = []dialect{
	{
		format: "sugarcube-2", passage: "#passages .passage",
		start: ":: StoryInit\n<<set $steps to -1>>", count: "<<set $steps += 1>>",
		variable: "<<set $flag%d to %[1]d>>", item: `{name: "item %d", weight: %[1]d, worn: false}`, list: "<<set $items to [%s]>>",
	},
	{
		format: "harlowe-3", passage: "tw-passage",
		start: ":: Setup [startup]\n(set: $steps to -1)", count: "(set: $steps to it + 1)",
		variable: "(set: $flag%d to %[1]d)", item: `(dm: "name", "item %d", "weight", %[1]d, "worn", false)`, list: "(set: $items to (a: %s))",
	},
}

type size struct {
	name                       string
	passages, variables, items int
}

var sizes = []size{{"short", 50, 0, 0}, {"large", 5000, 300, 300}}

func (d dialect) ring(s size) string {
	var source strings.Builder
	source.WriteString(d.start)
	for i := range s.variables {
		fmt.Fprintf(&source, d.variable, i)
	}
	items := make([]string, s.items)
	for i := range items {
		items[i] = fmt.Sprintf(d.item, i)
	}
	fmt.Fprintf(&source, d.list, strings.Join(items, ", "))
	name := func(i int) string {
		if i%s.passages == 0 {
			return "Start"
		}
		return fmt.Sprintf("Room %d", i)
	}
	prose := strings.Repeat("The lane winds on between wet hedges. ", 10)
	for i := range s.passages {
		fmt.Fprintf(&source, "\n:: %s\n%sStep $steps. %s\n\n[[Onward|%s]]", name(i), d.count, prose, name(i+1))
	}
	return source.String()
}

// arena is a folder with a compiled story, which is also served for Playwright.
type arena struct {
	*bench.Project
	dialect
	b            *testing.B
	browser, url string
}

func newArena(b *testing.B, browser string, d dialect, s size) arena {
	a := arena{Project: bench.NewProject(b), dialect: d, b: b, browser: bench.Program(b, browser)}
	a.Env = append(a.Env, "BREWRUN_BROWSER="+a.browser)
	a.Write("story.html", bench.Story(b, d.format, d.ring(s)))
	server := httptest.NewServer(http.FileServer(http.Dir(a.Dir)))
	b.Cleanup(server.Close)
	a.url = server.URL + "/story.html"
	b.ReportMetric(0, "ns/op")
	return a
}

func eachStory(b *testing.B, browser string, compare func(b *testing.B, a arena)) {
	for _, d := range dialects {
		for _, s := range sizes {
			b.Run(d.format+"/"+s.name, func(b *testing.B) { compare(b, newArena(b, browser, d, s)) })
		}
	}
}

const game = "game \"ring\" {\nengine = \"twine\"\npath = \"story.html\"\n}\n"

// campaign writes a scenario of each length, which chooses and then checks what it reads.
func (a arena) campaign(lengths ...int) string {
	var text strings.Builder
	for scenario, steps := range lengths {
		fmt.Fprintf(&text, "scenario \"walk %d\" {\ntimeout = \"1h\"\n", scenario)
		for step := 1; step <= steps; step++ {
			fmt.Fprintf(&text, "choose { label = \"Onward\" }\nassert { that = \"view.text contains 'Step %d.'\" }\n", step)
		}
		text.WriteString("}\n")
	}
	a.Write("campaign.hcl", game+text.String())
	return "campaign.hcl"
}

func (a arena) module(path string) string {
	return bench.Tool(a.b, filepath.Join("npm/playwright/node_modules", path))
}

func (a arena) node(scenarios, steps int, args ...string) *exec.Cmd {
	cmd := exec.Command("node", args...)
	cmd.Dir, cmd.Env = a.Dir, append(os.Environ(), "NODE_PATH="+a.module("."), "CHROMIUM="+a.browser, "STORY_URL="+a.url,
		"PASSAGE="+a.passage, fmt.Sprint("SCENARIOS=", scenarios), fmt.Sprint("STEPS=", steps))
	return cmd
}

// script copies one of the Playwright scripts beside the story.
func (a arena) script(name string) string {
	source, err := os.ReadFile(filepath.Join("testdata", name))
	bench.Check(a.b, err)
	a.Write(name, string(source))
	return name
}

func (a arena) output(cmd *exec.Cmd) []byte {
	a.b.Helper()
	cmd.Stderr = os.Stderr
	printed, err := cmd.Output()
	if err != nil {
		a.b.Fatalf("%v: %v\n%s", cmd.Args, err, printed)
	}
	return printed
}
