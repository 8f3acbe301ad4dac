// Package reports_test measures how reports grow with the size of a run.
package reports_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"

	"github.com/brewrun/brewrun/cmd/brewrun/bench"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/output"
	"github.com/brewrun/brewrun/reporters/reporttest"
)

// record writes a run in which each step has a passage of text and, with images, a capture of its own.
func record(b *testing.B, scenarios, stepsEach int, images bool) string {
	folder, err := output.Open(b.TempDir(), output.Options{})
	bench.Check(b, err)
	names := make([]string, scenarios)
	for i := range names {
		names[i] = fmt.Sprint("walk ", i)
	}
	reporttest.Start(folder, names...)
	view := []byte(`{"view":{"location":"Hall","text":"` + strings.Repeat("A cold hall. ", 40) + `"}}`)
	for i, name := range names {
		steps := make([]reporters.Step, stepsEach)
		for j := range steps {
			steps[j] = reporters.Step{Step: "choose", Summary: `choose "On"`, Status: reporters.Passed, Result: view}
			if images {
				image, err := folder.Store(output.File{Scenario: reporters.Slug(name), Name: "a.png", Kind: reporters.EvidenceImage, Data: reporttest.PNG(i*stepsEach + j)})
				bench.Check(b, err)
				steps[j].Evidence = []reporters.Evidence{image}
			}
		}
		outcome := reporters.Outcome{Status: reporters.Passed}
		if images && i%10 == 0 {
			outcome = reporters.Outcome{Status: reporters.Failed, Error: reporttest.Failure("not enough gold")}
		}
		reporttest.Attempt(folder, name, 1, outcome, steps...)
	}
	reporttest.End(folder)
	_, err = folder.Close()
	bench.Check(b, err)
	return folder.Dir()
}

// BenchmarkRebuild sets the time and peak memory of `brewrun report` at 100,000 steps beside those at 10,000.
func BenchmarkRebuild(b *testing.B) {
	project := bench.NewProject(b)
	small, large := project.Measure("report", record(b, 100, 100, false)), project.Measure("report", record(b, 100, 1000, false))
	b.ReportMetric(large.CPUMS, "100k-cpu-ms")
	b.ReportMetric(large.PeakMiB, "100k-MiB")
	bench.Growth(b, "report", small, large)
}

// BenchmarkPage sets a page of 2,000 scenarios and 10,000 different images beside one of 20 and 100.
func BenchmarkPage(b *testing.B) {
	chromium := bench.Program(b, "chromium")
	allocator, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromium), chromedp.WindowSize(1400, 900), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))...)
	defer stop()
	tab, closeTab := chromedp.NewContext(allocator)
	defer closeTab()
	// busyMS is the processor time of the page's own thread since it was opened, which other work on the machine does not add to.
	busyMS := func(action chromedp.Action[chromedp.Void]) float64 {
		_, err := chromedp.Call(tab, performance.Enable, performance.EnableParams{TimeDomain: "threadTicks"})
		bench.Check(b, errors.Join(err, chromedp.Do(tab, action)))
		result, err := chromedp.Call(tab, performance.GetMetrics, cdp.Empty{})
		bench.Check(b, err)
		_, err = chromedp.Call(tab, performance.Disable, cdp.Empty{})
		bench.Check(b, err)
		return 1000 * result.Metrics[slices.IndexFunc(result.Metrics, func(m *performance.Metric) bool { return m.Name == "TaskDuration" })].Value
	}
	open := func(dir string) float64 {
		return busyMS(chromedp.Navigate("file://" + filepath.Join(dir, reporters.PageFile)))
	}
	small, large := record(b, 20, 5, true), record(b, 2000, 5, true)
	open(large)
	for b.Loop() {
		smallMS, largeMS := open(small), open(large)
		b.ReportMetric(largeMS, "open-cpu-ms")
		b.ReportMetric(largeMS/smallMS, "open-2000/20")
		const search = "walk 12"
		// A query through chromedp would have the page send its whole document, and that would be counted.
		bench.Check(b, chromedp.Do(tab, chromedp.Evaluate[chromedp.Void](`document.querySelector("[type=search]").focus()`)))
		b.ReportMetric((busyMS(chromedp.KeyEvent(search))-largeMS)/float64(len(search)), "keystroke-cpu-ms")
	}
}
