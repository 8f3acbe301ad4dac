package steps_test

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"log"
	"os"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/brewrun/brewrun/cmd/brewrun/bench"
	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/gabp/server"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

func gabpGames(seed uint64) (small, large game) {
	small.install = func(*testing.B, *bench.Project) string {
		return "engine = \"gabp\"\nignore_errors = [\"on purpose\"]\nlaunch { command = [brewrun.executable, \"sandbox\"] }"
	}
	atChest := []call{"restart", `navTo {"target": "Props/Chest"}`}
	small.cases = slices.Concat(onAnyEngine, []timing{
		{call: `explore {"budget": "20 steps"}`, slow: true},
		{call: `navTo {"target": "Props/Chest"}`, each: []call{"restart"}},
		{call: `choose {"label": "Open"}`, each: atChest},
		{call: `click {"text": "Open"}`, each: atChest},
		{call: `press {"key": "e"}`, each: atChest},
		{call: "targets"},
		{call: `orbit {"target": "Props/Chest"}`, slow: true},
		{call: "capture"},
		{call: `dump {"path": "player"}`},
		{call: `assert {"that": "'Key' in state.player.inventory"}`},
		{call: `wait {"duration": "1s"}`},
		{call: `advance {"ticks": 10}`},
		{call: `move {"direction": "back", "duration": "50ms"}`},
		{call: `look {"yaw": 90}`},
		{call: "save"},
		{call: "load"},
		{call: "restart"},
		{call: "logs"},
		{call: `set {"path": "player.health", "value": 50}`},
		{call: "tools"},
		{call: `call {"name": "sandbox/echo", "args": {"text": "hello"}}`},
		{call: "acknowledge", each: []call{`call {"name": "sandbox/raise", "args": {"text": "on purpose"}}`}},
	})

	large.install = func(*testing.B, *bench.Project) string {
		return fmt.Sprintf("engine = \"gabp\"\nlaunch {\ncommand = %s\nenv = { SEED = \"%d\" }\n}", self("large-game"), seed)
	}
	turn := []call{`choose {"number": 1}`}
	large.cases = []timing{
		{call: "observe", each: turn},
		{call: `choose {"label": "Onward"}`},
		{call: `orbit {"target": "Hall"}`, slow: true},
		{call: "capture", slow: true},
		{call: `dump {"path": "items"}`},
		{call: `assert {"that": "all(state.items, .weight >= 0)"}`},
		{call: `wait {"text": "Onward we go"}`},
		{call: "logs"},
	}
	return small, large
}

// largeGame is a bridge with much to show. It sends no events, so everything has to be asked for.
type largeGame struct {
	sync.Mutex
	turn int
}

func offer[In, Out any](bridge *server.Server, g *largeGame, name string, run func(In) Out) {
	server.Handle(bridge, server.Tool{Name: "playtest/" + name, Title: name, Description: name}, func(_ context.Context, in In) (Out, error) {
		g.Lock()
		defer g.Unlock()
		return run(in), nil
	})
}

func serveLargeGame() {
	type object = map[string]any
	seed, _ := strconv.ParseUint(os.Getenv("SEED"), 10, 64)
	random, g := randomOf(seed), &largeGame{}
	text, items := bench.Words(random, manyWords)+" Onward we go.", records(random, manyRecords)
	view := engines.View{Location: "Hall"}
	for i, label := range append(phrases(random, manyChoices-1), "Onward") {
		view.Choices = append(view.Choices, engines.Choice{Number: i + 1, Label: label})
	}
	var logs []engines.LogEntry
	for i, line := range phrases(random, manyLogs) {
		logs = append(logs, engines.LogEntry{Seq: i + 1, Level: engines.LevelInfo, Message: line})
	}
	frames := map[float64][]byte{}
	frameAt := func(shot engines.Shot) object {
		if frames[shot.Yaw] == nil {
			frames[shot.Yaw] = grainyFrame(seed + uint64(shot.Yaw))
		}
		return object{"png": frames[shot.Yaw]}
	}

	bridge := server.New(server.Options{AgentID: "large", App: wire.Program{Name: "Large", Version: "1"}, Token: os.Getenv(wire.EnvToken)})
	offer(bridge, g, "observe", func(object) engines.View {
		view.Text = fmt.Sprintf("Turn %d. %s", g.turn, text)
		return view
	})
	offer(bridge, g, "choose", func(object) object {
		g.turn++
		return object{}
	})
	offer(bridge, g, "dump", func(object) object { return object{"turn": g.turn, "items": items} })
	offer(bridge, g, "logs", func(args map[string]int) object { return object{"entries": logs[args["since"]:]} })
	offer(bridge, g, "capture", func(object) object { return frameAt(engines.Shot{}) })
	offer(bridge, g, "orbit", frameAt)
	log.Fatal(bridge.ServeLaunched(context.Background(), os.Getenv, os.Stdin, os.Stdout))
}

// grainyFrame packs to a few megabytes, as a textured scene does.
func grainyFrame(seed uint64) []byte {
	random, frame := randomOf(seed), image.NewRGBA(image.Rect(0, 0, largeWidth, largeHeight))
	for y := range largeHeight {
		for x := range largeWidth {
			grain := random.IntN(8)
			frame.SetRGBA(x, y, color.RGBA{uint8(x/8 + grain), uint8(y/5 + grain), uint8(int(seed%128) + grain), 255})
		}
	}
	var data bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&data, frame)
	return data.Bytes()
}
