package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/gabp/server"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

const (
	channelRoom   = "game/room"
	channelItem   = "game/item"
	channelSignal = "sandbox/signal"

	// tagProbe offers a tool to `brewrun conform gabp`.
	tagProbe = "conformance"
)

func about(name, description string, tags ...string) server.Tool {
	_, verb, _ := strings.Cut(strings.ReplaceAll(name, "_", " "), "/")
	return server.Tool{Name: name, Title: strings.ToUpper(verb[:1]) + verb[1:], Description: description, Tags: tags}
}

// reading offers a tool that looks at the game.
func reading[In, Out any](g *game, name, description string, run func(In) (Out, error)) {
	server.Handle(g.bridge, about(name, description, "read-only"), func(_ context.Context, in In) (Out, error) {
		g.Lock()
		defer g.Unlock()
		return run(in)
	})
}

// acting offers a tool that changes the game.
func acting[In, Out any](g *game, name, description string, run func(In) (Out, error), tags ...string) {
	server.Handle(g.bridge, about(name, description, append(tags, "action")...), func(_ context.Context, in In) (out Out, err error) {
		g.change(func() { out, err = run(in) })
		return out, err
	})
}

// change announces the game as it is afterwards. It does not defer the unlock: a crash takes the game with it.
func (g *game) change(apply func()) {
	g.Lock()
	apply()
	g.bridge.Emit(wire.ChannelChanged, map[string]any{"view": g.view(), "state": g.state(), "logSeq": g.logSeq})
	g.Unlock()
}

func silent[In any](run func(In) error) func(In) (struct{}, error) {
	return func(in In) (struct{}, error) { return struct{}{}, run(in) }
}

type (
	saved struct {
		Snapshot string `json:"snapshot"`
	}
	restartArgs struct {
		Seed *int64 `json:"seed,omitempty"`
	}
	setArgs struct {
		Path  string `json:"path"`
		Value any    `json:"value"`
	}
	logsArgs struct {
		Since int `json:"since,omitempty" jsonschema:"Only entries with a greater seq."`
	}
	logged struct {
		Entries []engines.LogEntry `json:"entries"`
	}
)

func (g *game) offerPlaytest() {
	reading(g, "playtest/observe", "What the player sees.", func(struct{}) (engines.View, error) { return g.view(), nil })
	reading(g, "playtest/dump", "The game's state, or one object's.", g.dump)
	reading(g, "playtest/capture", "A picture of the player's view.", g.capture)
	reading(g, "playtest/orbit", "A picture of a target from a free camera.", g.orbit)
	reading(g, "playtest/targets", "The things that the player can walk to now.", g.reachable)
	reading(g, "playtest/logs", "The game's recent log.", g.readLog)
	reading(g, "playtest/save", "Record this moment.", g.save)
	acting(g, "playtest/load", "Return to a recorded moment.", silent(g.load))
	acting(g, "playtest/choose", "Take a choice from the view.", silent(g.choose))
	acting(g, "playtest/nav_to", "Walk to a target or a position.", g.navTo)
	acting(g, "playtest/move", "Walk straight for a while.", g.move)
	acting(g, "playtest/look", "Face a target, or a yaw and pitch.", silent(g.look))
	acting(g, "playtest/press", "Press a key.", silent(g.press))
	acting(g, "playtest/click", "Click a button.", silent(g.click))
	acting(g, "playtest/advance", "Let game time pass.", silent(g.advance))
	acting(g, "playtest/set", "Write a variable.", silent(func(args setArgs) error { return g.set(args.Path, args.Value) }))
	acting(g, "playtest/restart", "Start a new game.", silent(g.restart))
}

func (g *game) readLog(args logsArgs) (logged, error) {
	return logged{slices.DeleteFunc(slices.Clone(g.logs), func(entry engines.LogEntry) bool { return entry.Seq <= args.Since })}, nil
}

func (g *game) save(struct{}) (saved, error) {
	data, err := json.Marshal(g.world)
	return saved{string(data)}, err
}

func (g *game) load(args saved) error {
	loaded := world{Inventory: []string{}}
	if err := json.Unmarshal([]byte(args.Snapshot), &loaded); err != nil || roomAt(loaded.At) == "" {
		return errors.New("that is not a snapshot of this game")
	}
	g.world = loaded
	return nil
}

func (g *game) restart(args restartArgs) error {
	if args.Seed == nil {
		args.Seed = &g.Seed
	}
	g.world = newWorld(*args.Seed)
	g.log(engines.LevelInfo, "a new game, with seed %d", g.Seed)
	return nil
}

type (
	echoArgs struct {
		Text   string `json:"text"`
		Number int64  `json:"number,omitempty"`
	}
	sleepArgs struct {
		Milliseconds uint16 `json:"milliseconds"`
	}
	textArgs struct {
		Text string `json:"text"`
	}
)

// offerProbes adds the tools that test a client, not the game.
func (g *game) offerProbes() {
	server.Handle(g.bridge, about("sandbox/echo", "Return the arguments.", "diagnostic", tagProbe),
		func(_ context.Context, args echoArgs) (echoArgs, error) { return args, nil })
	server.Handle(g.bridge, about("sandbox/sleep", "Answer after a while, without stopping the game.", "diagnostic", tagProbe),
		func(ctx context.Context, args sleepArgs) (sleepArgs, error) {
			select {
			case <-time.After(time.Duration(args.Milliseconds) * time.Millisecond):
			case <-ctx.Done():
			}
			return args, ctx.Err()
		})
	server.Handle(g.bridge, about("sandbox/signal", "Send the text as an event on "+channelSignal+".", "diagnostic", tagProbe),
		func(_ context.Context, args textArgs) (struct{}, error) {
			g.bridge.Emit(channelSignal, args)
			return struct{}{}, nil
		})
	acting(g, "sandbox/raise", "Raise the text as an error of the game, which opens attention.", silent(func(args textArgs) error {
		if args.Text == "" {
			return wire.Errorf(wire.CodeInvalidParams, "text is empty")
		}
		g.raise(args.Text)
		return nil
	}), tagProbe)
}

func (g *game) offerData() {
	state := func() map[string]any {
		g.Lock()
		defer g.Unlock()
		return g.state()
	}
	g.bridge.HandleState(state, func(field string, value any) (err error) {
		g.change(func() { err = g.set(field, value) })
		return err
	})
	g.bridge.AddResource(server.Resource{
		URI: "gabp://game/state", Name: "State", MimeType: "application/json", Read: func() any { return state() },
	})
	g.bridge.AddResource(server.Resource{
		URI: "gabp://game/floor-plan", Name: "Floor plan", MimeType: "text/plain",
		Read: func() any { return []byte(strings.Join(floorPlan[:], "\n")) },
	})
}
