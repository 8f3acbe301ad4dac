package steps_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/brewrun/brewrun/cmd/brewrun/bench"
)

// On the host's clock, brewrun is timed and not the game's pace.
func tugWith(attribute string) func(*testing.B, *bench.Project) string {
	return func(b *testing.B, _ *bench.Project) string {
		return fmt.Sprintf("engine = \"sidecar\"\nclock = \"host\"\n%s\nlaunch { command = [%q] }", attribute, bench.Tug(b))
	}
}

// Tug has one size, so its large game is a long match between two bots.
func sidecarGames(seed uint64) (small, large game) {
	afresh := []call{"restart"}
	small.install = tugWith("")
	small.cases = slices.Concat(onAnyEngine, []timing{
		{call: `explore {"budget": "20 steps"}`, slow: true},
		{call: `choose {"label": "pull", "args": {"strength": 3}}`, each: afresh},
		{call: `dump {"target": "all"}`},
		{call: `assert {"that": "state.rope == 3"}`},
		{call: `wait {"until": "state.tick == 3"}`, each: afresh},
		{call: `advance {"ticks": 1}`, each: afresh},
		{call: "save"},
		{call: "load"},
		{call: "restart"},
		{call: `call {"name": "outcome"}`},
	})

	large.install = tugWith(fmt.Sprintf("seats = []\nmatch = { seed = %d }", seed%1_000_000))
	large.cases = []timing{
		{call: `wait {"until": "state.tick == 1000"}`, each: afresh, slow: true},
		{call: `advance {"ticks": 1000}`, each: afresh, slow: true},
		{call: "save"},
		{call: "load", slow: true},
	}
	return small, large
}
