package html_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/chromedp/chromedp/kb"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/output"
	"github.com/brewrun/brewrun/reporters/reporttest"
)

const hostile = reporttest.Hostile

// record writes the folder of a run.
func record(play func(folder *output.Folder, image func(number int) reporters.Evidence)) string {
	dir := filepath.Join(GinkgoT().TempDir(), "été #1")
	folder, err := output.Open(dir, output.Options{})
	Expect(err).NotTo(HaveOccurred())
	play(folder, func(number int) reporters.Evidence {
		image, err := folder.Store(output.File{Scenario: "蔵", Name: fmt.Sprint(number, ".png"), Kind: reporters.EvidenceImage, Data: reporttest.PNG(number)})
		Expect(err).NotTo(HaveOccurred())
		return image
	})
	reporttest.End(folder)
	Expect(folder.Close()).Error().NotTo(HaveOccurred())
	return dir
}

func playSample(folder *output.Folder, image func(int) reporters.Evidence) {
	reporttest.Start(folder, "walks", "flakes", "buys", "looks", hostile)
	reporttest.Play(folder, "flakes", reporters.Failed, reporters.Passed)
	reporttest.Attempt(folder, "walks", 1, reporters.Outcome{Status: reporters.Passed},
		reporters.Step{Step: "observe", Summary: "observe", Result: json.RawMessage(
			`{"location":"Hall","text":"A **cold** hall.","choices":[{"number":1,"label":"Wait"},{"number":2,"label":"Go down"}]}`)},
		reporters.Step{
			Step: "choose", Summary: `choose "Go down"`, Source: &reporters.Source{File: "cellar.hcl", Line: 7, Excerpt: `choose { label = "Go down" }`},
			Result:  json.RawMessage(`{"choice":{"number":2},"view":{"location":"Cellar","text":"Casks."}}`),
			Changes: []reporters.Change{{Path: "gold", Before: []byte("0"), After: []byte("false")}},
			Logs:    []reporters.Log{{Level: "warning", Message: "a stair creaks"}}, Notes: []reporters.Note{{Code: "blocked-host", Message: "fonts.example"}},
		},
		reporters.Step{Step: "capture", Summary: "capture", Evidence: []reporters.Evidence{image(1)}})

	state, _ := folder.Store(output.File{Scenario: "buys", Name: "state.json", Kind: reporters.EvidenceState, Data: []byte(`{"purse":3}`)})
	failure := reporttest.Failure("not enough gold")
	reporttest.Attempt(folder, "buys", 1, reporters.Outcome{Status: reporters.Failed, Error: failure, Evidence: []reporters.Evidence{image(2), state}},
		reporters.Step{Summary: "assert gold", Status: reporters.Failed, Error: failure}, reporters.Step{Summary: "call tidy", Within: []string{"teardown"}})

	changed := reporttest.Failure("9 pixels differ")
	reporttest.Attempt(folder, "looks", 1, reporters.Outcome{Status: reporters.Failed, Error: changed}, reporters.Step{
		Summary: "capture", Status: reporters.Failed, Error: changed,
		Mismatches: []reporters.Mismatch{{Expected: new(image(3)), Actual: new(image(4)), Difference: new(image(5))}},
	})

	view, _ := json.Marshal(map[string]any{"location": hostile, "text": hostile, "choices": []any{map[string]any{"label": hostile}}})
	reporttest.Attempt(folder, hostile, 1, reporters.Outcome{Status: reporters.Errored, Error: &reporters.Error{Message: hostile}},
		reporters.Step{Step: "observe", Summary: hostile, Result: view, Evidence: []reporters.Evidence{{Kind: reporters.EvidenceFile, Path: "javascript:alert(1)"}}})
	reporttest.Find(folder, reporters.Finding{Kind: "dead-end", Message: "no way on"})
	reporttest.Find(folder, reporters.Finding{Kind: "crash", Message: "it fell over", Detail: hostile, Fails: true, Repro: "repro/crash.hcl"})
	folder.Emit(reporters.Event{Type: reporters.CoverageCounted, Coverage: &reporters.Coverage{Game: "story", Places: []reporters.Place{{Name: "Hall", Visited: true}, {Name: "Attic"}}}})
	folder.Emit(reporters.Event{Type: reporters.Compared, Comparison: &reporters.Comparison{
		NewFailures: []reporters.Shift{{Scenario: "buys", Title: "buys"}}, Fixed: []reporters.Shift{{Scenario: "walks", Title: "walks"}},
		Trend: []reporters.TrendPoint{{Totals: reporters.Totals{Passed: 5}}, {Totals: reporters.Totals{Failed: 2}}},
		Past:  map[string]reporters.Past{"buys": {Statuses: []reporters.Status{reporters.Passed, reporters.Failed}, DurationsMS: []float64{5, 9}}},
	}})
}

