// Package unity_test sets `brewrun mcp` beside Gamebrew's MCP server, on one console host.
package unity_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/brewrun/brewrun/cmd/brewrun/bench"
	"github.com/brewrun/brewrun/engines/unity/bridge"
	"github.com/brewrun/brewrun/engines/unity/unitytest"
)

const warmUp, calls = 300, 2000

func setUp(b *testing.B) (editor *unitytest.Editor, ours, theirs *bench.Client) {
	node := exec.Command("node", filepath.Join(bench.Peer(b, "Gamebrew/mcp/node_modules"), "..", "src", "index.mjs"))
	project := bench.NewProject(b).Write("campaign.hcl", "game \"g\" {\nengine = \"unity\"\nproject = \".\"\n}")
	editor = bench.UnityEditor(b, project.Dir, map[string]any{"requireToken": false})
	node.Dir, node.Env = project.Dir, append(os.Environ(), "UNITY_BRIDGE_URL="+editor.URL)
	ours, theirs = bench.Connect(b, project.Command("mcp", "campaign.hcl")), bench.Connect(b, node)
	b.Cleanup(func() { _ = node.Process.Kill() })
	return editor, ours, theirs
}

// BenchmarkUnityCall uses ping, since waiting for the Editor's tick would hide what a server adds.
func BenchmarkUnityCall(b *testing.B) {
	editor, ours, theirs := setUp(b)
	client := editor.Client()
	medians := bench.Interleave(warmUp, calls,
		func() {
			_, err := client.Exchange(b.Context(), bridge.Request{Command: "ping"})
			bench.Check(b, err)
		},
		func() { ours.Call("call", `{"name":"ping"}`, "pong") },
		func() { theirs.Call("bridge_ping", `{}`, "pong") },
	)
	bare, added, theyAdded := medians[0], medians[1]-medians[0], medians[2]-medians[0]
	b.ReportMetric(1000*bare, "bare-µs")
	b.ReportMetric(1000*added, "brewrun-added-µs")
	b.ReportMetric(1000*theyAdded, "gamebrew-added-µs")
	b.ReportMetric(ours.MiB(), "brewrun-MiB")
	b.ReportMetric(theirs.MiB(), "gamebrew-MiB")
	bench.AtMost(b, "latency added, as a share of Gamebrew's", added/theyAdded, 0.5)
	bench.AtMost(b, "memory, as a share of Gamebrew's", ours.MiB()/theirs.MiB(), 0.25)
}

// BenchmarkPlayMode measures how long after the Editor is playing each server says so.
func BenchmarkPlayMode(b *testing.B) {
	editor, ours, theirs := setUp(b)
	lateness := func(enter func()) float64 {
		ours.Call("play", `{"playing":false}`, "")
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
	late := lateness(func() { ours.Call("play", `{}`, "") })
	b.ReportMetric(late, "brewrun-late-ms")
	b.ReportMetric(lateness(func() { theirs.Call("bridge_set_play_mode", `{"playing":true}`, `\"ok\": true`) }), "gamebrew-late-ms")
	bench.AtMost(b, "polls between Play Mode and the answer", late/float64(bridge.Poll.Milliseconds()), 1)
}
