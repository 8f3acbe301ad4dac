// Package scale_test measures brewrun's commands on small and large inputs, and how their cost grows.
package scale_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/brewrun/brewrun/cmd/brewrun/bench"
)

const (
	file = "campaign.hcl"
	// The game is reused, so that brewrun is measured and not ten thousand launches.
	reused = `game "cellar" {
		engine = "gabp"
		reuse  = true
		launch { command = [brewrun.executable, "sandbox"] }
		reset {
			restart {}
		}
	}
	`
)

// pairs writes steps that all differ, so that nothing is saved by sharing them.
func pairs(from, steps int) string {
	var text strings.Builder
	for i := from; i < from+steps; i += 2 {
		fmt.Fprintf(&text, "look { yaw = %d.%03d }\nassert { that = \"state.player.health > -%d\" }\n", i%360, i%1000, i)
	}
	return text.String()
}

func scenario(name any, body string) string {
	return fmt.Sprintf("scenario \"%v\" {\n%s}\n", name, body)
}

func forEach(count int) string {
	return fmt.Sprintf("for_each = flatten([for a in range(%d) : [for b in range(100) : a * 100 + b]])\n", count/100)
}

// shape is a way to write a campaign of some size. It is measured at its small size, and at ten times that.
type shape struct {
	name  string
	small int
	write func(size int) (campaign string, scenarios, steps int)
}

var shapes = []shape{
	{"scenarios written out", 1000, func(size int) (string, int, int) {
		var text strings.Builder
		for i := range size {
			text.WriteString(scenario(i, pairs(2*i, 2)))
		}
		return text.String(), size, 2 * size
	}},
	{"scenarios by for_each", 1000, func(size int) (string, int, int) {
		return scenario("each", forEach(size)+"look { yaw = each.value % 360 }\nassert { that = \"state.player.health > -each.value\" }\n"), size, 2 * size
	}},
	{"steps written out", 10_000, func(size int) (string, int, int) { return scenario("long", pairs(0, size)), 1, size }},
	{"steps by for_each", 10_000, func(size int) (string, int, int) {
		return scenario("each", forEach(size/100)+pairs(0, 100)), size / 100, size
	}},
	{"steps by repeat", 10_000, func(size int) (string, int, int) {
		return scenario("long", fmt.Sprintf("repeat {\ntimes = %d\n%s}\n", size/2, pairs(0, 2))), 1, size
	}},
}

var commands = [][]string{{"check", file}, {"run", file, "--workers", "1"}, {"report", "brewrun-out"}, {"merge", "brewrun-out", "--out", "merged"}}

func (s shape) measure(b *testing.B, size int) (costs []bench.Cost) {
	campaign, scenarios, steps := s.write(size)
	project := bench.NewProject(b).Write(file, reused+campaign)
	for _, args := range commands {
		costs = append(costs, project.Measure(args...))
	}
	expectPlayed(b, project, "merged", scenarios, steps)
	return costs
}

func expectPlayed(b *testing.B, project *bench.Project, out string, scenarios, steps int) {
	report, played := project.Report(out), 0
	for _, one := range report.Scenarios {
		played += one.StepCount
	}
	if report.Totals.Passed != scenarios || played < steps {
		b.Fatalf("%d scenarios passed with %d steps, not %d with %d", report.Totals.Passed, played, scenarios, steps)
	}
}

// A session's steps are a campaign's, one call at a time.
func session(b *testing.B, steps int) bench.Cost {
	project := bench.NewProject(b).Write(file, bench.Sandbox)
	client := bench.Connect(b, project.Command("mcp", file, "--out", "session"))
	cost := bench.Meter(client.Cmd, func() {
		for i := 0; i < steps; i += 2 {
			client.Call("look", fmt.Sprintf(`{"yaw":%d}`, i%360), "Brewhouse")
			client.Call("assert", fmt.Sprintf(`{"that":"state.player.health > -%d"}`, i), "OK")
		}
		client.Close()
	})
	expectPlayed(b, project, "session", 1, steps)
	return cost
}

// BenchmarkGrowth sets each command's time and peak memory at 10,000 scenarios or 100,000 steps beside those at a tenth of that.
func BenchmarkGrowth(b *testing.B) {
	rows := [][]string{{"Campaign", "Command", "Time, ms", "Processor, ms", "Peak memory, MiB"}}
	compare := func(b *testing.B, what string, size int, command string, small, large bench.Cost) {
		both := func(from, to float64) string { return bench.Figure(from) + " → " + bench.Figure(to) }
		rows = append(rows, []string{
			fmt.Sprintf("%d → %d %s", size, 10*size, what), "`" + command + "`",
			both(small.WallMS, large.WallMS), both(small.CPUMS, large.CPUMS), both(small.PeakMiB, large.PeakMiB),
		})
		bench.Growth(b, command, small, large)
	}
	for _, s := range shapes {
		b.Run(s.name, func(b *testing.B) {
			small, large := s.measure(b, s.small), s.measure(b, 10*s.small)
			for i, args := range commands {
				compare(b, s.name, s.small, args[0], small[i], large[i])
			}
		})
	}
	b.Run("session", func(b *testing.B) {
		compare(b, "steps of one session", 10_000, "mcp", session(b, 10_000), session(b, 100_000))
	})
	bench.Table("Growth", rows)
}
