package steps_test

import (
	"fmt"
	"math/rand/v2"
	"os"

	"github.com/brewrun/brewrun/cmd/brewrun/bench"
)

// The size of a large game, as far as its engine's stand-in can be made so.
const (
	manyChoices = 300
	manyWords   = 10_000
	manyRecords = 2000
	manyLogs    = 500
	manyTests   = 2000
	largeFile   = 8 << 20
	largeWidth  = 1920
	largeHeight = 1080
)

func randomOf(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func records(random *rand.Rand, count int) (list []map[string]any) {
	for range count {
		list = append(list, map[string]any{"name": bench.Words(random, 3), "weight": random.IntN(1000), "worn": random.IntN(2) == 0})
	}
	return list
}

func phrases(random *rand.Rand, count int) (list []string) {
	for i := range count {
		list = append(list, fmt.Sprint(bench.Words(random, 3), " ", i))
	}
	return list
}

func self(role string) string {
	path, _ := os.Executable()
	return asJSON([]string{path, role})
}

// onAnyEngine are the cases that need nothing of a game.
var onAnyEngine = []timing{
	{call: "observe"},
	{call: `finding {"title": "All is well", "severity": "info"}`, slow: true},
	{call: call(`agent {"goal": "Look around", "command": ` + self("hasty-agent") + `}`), slow: true},
}
