// Package gabp_test measures what brewrun adds to a bridge's own round trip, and sets it beside GABS.
package gabp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/brewrun/brewrun/cmd/brewrun/bench"
	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/gabp/client"
	"github.com/brewrun/brewrun/engines/gabp/wire"
	"github.com/brewrun/brewrun/runner/launch"
)

const calls = 5000

// BenchmarkCallStep sets a `call` step of a real run, with its report, beside a bare request to the same game.
func BenchmarkCallStep(b *testing.B) {
	var bare, step []float64
	for range 3 {
		bare, step = append(bare, bareCall(b)), append(step, campaignCall(b))
	}
	b.ReportMetric(bench.Median(bare), "bare-µs")
	b.ReportMetric(bench.Median(step), "step-µs")
	bench.AtMost(b, "a call step, in bare round trips", bench.Median(step)/bench.Median(bare), 2)
}

// bareSession launches a game with no runner, and gives use a way to call its echo tool.
func bareSession(b *testing.B, played bridge, use func(echo func())) {
	ctx := b.Context()
	spec := engines.LaunchSpec{Game: "bench", Command: engines.Command{Argv: played.command, Dir: b.TempDir()}}
	game, err := launch.Start(ctx, spec, engines.LaunchOptions{})
	bench.Check(b, err)
	defer func() { bench.Check(b, game.Kill(context.Background())) }()
	stream, err := client.Await(ctx, client.Loopback(game.Port()), game.Exited())
	bench.Check(b, err)
	conn := client.New(stream, nil)
	defer conn.Close()
	_, err = conn.Hello(ctx, game.Token())
	bench.Check(b, err)
	params := json.RawMessage(`{"name":"` + played.prefix + `/echo","arguments":{"text":"hello"}}`)
	use(func() {
		_, err := conn.Request(ctx, wire.MethodToolsCall, params)
		bench.Check(b, err)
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

func campaignCall(b *testing.B) (microseconds float64) {
	project := bench.NewProject(b).Write("campaign.hcl", bench.Sandbox+fmt.Sprintf(`
		scenario "s" {
		  repeat {
		    times = %d
		    call {
		      name = "sandbox/echo"
		      args = { text = "hello" }
		    }
		  }
		}`, calls))
	project.Output("campaign.hcl")
	played := project.Report("brewrun-out").Scenarios[0]
	start := played.Steps[0]
	return (played.DurationMS - start.DurationMS) * 1000 / calls
}
