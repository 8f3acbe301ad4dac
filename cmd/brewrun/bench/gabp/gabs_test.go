package gabp_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/brewrun/brewrun/cmd/brewrun/bench"
	"github.com/brewrun/brewrun/engines"
)

// bridge is a game whose tools echo and sleep.
type bridge struct {
	command []string
	prefix  string
	calls   int
}

// host is an MCP server with two games, a and b. Its strings are the parameters of tools/call, for a game.
type host struct {
	*bench.Client
	start, stop, call string
	prefix            string
}

func (h host) do(params, game string) { h.Ask("tools/call", fmt.Sprintf(params, game)) }

func (h host) echo(b *testing.B, game string) {
	if answer := h.Ask("tools/call", fmt.Sprintf(h.call, game, h.prefix+"/echo", `{"text":"marco"}`)); !bytes.Contains(answer, []byte("marco")) {
		b.Fatalf("%s", answer)
	}
}

func quoted(words []string) []byte {
	list, _ := json.Marshal(words)
	return list
}

func serveBrewrun(b *testing.B, game bridge) host {
	block := fmt.Sprintf("{\nengine = \"gabp\"\nlaunch { command = %s }\n}\n", quoted(game.command))
	project := bench.NewProject(b).Write("campaign.hcl", `game "a" `+block+`game "b" `+block)
	return host{
		Client: bench.Connect(b, project.Command("mcp", "campaign.hcl")), prefix: game.prefix,
		start: `{"name":"games_start","arguments":{"game":%q}}`,
		stop:  `{"name":"games_stop","arguments":{"game":%q}}`,
		call:  `{"name":"call","arguments":{"game":%q,"name":%q,"args":%s}}`,
	}
}

func serveGABS(b *testing.B, game bridge) host {
	dir := b.TempDir()
	entry := func(id string) string {
		return fmt.Sprintf(`%q:{"id":%[1]q,"name":%[1]q,"launchMode":"DirectPath","target":%q,"args":%s}`, id, game.command[0], quoted(game.command[1:]))
	}
	bench.Check(b, os.WriteFile(filepath.Join(dir, "config.json"), []byte(`{"version":"1.0","games":{`+entry("a")+","+entry("b")+"}}"), 0o600))
	gabs := bench.Peer(b, "gabs")
	h := host{
		Client: bench.Connect(b, exec.Command(gabs, "server", "stdio", "--configDir", dir)), prefix: game.prefix,
		start: `{"name":"games_start","arguments":{"gameId":%q}}`,
		stop:  `{"name":"games_stop","arguments":{"gameId":%q}}`,
		call:  `{"name":"games_call_tool","arguments":{"gameId":%q,"tool":%q,"arguments":%s}}`,
	}
	b.Cleanup(func() {
		h.Close()
		if b.Failed() { // its games outlive it
			_ = exec.Command(gabs, "games", "--configDir", dir, "kill", "a").Run()
			_ = exec.Command(gabs, "games", "--configDir", dir, "kill", "b").Run()
		}
	})
	return h
}

// timings are milliseconds, by what was timed.
type timings map[string][]float64

func (t timings) time(what string, do func()) { t[what] = append(t[what], bench.Time(do)) }

// report gives both medians, and returns how many times faster brewrun is.
func report(b *testing.B, what string, ours, theirs timings) float64 {
	b.ReportMetric(bench.Median(ours[what]), what+"-ms")
	b.ReportMetric(bench.Median(theirs[what]), what+"-gabs-ms")
	return bench.Median(theirs[what]) / bench.Median(ours[what])
}

func life(b *testing.B, h host, game bridge, t timings) {
	t.time("launch", func() {
		h.do(h.start, "a")
		h.echo(b, "a")
	})
	for range game.calls {
		t.time("call", func() { h.echo(b, "a") })
	}
	t.time("stop-at-once", func() { h.do(h.stop, "a") })
	h.do(h.start, "a")
	h.echo(b, "a")
	time.Sleep(engines.SettleTime) // a stop within that time waits for the rest of it
	t.time("stop", func() { h.do(h.stop, "a") })
}

func sandbox(b *testing.B) bridge {
	return bridge{[]string{bench.Binary(b), "sandbox"}, "sandbox", 100}
}

func beside(b *testing.B, game bridge, callTarget float64) {
	const lives = 7
	brewrun, gabs := serveBrewrun(b, game), serveGABS(b, game)
	ours, theirs := timings{}, timings{}
	var bare []float64
	for range lives {
		life(b, brewrun, game, ours)
		life(b, gabs, game, theirs)
		began := time.Now()
		bareSession(b, game, func(echo func()) {
			echo()
			bare = append(bare, bench.Since(began))
		})
	}
	bench.AtLeast(b, "times faster than GABS from launch to first call", report(b, "launch", ours, theirs), 5)
	bench.AtLeast(b, "times faster at a call", report(b, "call", ours, theirs), callTarget)
	bench.AtLeast(b, "times faster at stopping a game at rest", report(b, "stop", ours, theirs), 5)
	bench.AtLeast(b, "times faster at stopping straight after a call", report(b, "stop-at-once", ours, theirs), 5)
	// No host can launch faster than the game starts.
	b.ReportMetric(bench.Median(bare), "launch-bare-ms")
	b.ReportMetric(bench.Median(theirs["launch"])/bench.Median(bare), "launch-best-possible-times")
}

// BenchmarkBesideGABS times launch to first call, a call and a stop, through each MCP server in turn on the same bridge.
func BenchmarkBesideGABS(b *testing.B) {
	b.Run("sandbox", func(b *testing.B) { beside(b, sandbox(b), 2) })
	b.Run("Lib.GAB", func(b *testing.B) { beside(b, bridge{[]string{bench.Peer(b, "libgab/bridge")}, "host", 20}, 20) })
}

// BenchmarkSlowNeighbour times a call on one game while another game is busy with a call of a second.
func BenchmarkSlowNeighbour(b *testing.B) {
	ours, theirs := besideSlowCall(b, serveBrewrun(b, sandbox(b))), besideSlowCall(b, serveGABS(b, sandbox(b)))
	report(b, "alone", ours, theirs)
	report(b, "beside", ours, theirs)
	// Waiting for the slow call would make it a thousand. The rest is room for noise.
	bench.AtMost(b, "a call beside a slow one, in calls alone", bench.Median(ours["beside"])/bench.Median(ours["alone"]), 2)
}

func besideSlowCall(b *testing.B, h host) timings {
	measured := timings{}
	h.do(h.start, "a")
	h.do(h.start, "b")
	for range 5 {
		h.echo(b, "a") // waits for the last slow call
		// Both timed calls follow the same pause, since a server that has been idle is slower.
		time.Sleep(50 * time.Millisecond)
		measured.time("alone", func() { h.echo(b, "b") })
		h.Send("tools/call", fmt.Sprintf(h.call, "a", "sandbox/sleep", `{"milliseconds":1000}`))
		time.Sleep(50 * time.Millisecond)
		measured.time("beside", func() { h.echo(b, "b") })
	}
	h.echo(b, "a")
	h.do(h.stop, "a")
	h.do(h.stop, "b")
	return measured
}
