package twine_test

import (
	"fmt"
	"testing"

	"github.com/brewrun/brewrun/cmd/brewrun/bench"
)

// BenchmarkMCP compares choose with @playwright/mcp's browser_click, at its defaults and with its settling off.
func BenchmarkMCP(b *testing.B) {
	eachStory(b, "chromium", func(b *testing.B, a arena) {
		client := bench.Connect(b, a.Command("mcp", a.campaign(1)))
		ours := perStep(60, func(taken int) { client.Call("choose", `{"label": "Onward"}`, fmt.Sprintf("Step %d.", taken)) })
		client.Close()
		defaults, unsettled := a.playwrightMCP(bench.Sized(3, 60)), a.playwrightMCP(bench.Sized(10, 60), "--timeout-settle", "0")
		b.ReportMetric(ours, "brewrun-ms/step")
		b.ReportMetric(defaults, "playwright-ms/step")
		bench.AtLeast(b, "times faster than @playwright/mcp", defaults/ours, 20)
		bench.AtLeast(b, "the same with its settling off", unsettled/ours, 3)
	})
}

// Its click answers with the name of a file, so it is spared the reading until the end.
func (a arena) playwrightMCP(steps int, flags ...string) float64 {
	args := []string{a.module("@playwright/mcp/cli.js"), "--headless", "--isolated", "--no-sandbox", "--executable-path", a.browser, "--viewport-size", "1280x800"}
	client := bench.Connect(a.b, a.node(0, 0, append(args, flags...)...))
	defer client.Close()
	client.Call("browser_navigate", fmt.Sprintf(`{"url": %q}`, a.url), "")
	each := perStep(steps, func(int) { client.Call("browser_click", `{"target": "text=\"Onward\""}`, "") })
	client.Call("browser_snapshot", "{}", fmt.Sprintf("Step %d.", steps+1))
	return each
}

// perStep leaves out the first step, which waits for the story to start.
func perStep(steps int, take func(taken int)) (ms float64) {
	take(1)
	return bench.Time(func() {
		for taken := 2; taken <= steps+1; taken++ {
			take(taken)
		}
	}) / float64(steps)
}
