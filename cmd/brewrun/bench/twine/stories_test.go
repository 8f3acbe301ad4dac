// Package twine_test times brewrun beside Playwright, on the same stories in the same Chromium.
package twine_test

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest/twee"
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
	*testing.B
	dialect
	dir, url string
}

func newArena(b *testing.B, d dialect, s size) arena {
	format := twee.Find(d.format)
	if format == "" {
		b.Skip(twee.Missing(d.format))
	}
	a := arena{B: b, dialect: d, dir: b.TempDir()}
	story, err := twee.Compile(format, d.ring(s))
	a.check(err)
	a.write("story.html", string(story))
	server := httptest.NewServer(http.FileServer(http.Dir(a.dir)))
	b.Cleanup(server.Close)
	a.url = server.URL + "/story.html"
	return a
}

func eachStory(b *testing.B, compare func(a arena)) {
	for _, d := range dialects {
		for _, s := range sizes {
			b.Run(d.format+"/"+s.name, func(b *testing.B) {
				compare(newArena(b, d, s))
				b.ReportMetric(0, "ns/op")
			})
		}
	}
}

func (a arena) check(err error) {
	a.Helper()
	if err != nil {
		a.Fatal(err)
	}
}

func (a arena) write(name, text string) {
	a.check(os.WriteFile(filepath.Join(a.dir, name), []byte(text), 0o644))
}

// campaign writes scenarios that choose and then check what they read.
func (a arena) campaign(scenarios, steps int) {
	var text strings.Builder
	text.WriteString("game \"ring\" {\nengine = \"twine\"\npath = \"story.html\"\n}\n")
	for scenario := range scenarios {
		fmt.Fprintf(&text, "scenario \"walk %d\" {\ntimeout = \"1h\"\n", scenario)
		for step := 1; step <= steps; step++ {
			fmt.Fprintf(&text, "choose { label = \"Onward\" }\nassert { that = \"view.text contains 'Step %d.'\" }\n", step)
		}
		text.WriteString("}\n")
	}
	a.write("campaign.hcl", text.String())
}

func (a arena) brewrun(args ...string) *exec.Cmd {
	binary := os.Getenv("BREWRUN_BINARY")
	if binary == "" {
		a.Skip("BREWRUN_BINARY is not set (make bench)")
	}
	cmd := exec.Command(binary, args...)
	cmd.Dir, cmd.Env = a.dir, append(os.Environ(), "BREWRUN_BROWSER="+a.chromium(), "BREWRUN_STATE="+a.TempDir())
	return cmd
}

func (a arena) chromium() string {
	path, err := exec.LookPath("chromium")
	if err != nil {
		a.Skip("chromium is not installed (make setup)")
	}
	return path
}

func (a arena) nodeModules() string {
	home, _ := os.UserHomeDir()
	modules := filepath.Join(cmp.Or(os.Getenv("BREWRUN_TOOLS"), filepath.Join(home, ".cache", "brewrun-tools")), "npm", "playwright", "node_modules")
	if _, err := os.Stat(modules); err != nil {
		a.Skip("Playwright is not installed (make setup)")
	}
	return modules
}

func (a arena) node(scenarios, steps int, args ...string) *exec.Cmd {
	cmd := exec.Command("node", args...)
	cmd.Dir, cmd.Env = a.dir, append(os.Environ(), "NODE_PATH="+a.nodeModules(), "CHROMIUM="+a.chromium(), "STORY_URL="+a.url,
		"PASSAGE="+a.passage, fmt.Sprint("SCENARIOS=", scenarios), fmt.Sprint("STEPS=", steps))
	return cmd
}

// script copies one of the Playwright scripts beside the story.
func (a arena) script(name string) string {
	source, err := os.ReadFile(filepath.Join("testdata", name))
	a.check(err)
	a.write(name, string(source))
	return name
}

func (a arena) timed(cmd *exec.Cmd) (output string, ms float64) {
	a.Helper()
	began := time.Now()
	printed, err := cmd.CombinedOutput()
	if err != nil {
		a.Fatalf("%v: %v\n%s", cmd.Args, err, printed)
	}
	return string(printed), millisecondsSince(began)
}

func millisecondsSince(began time.Time) float64 {
	return float64(time.Since(began)) / float64(time.Millisecond)
}
