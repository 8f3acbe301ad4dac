// Package mcp_test sets brewrun's MCP server beside a Node one, and times a lease's hand-over.
package mcp_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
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

// client is as thin as can be, so that it adds nothing to either side.
type client struct {
	b   *testing.B
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
	id  int
}

func connect(b *testing.B, cmd *exec.Cmd) *client {
	in, err := cmd.StdinPipe()
	check(b, err)
	out, err := cmd.StdoutPipe()
	check(b, err)
	check(b, cmd.Start())
	c := &client{b: b, cmd: cmd, in: in, out: bufio.NewReader(out)}
	c.ask("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`)
	_, err = io.WriteString(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n")
	check(b, err)
	return c
}

func (c *client) send(method, params string) {
	c.id++
	_, err := fmt.Fprintf(c.in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", c.id, method, params)
	check(c.b, err)
}

func (c *client) receive() string {
	for {
		line, err := c.out.ReadString('\n')
		check(c.b, err)
		var answer struct{ ID int }
		if check(c.b, json.Unmarshal([]byte(line), &answer)); answer.ID != c.id {
			continue
		}
		if !strings.Contains(line, `"result"`) || strings.Contains(line, `"isError":true`) {
			c.b.Fatal(line)
		}
		return line
	}
}

func (c *client) ask(method, params string) string {
	c.send(method, params)
	return c.receive()
}

func (c *client) close() {
	_ = c.in.Close()
	_ = c.cmd.Wait()
}

type sample struct{ ms, megabytes, private []float64 }

func (s *sample) take(b *testing.B, cmd *exec.Cmd) {
	began := time.Now()
	c := connect(b, cmd)
	defer c.close()
	if listed := c.ask("tools/list", "{}"); strings.Count(listed, "inputSchema") < 10 {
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
	c := connect(b, brewrun(b)("mcp", "campaign.hcl"))
	defer c.close()
	c.ask("tools/call", observe)
	each := func(method, params string) float64 {
		began := time.Now()
		for range calls {
			c.ask(method, params)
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
			holder, waiter := connect(b, command("mcp", "--join")), connect(b, command("mcp", "--join"))
			holder.ask("tools/call", observe)
			waiter.send("tools/call", observe)
			for !strings.Contains(holder.ask("tools/call", `{"name":"lease","arguments":{"action":"status"}}`), "waiting") {
				time.Sleep(time.Millisecond)
			}
			began := time.Now()
			check(b, holder.cmd.Process.Kill())
			waiter.receive()
			waits = append(waits, time.Since(began).Seconds())
			holder.close()
			waiter.close()
		}
		b.ReportMetric(median(waits)*1000, "hand-over-ms")
		b.ReportMetric(idleLimit.Seconds()/median(waits), "times-sooner")
	}
}
