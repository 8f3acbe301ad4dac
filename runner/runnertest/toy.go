// Package runnertest is a toy engine in memory, for specs of the language and the runner themselves.
package runnertest

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/png"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/brewrun/brewrun/engines"
)

// Toy is the engine "toy". Its game is a hall with a mine, and its commands misbehave on request.
type Toy struct {
	mu                 sync.Mutex
	opened, open, most int
	actions            []string
}

// Names implements engines.Engine.
func (t *Toy) Names() []string { return []string{"toy"} }

// NewConfig implements engines.Engine.
func (t *Toy) NewConfig() engines.Config { return &ToyConfig{toy: t} }

// Sessions counts those ever opened, those still open, and the most that were open at once.
func (t *Toy) Sessions() (opened, open, most int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.opened, t.open, t.most
}

// Actions lists the choices and commands that reached any session.
func (t *Toy) Actions() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.actions)
}

// ToyConfig is the toy's attributes.
type ToyConfig struct {
	Path    engines.Path   `json:"path,omitempty"`
	Seed    int64          `json:"seed,omitempty"`
	Token   engines.Secret `json:"token,omitempty"`
	Address string         `json:"address,omitempty"`

	toy *Toy
}

// Check implements engines.Config.
func (c *ToyConfig) Check(bool) error { return nil }

// Prototype implements engines.Config.
func (c *ToyConfig) Prototype() engines.Session { return (*toyGame)(nil) }

// GameSeed implements engines.Seeded.
func (c *ToyConfig) GameSeed() int64 { return c.Seed }

// Identity implements engines.Shared.
func (c *ToyConfig) Identity(bool) string { return c.Address }

// Open implements engines.Config.
func (c *ToyConfig) Open(context.Context, engines.Start) (engines.Session, error) {
	t := c.toy
	t.mu.Lock()
	defer t.mu.Unlock()
	t.opened, t.open = t.opened+1, t.open+1
	t.most = max(t.most, t.open)
	return &toyGame{toy: t, state: map[string]any{"gold": 0, "copy": t.opened, "bag": []any{"lamp"}}}, nil
}

type toyGame struct {
	toy    *Toy
	state  map[string]any
	faults []engines.Fault
	frozen bool
	clock  time.Duration
}

func (g *toyGame) Close(context.Context) error {
	g.toy.mu.Lock()
	defer g.toy.mu.Unlock()
	g.toy.open--
	return nil
}

func (g *toyGame) did(action string) {
	g.toy.mu.Lock()
	defer g.toy.mu.Unlock()
	g.toy.actions = append(g.toy.actions, action)
}

// After this much game time the gate opens.
const gateOpens = 40 * time.Second

func (g *toyGame) Observe(context.Context) (engines.View, error) {
	view := engines.View{Location: "Hall", Text: "A **quiet** hall.", Choices: []engines.Choice{
		{Label: "Dig", Target: "Mine"}, {Label: "It’s  late"}, {Label: "Door", Target: "East"}, {Label: "Door", Target: "West"},
		{Label: "Ladder", Unavailable: "it is disabled"},
	}}
	if g.clock >= gateOpens {
		view.Text, view.Choices = view.Text+" The gate opens.", append(view.Choices, engines.Choice{Label: "Gate"})
	}
	for i := range view.Choices {
		view.Choices[i].Number = i + 1
	}
	return view, nil
}

func (g *toyGame) Choose(ctx context.Context, choice engines.Choice, _ map[string]any) error {
	g.did(choice.Label + choice.Target)
	return g.Set(ctx, "gold", g.state["gold"].(int)+1)
}

func (g *toyGame) Set(_ context.Context, path string, value any) error {
	g.state = maps.Clone(g.state)
	g.state[path] = value
	return nil
}

func (g *toyGame) State(_ context.Context, keys []string) (map[string]any, error) {
	state := maps.Clone(g.state)
	maps.DeleteFunc(state, func(key string, _ any) bool { return keys != nil && !slices.Contains(keys, key) })
	state["now"] = int(time.Now().UnixMilli())
	return state, nil
}

func (g *toyGame) Skip(context.Context) (time.Duration, bool, error) {
	if g.clock >= gateOpens {
		return 0, false, nil
	}
	g.clock += 10 * time.Second
	return 10 * time.Second, true, nil
}

// Capture draws one pixel for each piece of gold, so a new game's frame is blank.
func (g *toyGame) Capture(context.Context) ([]byte, error) {
	frame := image.NewGray(image.Rect(0, 0, 8, 8))
	for x := range g.state["gold"].(int) {
		frame.SetGray(x, 7, color.Gray{Y: 255})
	}
	var data bytes.Buffer
	err := png.Encode(&data, frame)
	return data.Bytes(), err
}

// Orbit has a camera that is stuck.
func (g *toyGame) Orbit(ctx context.Context, _ engines.Shot) ([]byte, error) { return g.Capture(ctx) }

func (g *toyGame) Call(ctx context.Context, name string, args map[string]any) (any, error) {
	g.did(name)
	switch name {
	case "error", "note":
		g.faults = append(g.faults, engines.Fault{Code: engines.CodeGameError, Message: args["text"].(string), Note: name == "note"})
	case "block":
		g.faults = append(g.faults, engines.Fault{Code: engines.CodeBlockedHost, Message: "blocked fonts.example", Note: true})
	case "slow", "freeze":
		g.frozen = name == "freeze"
		<-ctx.Done()
		return nil, ctx.Err()
	case "panic":
		panic("the toy broke")
	}
	return map[string]any{"name": name, "args": args}, nil
}

func (g *toyGame) Faults(context.Context) ([]engines.Fault, error) {
	faults := g.faults
	g.faults = nil
	return faults, nil
}

func (g *toyGame) Ping(context.Context) error {
	if g.frozen {
		return context.DeadlineExceeded
	}
	return nil
}
