// Package sidecar_test measures what brewrun's host adds to an engine's own round trip.
package sidecar_test

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"strings"
	"testing"

	"github.com/brewrun/brewrun/cmd/brewrun/bench"
	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sidecar"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
	"github.com/brewrun/brewrun/runner/launch"
)

const (
	ticks  = 1000
	rounds = 5
	seat   = `{"team":"north","role":"puller"}`
)

// oneTick is the calls of a tick of Tug between two bots, with the events of the seat that is watching.
var oneTick = []string{
	`"s1","method":"observe","args":[` + seat + `,0,[]]`, `"s1","method":"observe","args":[` + seat + `,0,[]]`,
	`"b1","method":"think","args":[{"rope":0,"tick":0}]`, `"b1","method":"think","args":[{"rope":0,"tick":0}]`,
	`"s1","method":"apply","args":[` + seat + `,{"kind":"pull","strength":1},{"source":"bot"}]`,
	`"s1","method":"apply","args":[` + seat + `,{"kind":"pull","strength":1},{"source":"bot"}]`,
	`"s1","method":"step","args":[]`, `"s1","method":"outcome","args":["north"]`, `"s1","method":"outcome","args":["south"]`,
	`"s1","method":"events","args":[` + seat + `,0]`,
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// launcher starts Tug for as long as the benchmark runs.
type launcher struct {
	b   *testing.B
	tug string
}

func (l launcher) Launch(ctx context.Context, options engines.LaunchOptions) (engines.Process, error) {
	process, err := launch.Start(ctx, engines.LaunchSpec{Game: "tug", Command: engines.Command{Argv: []string{l.tug}}}, options)
	if err == nil {
		l.b.Cleanup(func() { _ = process.Kill(context.Background()) })
	}
	return process, err
}

// BenchmarkSidecarCalls sets a host-owned match, with every output validated, beside a
// loop that sends the same engine ready-made lines and parses nothing.
func BenchmarkSidecarCalls(b *testing.B) {
	game := launcher{b, bench.Tug(b)}
	medians := bench.Interleave(0, rounds, bareTicks(b.Context(), game), hostedTicks(b.Context(), game))
	calls := float64(ticks * len(oneTick))
	b.ReportMetric(1000*calls/medians[0], "bare-calls/s")
	b.ReportMetric(1000*calls/medians[1], "host-calls/s")
	bench.AtLeast(b, "calls a second, as a share of a bare loop's", medians[0]/medians[1], 0.5)
}

func hostedTicks(ctx context.Context, game launcher) func() {
	config := &sidecar.Config{Clock: "host", Seats: []string{}}
	session := must(config.Open(ctx, engines.Start{Launcher: game}))
	game.b.Cleanup(func() { _ = session.Close(context.Background()) })
	return func() {
		must(0, session.(engines.Restarter).Restart(ctx, nil))
		must(0, session.(engines.Advancer).Advance(ctx, engines.Span{Ticks: ticks}))
		if state := must(session.(engines.StateReader).State(ctx, nil)); state["tick"] != ticks {
			panic(fmt.Sprint("the match stopped early: ", state))
		}
	}
}

func bareTicks(ctx context.Context, game launcher) func() {
	listener := must(wire.Listen(""))
	must(game.Launch(ctx, listener.Env()))
	conn := must(listener.Accept(ctx))
	replies := bufio.NewReaderSize(conn, 64<<10)
	must(replies.ReadSlice('\n')) // hello, after which Tug answers calls while it waits for ready
	call := func(rest string) []byte { return []byte(`{"op":"call","id":1,"session":` + rest + "}\n") }
	var lines [][]byte
	for _, rest := range append([]string{`"s1","method":"create","args":[{"seed":1}]`, `"b1","method":"createBot","args":[` + seat + `,"easy",null]`}, oneTick...) {
		lines = append(lines, call(rest))
		if reply := string(roundTrip(conn, replies, call(rest))); !strings.Contains(reply, `"ok":true,"data"`) {
			panic(reply)
		}
	}
	return func() {
		for range ticks {
			for _, line := range lines[2:] {
				roundTrip(conn, replies, line)
			}
		}
	}
}

func roundTrip(conn net.Conn, replies *bufio.Reader, line []byte) []byte {
	must(conn.Write(line))
	return must(replies.ReadSlice('\n'))
}
