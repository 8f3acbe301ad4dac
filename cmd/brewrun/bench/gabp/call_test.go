// Package gabp_test measures what brewrun adds to a bridge's own round trip, and sets it beside GABS.
package gabp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/gabp/client"
	"github.com/brewrun/brewrun/engines/gabp/wire"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner/launch"
)

const calls = 5000

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// BenchmarkCallStep sets a `call` step of a real run, with its report, beside a bare request to the same game.
func BenchmarkCallStep(b *testing.B) {
	binary := binary(b)
	for b.Loop() {
		bare := bareCall(b)
		start, step := campaignCall(b, binary)
		b.ReportMetric(start, "start-ms")
		b.ReportMetric(bare, "bare-µs")
		b.ReportMetric(step, "step-µs")
		b.ReportMetric(step/bare, "step/bare")
	}
}

// bareSession launches a game with no runner, and gives use a way to call its echo tool.
func bareSession(b *testing.B, played bridge, use func(echo func())) {
	ctx := b.Context()
	spec := engines.LaunchSpec{Game: "bench", Command: engines.Command{Argv: played.command, Dir: b.TempDir()}}
	game, err := launch.Start(ctx, spec, engines.LaunchOptions{})
	check(b, err)
	defer func() { check(b, game.Kill(context.Background())) }()
	stream, err := client.Await(ctx, client.Loopback(game.Port()), game.Exited())
	check(b, err)
	conn := client.New(stream, nil)
	defer conn.Close()
	_, err = conn.Hello(ctx, game.Token())
	check(b, err)
	params := json.RawMessage(`{"name":"` + played.prefix + `/echo","arguments":{"text":"hello"}}`)
	use(func() {
		_, err := conn.Request(ctx, wire.MethodToolsCall, params)
		check(b, err)
	})
}

func bareCall(b *testing.B) (microseconds float64) {
	bareSession(b, sandbox(b), func(echo func()) {
		began := time.Now()
		for range calls {
			echo()
		}
		microseconds = float64(time.Since(began).Microseconds()) / calls
	})
	return microseconds
}

func campaignCall(b *testing.B, binary string) (startMS, microseconds float64) {
	dir := b.TempDir()
	check(b, os.WriteFile(filepath.Join(dir, "campaign.hcl"), fmt.Appendf(nil, `
		game "g" {
		  engine = "gabp"
		  launch { command = [brewrun.executable, "sandbox"] }
		}
		scenario "s" {
		  repeat {
		    times = %d
		    call {
		      name = "sandbox/echo"
		      args = { text = "hello" }
		    }
		  }
		}`, calls), 0o600))
	run := exec.Command(binary, "campaign.hcl")
	run.Dir = dir
	check(b, run.Run())
	data, err := os.ReadFile(filepath.Join(dir, "brewrun-out", reporters.ReportFile))
	check(b, err)
	var report reporters.Report
	check(b, json.Unmarshal(data, &report))
	played := report.Scenarios[0]
	startMS = played.Steps[0].DurationMS
	return startMS, (played.DurationMS - startMS) * 1000 / calls
}
