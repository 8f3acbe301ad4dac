package twine_test

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// BenchmarkMCP compares choose with @playwright/mcp's browser_click. The
// targets are 20 at its defaults, and 3 with its settling off.
func BenchmarkMCP(b *testing.B) {
	eachStory(b, func(a arena) {
		a.campaign(1, 1)
		ours := a.perStep(a.brewrun("mcp", "campaign.hcl"), 100,
			&mcp.CallToolParams{Name: "observe", Arguments: map[string]any{}},
			&mcp.CallToolParams{Name: "choose", Arguments: map[string]any{"label": "Onward"}}, nil)
		playwright := func(steps int, flags ...string) float64 {
			cli := filepath.Join(a.nodeModules(), "@playwright", "mcp", "cli.js")
			args := append([]string{cli, "--headless", "--isolated", "--no-sandbox", "--executable-path", a.chromium(), "--viewport-size", "1280x800"}, flags...)
			// Its click answers with the name of a file, so it is spared the reading until the end.
			return a.perStep(a.node(0, 0, args...), steps,
				&mcp.CallToolParams{Name: "browser_navigate", Arguments: map[string]any{"url": a.url}},
				&mcp.CallToolParams{Name: "browser_click", Arguments: map[string]any{"target": `text="Onward"`}},
				&mcp.CallToolParams{Name: "browser_snapshot", Arguments: map[string]any{}})
		}
		defaults, unsettled := playwright(15), playwright(50, "--timeout-settle", "0")
		a.ReportMetric(ours, "brewrun-ms/step")
		a.ReportMetric(defaults, "playwright-ms/step")
		a.ReportMetric(defaults/ours, "times-faster")
		a.ReportMetric(unsettled/ours, "times-faster-than-unsettled")
	})
}

// perStep times a server's steps. Without a tool to read with, each step must itself return the passage.
func (a arena) perStep(server *exec.Cmd, steps int, open, step, read *mcp.CallToolParams) float64 {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "bench", Version: "1"}, nil).Connect(a.Context(), &mcp.CommandTransport{Command: server}, nil)
	a.check(err)
	defer session.Close()
	call := func(params *mcp.CallToolParams, expect string) {
		result, err := session.CallTool(a.Context(), params)
		a.check(err)
		if text, _ := json.Marshal(result); result.IsError || !strings.Contains(string(text), expect) {
			a.Fatalf("%s did not give %q: %s", params.Name, expect, text)
		}
	}
	call(open, "")
	call(step, "") // waits out the story's start
	began := time.Now()
	for taken := 2; taken <= steps+1; taken++ {
		expect := ""
		if read == nil {
			expect = fmt.Sprintf("Step %d.", taken)
		}
		call(step, expect)
	}
	each := millisecondsSince(began) / float64(steps)
	if read != nil {
		call(read, fmt.Sprintf("Step %d.", steps+1))
	}
	return each
}
