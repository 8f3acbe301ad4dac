// Package steps_test times every step on every engine, through a campaign, MCP and the shell.
package steps_test

import (
	"cmp"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/brewrun/brewrun/cmd/brewrun/bench"
)

// The test binary is also the large GABP game, and the agent.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "large-game":
		serveLargeGame()
	case "hasty-agent":
		serveHastyAgent()
	default:
		m.Run()
	}
}

// call is a step's name, and then its arguments as JSON if it has any.
type call string

func (c call) split() (step, args string) {
	step, args, _ = strings.Cut(string(c), " ")
	return step, cmp.Or(args, "{}")
}

// timing is one case: a step to time, for some rounds.
type timing struct {
	call call
	// first is played once, and each before every round. Neither is timed.
	first, each []call
	// slow takes fewer rounds.
	slow bool
}

func (t timing) step() string {
	step, _ := t.call.split()
	return step
}

func (t timing) rounds() int {
	if t.slow {
		return 3
	}
	return 9
}

// game is a game with the cases that are played on it, in order.
type game struct {
	// install puts a fresh one in the project, and returns the body of its game block.
	install func(b *testing.B, project *bench.Project) string
	cases   []timing
}

// table is an engine's games. The small one must have a case for every step that the engine can do.
type table func(seed uint64) (small, large game)

var tables = map[string]table{"twine": twineGames, "gabp": gabpGames, "unity": unityGames, "unreal": unrealGames, "sidecar": sidecarGames}

// abilities asks the binary which steps each engine can do.
func abilities(b *testing.B) (engines []string, steps map[string][]string) {
	var listed []struct {
		Name    string
		Engines []string
	}
	bench.Check(b, json.Unmarshal([]byte(bench.NewProject(b).Output("steps", "--json")), &listed))
	steps = map[string][]string{}
	for _, step := range listed {
		for _, engine := range step.Engines {
			if steps[engine] = append(steps[engine], step.Name); len(steps[engine]) == 1 {
				engines = append(engines, engine)
			}
		}
	}
	return engines, steps
}

// BenchmarkSteps prints a table for each engine, of each step's median time.
func BenchmarkSteps(b *testing.B) {
	engines, steps := abilities(b)
	for _, engine := range engines {
		b.Run(engine, func(b *testing.B) {
			if tables[engine] == nil {
				b.Fatal("this engine has no cases")
			}
			small, large := tables[engine](bench.Seed(b))
			rows := [][]string{{"Step"}}
			for _, step := range steps[engine] {
				if !slices.ContainsFunc(small.cases, func(t timing) bool { return t.step() == step }) {
					b.Fatalf("%s has no case", step)
				}
				rows = append(rows, []string{"`" + step + "`"})
			}
			for i, played := range []game{small, large} {
				for _, way := range interfaces {
					heading := []string{"small", "large"}[i] + "/" + way.name
					b.Run(heading, func(b *testing.B) {
						project := bench.NewProject(b)
						times := way.play(b, project, declare(played.install(b, project), steps[engine]), played.cases)
						addColumn(rows, strings.Replace(heading, "/", ", ", 1), steps[engine], times)
					})
				}
			}
			if len(rows[0]) > 1 {
				bench.Table("Milliseconds for a step: "+engine, rows)
			}
		})
	}
}

func addColumn(rows [][]string, heading string, steps []string, times samples) {
	rows[0] = append(rows[0], heading)
	for i, step := range steps {
		cell := ""
		if times[step] != nil {
			cell = bench.Figure(bench.Median(times[step]))
		}
		rows[i+1] = append(rows[i+1], cell)
	}
}

func asJSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}
