package steps_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/brewrun/brewrun/cmd/brewrun/bench"
	"github.com/brewrun/brewrun/engines/unreal/unrealtest"
)

const stop call = `play {"playing": false}`

func unityWith(tests int) func(*testing.B, *bench.Project) string {
	return func(b *testing.B, project *bench.Project) string {
		var listed strings.Builder
		for i := range tests {
			fmt.Fprintf(&listed, "EditMode Chest.Opens%d Passed\n", i)
		}
		bench.UnityEditor(b, project.Write("Assets/Tests.txt", listed.String()).Dir, nil)
		return `engine = "unity"
			project = "."
			ignore_errors = ["the lever is stuck", "the cask leaks"]
			watch "player" {
				target    = "Player"
				component = "Inventory"
			}`
	}
}

func unityGames(seed uint64) (small, large game) {
	small.install = unityWith(1)
	small.cases = slices.Concat([]timing{
		{call: `tests {"mode": "edit"}`, slow: true},
		{call: `scene {"path": "Assets/Cellar.unity"}`},
		{call: "play", each: []call{stop}, slow: true},
		{call: "restart", slow: true},
	}, onAnyEngine, []timing{
		{call: `explore {"budget": "3 steps"}`, slow: true},
		{call: `navTo {"position": {"x": 0, "y": 0, "z": -7}}`, each: []call{`navTo {"position": {"x": 0, "y": 0, "z": -8}}`}, slow: true},
		{call: `choose {"label": "Light the torch"}`},
		{call: `click {"text": "Light the torch"}`},
		{call: `press {"key": "e"}`},
		{call: "targets"},
		{call: `orbit {"target": "Props/Chest"}`, slow: true},
		{call: "capture"},
		{call: `dump {"target": "Props/Chest"}`},
		{call: `assert {"that": "state.player.health > 0"}`},
		{call: `wait {"text": "The torch is lit"}`},
		{call: `advance {"ticks": 1}`},
		{call: `move {"direction": "forward", "duration": "20ms"}`},
		{call: `look {"yaw": 90}`},
		{call: "logs"},
		{call: `set {"path": "player.health", "value": 50}`},
		{call: "tools"},
		{call: `call {"name": "ping"}`},
	})

	large.install = unityWith(manyTests)
	large.cases = []timing{
		{call: `tests {"mode": "edit"}`, slow: true},
		// The bridge reads no longer list than this whole.
		{call: call(`set {"path": "player.items", "value": ` + asJSON(phrases(randomOf(seed), 1000)) + `}`), first: []call{"play"}},
		{call: `choose {"label": "Light the torch"}`},
		{call: `dump {"path": "player"}`},
		{call: `assert {"that": "len(state.player.items) == 1000"}`},
		{call: "logs", first: []call{call(fmt.Sprintf(`call {"name": "mishap.chatter", "args": {"lines": %d}}`, manyLogs))}},
	}
	return small, large
}

// The mock's limit on calls is raised, so that brewrun is timed and not its pacing.
func unrealWith(logs []string) func(*testing.B, *bench.Project) string {
	const callsPerMinute = 1_000_000
	return func(b *testing.B, _ *bench.Project) string {
		unlogged := logs
		editor, err := unrealtest.Start(unrealtest.Options{CallsPerMinute: callsPerMinute, Before: func(game *unrealtest.Game, _ string, _ map[string]any) unrealtest.Mishap {
			for _, line := range unlogged {
				game.Log("LogTemp", "Log", line)
			}
			unlogged = nil
			return unrealtest.None
		}})
		bench.Check(b, err)
		b.Cleanup(func() { _ = editor.Close() })
		return fmt.Sprintf(`engine = "unreal"
			url = "http://127.0.0.1:%d/mcp"
			calls_per_minute = %d
			watch "inventory" {
				target    = "PlayerPawn"
				component = "Inventory"
			}`, editor.Port, callsPerMinute)
	}
}

func unrealGames(seed uint64) (small, large game) {
	atChest := []call{"restart", `navTo {"target": "Chest"}`}
	small.install = unrealWith(nil)
	small.cases = slices.Concat([]timing{
		{call: `tests {"filter": "Chest"}`},
		{call: `scene {"path": "/Game/Maps/Cellar"}`},
		{call: "play", each: []call{stop}},
		{call: "restart"},
	}, onAnyEngine, []timing{
		{call: `navTo {"target": "Chest"}`, each: []call{"restart"}},
		{call: `explore {"budget": "3 steps"}`, slow: true},
		{call: `choose {"label": "Open"}`, each: atChest},
		{call: `press {"key": "SpaceBar"}`},
		{call: `orbit {"target": "Chest"}`, slow: true},
		{call: "capture"},
		{call: `dump {"target": "Chest"}`},
		{call: `assert {"that": "'Key' in state.inventory.Items"}`},
		{call: `wait {"duration": "1s"}`},
		{call: `advance {"ticks": 10}`},
		{call: "logs"},
		{call: `set {"path": "inventory.Items", "value": ["Key"]}`},
		{call: `call {"name": "inspect.get_world_settings"}`},
	})

	random := randomOf(seed)
	large.install = unrealWith(phrases(random, manyLogs))
	large.cases = []timing{
		{call: call(`set {"path": "inventory.Items", "value": ` + asJSON(phrases(random, manyRecords)) + `}`), first: []call{"play"}},
		{call: `press {"key": "SpaceBar"}`},
		{call: `dump {"path": "inventory"}`},
		{call: call(fmt.Sprintf(`assert {"that": "len(state.inventory.Items) == %d"}`, manyRecords))},
		{call: "logs"},
	}
	return small, large
}
