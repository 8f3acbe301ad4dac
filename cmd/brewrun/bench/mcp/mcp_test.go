// Package mcp_test sets brewrun's MCP server beside a Node one, and times a lease's hand-over.
package mcp_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/brewrun/brewrun/cmd/brewrun/bench/thin"
)

const (
	starts   = 9
	calls    = 1000
	campaign = `
game "cellar" {
  engine = "gabp"
  launch { command = [brewrun.executable, "sandbox"] }
}`
	// A dispatcher that relies on its idle limit makes a dead holder's waiter wait this long.
	idleLimit = 90 * time.Second
)

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// brewrun returns a way to run it in a folder that holds the campaign.
func brewrun(b *testing.B) func(args ...string) *exec.Cmd {
	binary, dir := os.Getenv("BREWRUN_BINARY"), b.TempDir()
	if binary == "" {
		b.Skip("BREWRUN_BINARY is not set (make bench)")
	}
	b.Setenv("BREWRUN_STATE", b.TempDir())
	check(b, os.WriteFile(filepath.Join(dir, "campaign.hcl"), []byte(campaign), 0o644))
	return func(args ...string) *exec.Cmd {
		cmd := exec.Command(binary, args...)
		cmd.Dir = dir
		return cmd
	}
}

type sample struct{ ms, megabytes, private []float64 }

func (s *sample) take(b *testing.B, cmd *exec.Cmd) {
	began := time.Now()
	c := thin.Connect(b, cmd)
	defer c.Close()
	if listed := c.Ask("tools/list", "{}"); strings.Count(listed, "inputSchema") < 10 {
		b.Fatal(listed)
	}
	s.ms = append(s.ms, float64(time.Since(began).Microseconds())/1000)
	memory, err := (&process.Process{Pid: int32(cmd.Process.Pid)}).MemoryInfo()
	check(b, err)
	s.megabytes = append(s.megabytes, float64(memory.RSS)/(1<<20))
	// Resident memory includes the program's file, which all its processes share. Linux tells the rest apart.
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
	var kilobytes float64
	if _, rest, found := strings.Cut(string(status), "RssAnon:"); found {
		_, err = fmt.Sscan(rest, &kilobytes)
		check(b, err)
		s.private = append(s.private, kilobytes/(1<<10))
	}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// BenchmarkStart times each server from its start to its first tool list, and reads its resident memory then.
func BenchmarkStart(b *testing.B) {
	command, peer := brewrun(b), filepath.Join(os.Getenv("BREWRUN_TOOLS"), "npm/mcp/node_modules/@playwright/mcp/cli.js")
	if _, err := os.Stat(peer); err != nil {
		b.Skip("@playwright/mcp is not installed (make bench)")
	}
	for b.Loop() {
		var ours, theirs sample
		for range starts {
			ours.take(b, command("mcp", "campaign.hcl"))
			node := exec.Command("node", peer, "--headless")
			node.Dir = b.TempDir()
			theirs.take(b, node)
		}
		b.ReportMetric(median(ours.ms), "brewrun-ms")
		b.ReportMetric(median(theirs.ms), "playwright-ms")
		b.ReportMetric(median(theirs.ms)/median(ours.ms), "times-faster")
		b.ReportMetric(median(ours.megabytes), "brewrun-MB")
		b.ReportMetric(median(theirs.megabytes), "playwright-MB")
		b.ReportMetric(median(ours.megabytes)/median(theirs.megabytes), "resident-share")
		if ours.private != nil {
			b.ReportMetric(median(ours.private)/median(theirs.private), "private-share")
		}
	}
}

const observe = `{"name":"observe"}`

// BenchmarkCall sets a step on the sandbox, with its report, beside the protocol's own round trip.
func BenchmarkCall(b *testing.B) {
	c := thin.Connect(b, brewrun(b)("mcp", "campaign.hcl"))
	defer c.Close()
	c.Ask("tools/call", observe)
	each := func(method, params string) float64 {
		began := time.Now()
		for range calls {
			c.Ask(method, params)
		}
		return float64(time.Since(began).Microseconds()) / calls
	}
	for b.Loop() {
		ping, step := each("ping", "{}"), each("tools/call", observe)
		b.ReportMetric(ping, "ping-µs")
		b.ReportMetric(step, "observe-µs")
		b.ReportMetric(step/ping, "observe/ping")
	}
}

// BenchmarkHandOver times a waiter's step from the moment that the holder is killed.
func BenchmarkHandOver(b *testing.B) {
	command := brewrun(b)
	host := command("serve", "campaign.hcl")
	said, err := host.StderrPipe()
	check(b, err)
	check(b, host.Start())
	defer func() {
		_ = host.Process.Signal(os.Interrupt)
		_ = host.Wait()
	}()
	_, err = bufio.NewReader(said).ReadString('\n')
	check(b, err)
	for b.Loop() {
		var waits []float64
		for range starts {
			holder, waiter := thin.Connect(b, command("mcp", "--join")), thin.Connect(b, command("mcp", "--join"))
			holder.Ask("tools/call", observe)
			waiter.Send("tools/call", observe)
			for !strings.Contains(holder.Ask("tools/call", `{"name":"lease","arguments":{"action":"status"}}`), "waiting") {
				time.Sleep(time.Millisecond)
			}
			began := time.Now()
			check(b, holder.Cmd.Process.Kill())
			waiter.Receive()
			waits = append(waits, time.Since(began).Seconds())
			holder.Close()
			waiter.Close()
		}
		b.ReportMetric(median(waits)*1000, "hand-over-ms")
		b.ReportMetric(idleLimit.Seconds()/median(waits), "times-sooner")
	}
}
