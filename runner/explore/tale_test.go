package explore_test

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/brewrun/brewrun/engines"
)

// tale is an engine whose game is a function that writes each page.
type tale struct {
	write func(p *page)
	// lacks names the steps that the game cannot do.
	lacks   []string
	places  []engines.Place
	workers int
	// attached is the one game of a tale that is already running.
	attached *page
	open     atomic.Int32
}

// page is a moment of a tale. Only vars is shown to brewrun; visits and waited are hidden.
type page struct {
	at           string
	vars, visits map[string]int
	typed        string
	waited       time.Duration
	view         engines.View
	effects      []func()
	args         map[string]any
	timer        time.Duration
	faults       []engines.Fault
	dead         engines.Code
}

func (p *page) link(label, to string, effects ...func()) {
	p.view.Choices = append(p.view.Choices, engines.Choice{Number: len(p.effects) + 1, Label: label, Target: to})
	p.effects = append(p.effects, func() {
		p.at, p.waited = to, 0
		p.visits[to]++
		for _, effect := range effects {
			effect()
		}
	})
}

// links leads to places under their own names.
func (p *page) links(places ...string) {
	for _, place := range places {
		p.link(place, place)
	}
}

func (p *page) add(name string, amount int) func() { return func() { p.vars[name] += amount } }
func (p *page) set(name string, value int) func()  { return func() { p.vars[name] = value } }

func (p *page) raise(when bool, message string) func() {
	return func() {
		if when {
			p.faults = append(p.faults, engines.Fault{Code: engines.CodeGameError, Message: message, Location: p.at})
		}
	}
}

func newPage() *page {
	return &page{at: "Start", vars: map[string]int{"key": 0}, visits: map[string]int{}}
}

func (p *page) clone() *page {
	return &page{at: p.at, vars: maps.Clone(p.vars), visits: maps.Clone(p.visits), typed: p.typed, waited: p.waited}
}

func (t *tale) Names() []string           { return []string{"tale"} }
func (t *tale) NewConfig() engines.Config { return &taleConfig{t} }

type taleConfig struct{ tale *tale }

func (c *taleConfig) Check(bool) error           { return nil }
func (c *taleConfig) Prototype() engines.Session { return &telling{tale: c.tale} }

func (c *taleConfig) Atlas() (engines.Atlas, error) {
	return engines.Atlas{Start: "Start", Places: c.tale.places}, nil
}

func (c *taleConfig) Identity(bool) string {
	return map[bool]string{true: "tale"}[c.tale.attached != nil]
}

func (c *taleConfig) Open(context.Context, engines.Start) (engines.Session, error) {
	c.tale.open.Add(1)
	if c.tale.attached != nil {
		return &telling{c.tale, c.tale.attached}, nil
	}
	return &telling{c.tale, newPage()}, nil
}

type telling struct {
	tale *tale
	*page
}

func (t *telling) Close(context.Context) error {
	t.tale.open.Add(-1)
	return nil
}

func (t *telling) Refuses(step string) error {
	if slices.Contains(t.tale.lacks, step) {
		return engines.Errorf(engines.CodeUnsupported, "no %s", step)
	}
	return nil
}

func (t *telling) Observe(context.Context) (engines.View, error) {
	t.view, t.effects, t.timer = engines.View{Location: t.at}, nil, 0
	t.tale.write(t.page)
	return t.view, nil
}

func (t *telling) State(context.Context, []string) (map[string]any, error) {
	state := map[string]any{"typed": t.typed}
	for name, value := range t.vars {
		state[name] = value
	}
	return state, nil
}

func (t *telling) Choose(_ context.Context, choice engines.Choice, args map[string]any) error {
	t.args = args
	if t.effects[choice.Number-1](); t.dead != "" {
		return engines.Errorf(t.dead, "the tale is %s", t.dead)
	}
	return nil
}

func (t *telling) Fill(_ context.Context, _ engines.Input, value any) error {
	t.typed = value.(string)
	return nil
}

func (t *telling) Skip(context.Context) (time.Duration, bool, error) {
	left := max(t.timer-t.waited, 0)
	t.waited += left
	return left, left > 0, nil
}

func (t *telling) Advance(_ context.Context, span engines.Span) error {
	t.waited += span.Duration.Std()
	return nil
}

func (t *telling) Faults(context.Context) ([]engines.Fault, error) {
	faults := t.faults
	t.faults = nil
	return faults, nil
}

func (t *telling) Save(context.Context) (engines.Snapshot, error) { return t.clone(), nil }

func (t *telling) Load(_ context.Context, snapshot engines.Snapshot) error {
	*t.page = *snapshot.(*page).clone()
	return nil
}

func (t *telling) Restart(context.Context, *int64) error {
	*t.page = *newPage()
	return nil
}
