package gabp_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/brewrun/brewrun/cmd/brewrun/bench/thin"
)

// bridge is a game whose tools echo and sleep.
type bridge struct {
	command []string
	prefix  string
	calls   int
}

// host is an MCP server with two games, a and b. Its strings are the parameters of tools/call, for a game.
type host struct {
	*thin.Client
	start, stop, call string
	prefix            string
}

func (h host) do(params, game string) { h.Ask("tools/call", fmt.Sprintf(params, game)) }

func (h host) echo(b *testing.B, game string) {
	if answer := h.Ask("tools/call", fmt.Sprintf(h.call, game, h.prefix+"/echo", `{"text":"marco"}`)); !strings.Contains(answer, "marco") {
		b.Fatal(answer)
	}
}

func installed(b *testing.B, peer string) string {
	home, _ := os.UserHomeDir()
	path := filepath.Join(cmp.Or(os.Getenv("BREWRUN_PEERS"), filepath.Join(home, "brewrun-peers")), peer)
	if _, err := os.Stat(path); err != nil {
		b.Skipf("%s is not in $BREWRUN_PEERS", peer)
	}
	return path
}

func binary(b *testing.B) string {
	if os.Getenv("BREWRUN_BINARY") == "" {
		b.Skip("BREWRUN_BINARY is not set (make bench)")
	}
	return os.Getenv("BREWRUN_BINARY")
}

func quoted(words []string) []byte {
	list, _ := json.Marshal(words)
	return list
}

func serveBrewrun(b *testing.B, game bridge) host {
	b.Setenv("BREWRUN_STATE", b.TempDir())
	server := exec.Command(binary(b), "mcp", "campaign.hcl")
	server.Dir = b.TempDir()
	block := fmt.Sprintf("{\nengine = \"gabp\"\nlaunch { command = %s }\n}\n", quoted(game.command))
	check(b, os.WriteFile(filepath.Join(server.Dir, "campaign.hcl"), []byte(`game "a" `+block+`game "b" `+block), 0o600))
	h := host{
		Client: thin.Connect(b, server), prefix: game.prefix,
		start: `{"name":"games_start","arguments":{"game":%q}}`,
		stop:  `{"name":"games_stop","arguments":{"game":%q}}`,
		call:  `{"name":"call","arguments":{"game":%q,"name":%q,"args":%s}}`,
	}
	b.Cleanup(h.Close)
	return h
}

func serveGABS(b *testing.B, game bridge) host {
	dir := b.TempDir()
	entry := func(id string) string {
		return fmt.Sprintf(`%q:{"id":%[1]q,"name":%[1]q,"launchMode":"DirectPath","target":%q,"args":%s}`, id, game.command[0], quoted(game.command[1:]))
	}
	check(b, os.WriteFile(filepath.Join(dir, "config.json"), []byte(`{"version":"1.0","games":{`+entry("a")+","+entry("b")+"}}"), 0o600))
	gabs := installed(b, "gabs")
	h := host{
		Client: thin.Connect(b, exec.Command(gabs, "server", "stdio", "--configDir", dir)), prefix: game.prefix,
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

func (t timings) time(what string, do func()) {
	began := time.Now()
	do()
	t.since(what, began)
}

func (t timings) since(what string, began time.Time) {
	t[what] = append(t[what], time.Since(began).Seconds()*1000)
}

func (t timings) median(what string) float64 {
	return slices.Sorted(slices.Values(t[what]))[len(t[what])/2]
}

func compare(b *testing.B, ours, theirs timings) {
	for what := range ours {
		b.ReportMetric(ours.median(what), what+"-ms")
		b.ReportMetric(theirs.median(what), what+"-gabs-ms")
		b.ReportMetric(theirs.median(what)/ours.median(what), what+"-times-faster")
	}
}

func life(b *testing.B, h host, game bridge, t timings) {
	t.time("launch", func() {
		h.do(h.start, "a")
		h.echo(b, "a")
	})
	for range game.calls {
		t.time("call", func() { h.echo(b, "a") })
	}
	t.time("stop", func() { h.do(h.stop, "a") })
}

func sandbox(b *testing.B) bridge { return bridge{[]string{binary(b), "sandbox"}, "sandbox", 100} }

func beside(b *testing.B, game bridge) {
	const lives = 7
	brewrun, gabs := serveBrewrun(b, game), serveGABS(b, game)
	for b.Loop() {
		ours, theirs, bare := timings{}, timings{}, timings{}
		for range lives {
			life(b, brewrun, game, ours)
			life(b, gabs, game, theirs)
			began := time.Now()
			bareSession(b, game, func(echo func()) {
				echo()
				bare.since("launch", began)
			})
		}
		compare(b, ours, theirs)
		// No host can launch faster than the game starts.
		b.ReportMetric(bare.median("launch"), "launch-bare-ms")
		b.ReportMetric(theirs.median("launch")/bare.median("launch"), "launch-best-possible-times")
	}
}

// BenchmarkBesideGABS times launch to first call, a call and a stop, through each MCP server in turn on the same bridge.
func BenchmarkBesideGABS(b *testing.B) {
	b.Run("sandbox", func(b *testing.B) { beside(b, sandbox(b)) })
	b.Run("Lib.GAB", func(b *testing.B) { beside(b, bridge{[]string{installed(b, "libgab/bridge")}, "host", 20}) })
}

// BenchmarkSlowNeighbour times a call on one game while another game is busy with a call of a second.
func BenchmarkSlowNeighbour(b *testing.B) {
	game := sandbox(b)
	hosts := []host{serveBrewrun(b, game), serveGABS(b, game)}
	for b.Loop() {
		measured := []timings{{}, {}}
		for i, h := range hosts {
			h.do(h.start, "a")
			h.do(h.start, "b")
			for range 5 {
				h.echo(b, "a") // waits for the last slow call
				// Both timed calls follow the same pause, since a server that has been idle is slower.
				time.Sleep(50 * time.Millisecond)
				measured[i].time("alone", func() { h.echo(b, "b") })
				h.Send("tools/call", fmt.Sprintf(h.call, "a", "sandbox/sleep", `{"milliseconds":1000}`))
				time.Sleep(50 * time.Millisecond)
				measured[i].time("beside", func() { h.echo(b, "b") })
			}
			h.echo(b, "a")
			h.do(h.stop, "a")
			h.do(h.stop, "b")
		}
		compare(b, measured[0], measured[1])
	}
}
