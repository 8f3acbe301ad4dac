// Package unity_test sets `brewrun mcp` beside Gamebrew's MCP server, on one console host.
package unity_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/onsi/gomega"
	"github.com/shirou/gopsutil/v4/process"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/engines/unity/bridge"
	"github.com/brewrun/brewrun/engines/unity/unitytest"
)

const warmUp, calls = 300, 2000

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// server is spoken to in bare lines, so that no client library's cost is counted.
type server struct {
	b       *testing.B
	command *exec.Cmd
	in      io.Writer
	out     *bufio.Reader
	id      int
}

func start(b *testing.B, command *exec.Cmd) *server {
	in, err := command.StdinPipe()
	check(b, err)
	out, err := command.StdoutPipe()
	check(b, err)
	check(b, command.Start())
	b.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	})
	s := &server{b: b, command: command, in: in, out: bufio.NewReader(out)}
	s.request("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`)
	fmt.Fprintln(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return s
}

func (s *server) request(method, params string) []byte {
	s.id++
	fmt.Fprintf(s.in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", s.id, method, params)
	for {
		line, err := s.out.ReadBytes('\n')
		check(s.b, err)
		if bytes.Contains(line, fmt.Appendf(nil, `"id":%d`, s.id)) {
			return line
		}
	}
}

func (s *server) call(tool, args, shows string) {
	reply := s.request("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, args))
	if !bytes.Contains(reply, []byte(shows)) || bytes.Contains(reply, []byte(`"isError":true`)) {
		s.b.Fatalf("%s answered %s", tool, reply)
	}
}

func (s *server) megabytes() float64 {
	running, err := process.NewProcess(int32(s.command.Process.Pid))
	check(s.b, err)
	memory, err := running.MemoryInfo()
	check(s.b, err)
	return float64(memory.RSS) / (1 << 20)
}

func setUp(b *testing.B) (editor *unitytest.Editor, ours, theirs *server) {
	gomega.RegisterTestingT(b)
	binary, dotnet := os.Getenv("BREWRUN_BINARY"), filepath.Join(os.Getenv("BREWRUN_TOOLS"), "conda", "dotnet", "lib", "dotnet")
	peer := filepath.Join(clitest.PeersFolder(), "Gamebrew", "mcp")
	for _, needed := range []string{binary, dotnet, filepath.Join(peer, "node_modules")} {
		if _, err := os.Stat(needed); err != nil {
			b.Skipf("this needs make bench, and Gamebrew in $BREWRUN_PEERS: %v", err)
		}
	}
	builder := unitytest.Builder{
		Package:  filepath.Join(clitest.Root(), "unity-package"),
		Compiler: unitytest.Compiler{Root: dotnet, Cache: filepath.Join(os.Getenv("BREWRUN_TOOLS"), "unity-build")},
	}
	host, err := builder.Host()
	builder.Close()
	check(b, err)
	editor, err = unitytest.StartEditor(host, b.TempDir(), map[string]any{"requireToken": false}, nil)
	check(b, err)
	b.Cleanup(editor.Close)
	check(b, editor.Await(b.Context()))
	check(b, os.WriteFile(filepath.Join(editor.Project, "campaign.hcl"), []byte("game \"g\" {\nengine = \"unity\"\nproject = \".\"\n}"), 0o600))

	brewrun, node := exec.Command(binary, "mcp", "campaign.hcl"), exec.Command("node", filepath.Join(peer, "src", "index.mjs"))
	brewrun.Dir, brewrun.Env = editor.Project, append(os.Environ(), "BREWRUN_STATE="+b.TempDir())
	node.Dir, node.Env = editor.Project, append(os.Environ(), "UNITY_BRIDGE_URL="+editor.URL)
	return editor, start(b, brewrun), start(b, node)
}

// BenchmarkCall uses ping, since waiting for the Editor's tick would hide what a server adds.
func BenchmarkCall(b *testing.B) {
	editor, ours, theirs := setUp(b)
	client := editor.Client()
	for b.Loop() {
		medians := interleave(
			func() {
				_, err := client.Exchange(b.Context(), bridge.Request{Command: "ping"})
				check(b, err)
			},
			func() { ours.call("call", `{"name":"ping"}`, "pong") },
			func() { theirs.call("bridge_ping", `{}`, "pong") },
		)
		bare := medians[0]
		b.ReportMetric(bare, "bare-µs")
		b.ReportMetric(medians[1]-bare, "brewrun-added-µs")
		b.ReportMetric(medians[2]-bare, "gamebrew-added-µs")
		b.ReportMetric((medians[1]-bare)/(medians[2]-bare), "latency/gamebrew")
		b.ReportMetric(ours.megabytes(), "brewrun-MB")
		b.ReportMetric(theirs.megabytes(), "gamebrew-MB")
		b.ReportMetric(ours.megabytes()/theirs.megabytes(), "memory/gamebrew")
	}
}

// interleave returns each way's median in microseconds.
func interleave(ways ...func()) (medians []float64) {
	times := make([][]time.Duration, len(ways))
	for range warmUp + calls {
		for i, way := range ways {
			began := time.Now()
			way()
			times[i] = append(times[i], time.Since(began))
		}
	}
	for _, taken := range times {
		medians = append(medians, float64(slices.Sorted(slices.Values(taken[warmUp:]))[calls/2].Microseconds()))
	}
	return medians
}

// BenchmarkPlayMode measures how long after the Editor is playing each server says so.
func BenchmarkPlayMode(b *testing.B) {
	editor, ours, theirs := setUp(b)
	lateness := func(enter func()) float64 {
		ours.call("play", `{"playing":false}`, "result")
		ready := make(chan time.Time, 1)
		go func() {
			var mode struct{ IsPlaying, IsChanging bool }
			for client := editor.Client(); b.Context().Err() == nil && (!mode.IsPlaying || mode.IsChanging); time.Sleep(time.Millisecond) {
				_ = client.Once(b.Context(), "editor.getPlayMode", nil, &mode)
			}
			ready <- time.Now()
		}()
		enter()
		confirmed := time.Now()
		return max(0, confirmed.Sub(<-ready).Seconds()*1000)
	}
	for b.Loop() {
		late := lateness(func() { ours.call("play", `{}`, "result") })
		b.ReportMetric(late, "brewrun-late-ms")
		b.ReportMetric(late/float64(bridge.Poll.Milliseconds()), "brewrun-late-polls")
		b.ReportMetric(lateness(func() { theirs.call("bridge_set_play_mode", `{"playing":true}`, `\"ok\": true`) }), "gamebrew-late-ms")
	}
}
