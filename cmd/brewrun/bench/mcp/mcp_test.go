// Package mcp_test sets brewrun's MCP server beside a Node one, and times a lease's hand-over.
package mcp_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/brewrun/brewrun/cmd/brewrun/bench"
)

const (
	starts = 9
	file   = "campaign.hcl"
	// A dispatcher that relies on its idle limit makes a dead holder's waiter wait this long.
	idleLimitMS = 90_000
)

type sample struct{ ms, resident, private []float64 }

func (s *sample) take(b *testing.B, cmd *exec.Cmd) {
	began := time.Now()
	c := bench.Connect(b, cmd)
	defer c.Close()
	if listed := c.Ask("tools/list", "{}"); bytes.Count(listed, []byte("inputSchema")) < 10 {
		b.Fatalf("%s", listed)
	}
	s.ms, s.resident = append(s.ms, bench.Since(began)), append(s.resident, c.MiB())
	// Resident memory includes the program's file, which all its processes share. Linux tells the rest apart.
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
	if _, rest, found := strings.Cut(string(status), "RssAnon:"); found {
		var kilobytes float64
		_, err := fmt.Sscan(rest, &kilobytes)
		bench.Check(b, err)
		s.private = append(s.private, kilobytes)
	}
}

// BenchmarkServerStart times each server from its start to its first tool list, and reads its memory then.
func BenchmarkServerStart(b *testing.B) {
	project, peer := bench.NewProject(b).Write(file, bench.Sandbox), bench.Tool(b, "npm/mcp/node_modules/@playwright/mcp/cli.js")
	var ours, theirs sample
	for range starts {
		ours.take(b, project.Command("mcp", file))
		node := exec.Command("node", peer, "--headless")
		node.Dir = b.TempDir()
		theirs.take(b, node)
	}
	b.ReportMetric(bench.Median(ours.ms), "brewrun-ms")
	b.ReportMetric(bench.Median(theirs.ms), "playwright-ms")
	b.ReportMetric(bench.Median(ours.resident), "brewrun-MiB")
	b.ReportMetric(bench.Median(theirs.resident), "playwright-MiB")
	bench.AtLeast(b, "times faster than @playwright/mcp to the first tool list", bench.Median(theirs.ms)/bench.Median(ours.ms), 5)
	bench.AtMost(b, "resident memory, as a share of its", bench.Median(ours.resident)/bench.Median(theirs.resident), 0.25)
	if ours.private != nil {
		bench.AtMost(b, "private memory, as a share of its", bench.Median(ours.private)/bench.Median(theirs.private), 0.25)
	}
}

// BenchmarkToolCall sets a step on the sandbox, with its report, beside the protocol's own round trip.
func BenchmarkToolCall(b *testing.B) {
	c := bench.Connect(b, bench.NewProject(b).Write(file, bench.Sandbox).Command("mcp", file))
	medians := bench.Interleave(100, 1000, func() { c.Ask("ping", "{}") }, func() { c.Call("observe", "{}", "Brewhouse") })
	b.ReportMetric(1000*medians[0], "ping-µs")
	b.ReportMetric(1000*medians[1], "observe-µs")
	b.ReportMetric(medians[1]/medians[0], "observe/ping")
}

// BenchmarkHandOver times a waiter's step from the moment that the holder is killed.
func BenchmarkHandOver(b *testing.B) {
	project := bench.NewProject(b).Write(file, bench.Sandbox)
	project.Serve(file)
	var waits []float64
	for range starts {
		holder, waiter := bench.Connect(b, project.Command("mcp", "--join")), bench.Connect(b, project.Command("mcp", "--join"))
		holder.Call("observe", "{}", "Brewhouse")
		waiter.Send("tools/call", `{"name":"observe"}`)
		for !bytes.Contains(holder.Call("lease", `{"action":"status"}`, ""), []byte("waiting")) {
			time.Sleep(time.Millisecond)
		}
		waits = append(waits, bench.Time(func() {
			bench.Check(b, holder.Cmd.Process.Kill())
			waiter.Receive()
		}))
		holder.Close()
		waiter.Close()
	}
	b.ReportMetric(bench.Median(waits), "hand-over-ms")
	bench.AtLeast(b, "times sooner than Gamebrew's idle limit", idleLimitMS/bench.Median(waits), 50)
}