// playMaze sees the first 400 rooms of a tree of 500, and a fault in one.
func playMaze(folder *output.Folder, _ func(int) reporters.Evidence) {
	reporttest.Start(folder, "explores")
	reporttest.Play(folder, "explores", reporters.Failed)
	room := func(number int) string { return fmt.Sprint("Room ", number) }
	maze := reporters.Coverage{Game: "maze", Start: room(0), Places: []reporters.Place{{Name: "Header", Unshown: "a header"}}}
	for i := range 500 {
		maze.Places = append(maze.Places, reporters.Place{Name: room(i), Visited: i < 400, Reason: "its door stuck", Links: []string{room(2*i + 1), room(2*i + 2)}})
	}
	reporttest.Find(folder, reporters.Finding{Kind: "error", Game: "maze", Location: room(300), Message: hostile, Fails: true})
	folder.Emit(reporters.Event{Type: reporters.CoverageCounted, Coverage: &maze})
}

var _ = Describe("index.html in Chromium", Ordered, ContinueOnFailure, func() {
	var page tab
	BeforeAll(func() { page = openBrowser(record(playSample)) })
	AfterEach(func() { page.value("problems").Should(BeEmpty()) })

	It("opens on what needs attention", func() {
		page.visit("")
		page.text(".verdict h1").Should(HaveSuffix("2 of 5 scenarios failed"))
		page.texts(".scenario-row .name").Should(HaveExactElements("buys", "looks", HavePrefix("</script>"), "flakes", "walks"))
		page.texts(".shifts").Should(HaveExactElements("1New failuresbuys", "1Fixedwalks"))
		page.texts(".charts .plot div").Should(HaveLen(4))
		page.text(".problem").Should(ContainSubstring("not enough gold"))
		page.texts(".finding h3").Should(HaveExactElements(HaveSuffix("it fell over"), HaveSuffix("no way on")))
		page.text(".coverage").Should(And(ContainSubstring("1 of 2 locations"), ContainSubstring("Attic")))
	})

	It("opens a failure at its step, with the source, the capture and the state", func() {
		page.visit("")
		page.click(".problem")
		page.text(".step-detail h2").Should(HaveSuffix("assert gold"))
		page.text(".failure").Should(And(ContainSubstring("cellar.hcl:12"), ContainSubstring("state.gold (3) >= 5"), ContainSubstring("Leave")))
		page.text(".records").Should(ContainSubstring("purse: 3"))
		page.value(`document.querySelector(".sights img").naturalWidth`).Should(BeEquivalentTo(160))
		page.click(".sights .zoom")
		page.texts("dialog[open]").Should(HaveLen(1))
		page.press(kb.Escape)
		page.texts("dialog").Should(BeEmpty())
	})

	It("follows a deep link, and walks the timeline by keyboard", func() {
		page.visit("#scenario=walks&step=1")
		page.text(".prose").Should(Equal("A cold hall."))
		page.text(".choices .taken").Should(ContainSubstring("Go down"))
		page.press(kb.ArrowDown)
		page.text(".prose").Should(Equal("Casks."))
		page.texts(".changes td").Should(HaveExactElements("gold", "0", "false"))
		page.text(".records").Should(And(ContainSubstring("a stair creaks"), ContainSubstring("fonts.example"), ContainSubstring("cellar.hcl:7")))
		page.value("location.hash").Should(Equal("#scenario=walks&step=2"))
		page.press("k")
		page.text(".failure").Should(ContainSubstring("not enough gold"))
		page.click(`[aria-label="Attempts"] a:last-child`)
		page.texts(".failure").Should(BeEmpty())
	})

	It("filters by text and by status", func() {
		page.visit("")
		page.shortcut("/")
		page.press("ENOUGH gold")
		page.texts(".scenario-row .name").Should(HaveExactElements("buys", "flakes"))
		page.click(".chip.flaky")
		page.texts(".scenario-row .name").Should(HaveExactElements("flakes"))
		page.value("location.hash").Should(Equal("#q=ENOUGH+gold&status=flaky"))
	})

	It("shows expected, actual and difference, with a slider", func() {
		page.visit("#scenario=looks")
		page.value(`[...document.querySelectorAll(".trio img")].map((image) => image.naturalWidth && image.src.slice(-5))`).
			Should(HaveExactElements("3.png", "4.png", "5.png"))
		page.value(`document.querySelector(".slider input").focus() ?? true`).Should(BeTrue())
		page.press(kb.End)
		page.value(`getComputedStyle(document.querySelector(".slider img + img")).clipPath`).Should(MatchRegexp(`inset\(0px 0% `))
	})

	It("keeps game text as text", func() {
		page.visit("#scenario=" + reporters.Slug(hostile) + "&step=1")
		page.text(".prose").Should(HavePrefix("</script><img"))
		page.value(`document.querySelector(".sights .file").protocol`).Should(Equal("file:"))
		page.value(`"hacked" in window || document.querySelector("img[onerror]") !== null`).Should(BeFalse())
	})

	It("switches between light and dark", func() {
		page.visit("")
		page.value("getComputedStyle(document.body).color").Should(Equal("rgb(31, 32, 35)"))
		page.click(".theme")
		page.value("getComputedStyle(document.body).color").Should(Equal("rgb(231, 232, 234)"))
	})

	It("sets a pass with a warning apart from a clean one", func() {
		graded := page
		graded.page = pageAddress(record(func(folder *output.Folder, _ func(int) reporters.Evidence) {
			passed := reporters.Outcome{Status: reporters.Passed}
			reporttest.Start(folder, "clean", "lax")
			reporttest.Attempt(folder, "clean", 1, passed, reporters.Step{Summary: "check"})
			reporttest.Attempt(folder, "lax", 1, passed, reporters.Step{Summary: "check", Notes: []reporters.Note{{Code: "warning", Message: "no code"}}})
		}))
		graded.visit("")
		graded.text(".verdict h1").Should(HaveSuffix("2 scenarios passed, 1 with a warning"))
		graded.texts(".scenario-row .mark").Should(HaveExactElements("!", "✓"))
		graded.texts(".problem.warned .message").Should(HaveExactElements("no code"))
		graded.texts(".tile h3").Should(HaveExactElements("✓clean"))
	})

	It("maps 500 places apart from each other, and goes to faults, missed places and names", func() {
		mapped := page
		mapped.page = pageAddress(record(playMaze))
		mapped.visit("")
		mapped.texts(".map-tools .tag").Should(HaveExactElements("399 visited", "100 not visited", "1 with a fault"))
		mapped.value(`(() => {
			const boxes = [...document.querySelectorAll(".map-place")].map((box) => box.getBoundingClientRect());
			const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
			return boxes.filter((a) => a.width > 60 && !boxes.some((b) => a !== b && meet(a, b))).length;
		})()`).Should(BeEquivalentTo(500))
		mapped.click(".map-tools .failed")
		mapped.text(`.map-place[aria-pressed="true"]`).Should(Equal("✗ Room 300"))
		mapped.text(".map-details").Should(ContainSubstring("error </script><img"))
		mapped.texts(".map-details .places button").Should(HaveExactElements("Room 149"))
		mapped.click(".map-tools input")
		mapped.press("room 499")
		mapped.text(".map-details").Should(HavePrefix("Room 499 was not visited: its door stuck."))
		mapped.value(`"hacked" in window`).Should(BeFalse())
	})

	It("builds only what is in view, with 2,000 scenarios and 10,000 captures", func() {
		large := page
		large.page = pageAddress(record(func(folder *output.Folder, image func(int) reporters.Evidence) {
			names := make([]string, 2000)
			for i := range names {
				names[i] = fmt.Sprint("walk ", i)
			}
			reporttest.Start(folder, names...)
			steps := make([]reporters.Step, 5)
			for i := range steps {
				steps[i] = reporters.Step{Summary: "capture", Evidence: []reporters.Evidence{image(i)}}
			}
			for _, name := range names {
				reporttest.Attempt(folder, name, 1, reporters.Outcome{Status: reporters.Passed}, steps...)
			}
		}))
		large.visit("#scenario=walk-1999")
		large.text(`.scenario-row[aria-current="true"] .name`).Should(Equal("walk 1999"))
		large.texts(".frame").Should(HaveLen(5))
		large.shortcut("o")
		large.text(".verdict").Should(ContainSubstring("2,000 scenarios passed"))
		large.shortcut("/")
		large.press("walk 123")
		large.texts(".scenario-row .name").Should(HaveLen(12))
		large.value(`document.querySelectorAll("body *:not(script)").length`).Should(BeNumerically("<", 500))
	})
})
