package serve_test

import (
	"context"
	"slices"
	"sync"

	"github.com/brewrun/brewrun/engines"
)

// parlour is an engine in memory that tells what reached its games, and holds a command open on request.
type parlour struct {
	// labels are the choices. Each leads to the location of that name.
	labels []string
	// proceed ends a "play.hold".
	proceed chan struct{}

	mu             sync.Mutex
	reached        []string
	inside, most   int
	opened, closed int
}

func (p *parlour) Names() []string           { return []string{"parlour"} }
func (p *parlour) NewConfig() engines.Config { return &parlourConfig{parlour: p} }

func (p *parlour) Reached() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.reached)
}

func (p *parlour) count(counter *int, by int) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	*counter += by
	p.most = max(p.most, p.inside)
	return *counter
}

func (p *parlour) log(what string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.reached = append(p.reached, what)
}

type parlourConfig struct {
	Address string `json:"address,omitempty"`
	Seed    int64  `json:"seed,omitempty"`
	parlour *parlour
}

func (c *parlourConfig) Check(bool) error           { return nil }
func (c *parlourConfig) Prototype() engines.Session { return (*room)(nil) }
func (c *parlourConfig) Identity(bool) string       { return c.Address }
func (c *parlourConfig) GameSeed() int64            { return c.Seed }

func (c *parlourConfig) Atlas() (engines.Atlas, error) {
	return engines.Atlas{Start: "Hall", Places: []engines.Place{{Name: "Hall"}, {Name: "Left"}, {Name: "Secret ending"}}}, nil
}

func (c *parlourConfig) Open(context.Context, engines.Start) (engines.Session, error) {
	return &room{parlour: c.parlour, board: &board{location: "Hall", text: "A hall.", copy: c.parlour.count(&c.parlour.opened, 1)}}, nil
}

type board struct {
	location, text string
	copy, moves    int
	// later are the faults that come after the next look for them.
	faults, later []engines.Fault
	// freezes means that it will be frozen after that look.
	freezes, frozen bool
	// dawdles means that its first try to settle runs out of time, and a second brings an error.
	dawdles, dawdled bool
}

type room struct {
	*parlour
	*board
	seat string
}

func (r *room) Close(context.Context) error {
	r.count(&r.closed, 1)
	return nil
}

func (r *room) Seat(name string) (engines.Session, error) {
	return &room{r.parlour, r.board, name}, nil
}

func (r *room) Observe(context.Context) (engines.View, error) {
	view := engines.View{Location: r.location, Text: r.text, Status: "hand of " + r.seat}
	for i, label := range r.labels {
		view.Choices = append(view.Choices, engines.Choice{Number: i + 1, Label: label})
	}
	return view, nil
}

func (r *room) Choose(_ context.Context, choice engines.Choice, _ map[string]any) error {
	r.log(choice.Label)
	r.location = choice.Label
	r.moves++
	return nil
}

func (r *room) State(context.Context, []string) (map[string]any, error) {
	return map[string]any{"moves": r.moves, "copy": r.copy}, nil
}

func (r *room) Set(_ context.Context, _ string, value any) error {
	r.log("set")
	r.text = value.(string)
	return nil
}

func (r *room) Upload(_ context.Context, _ engines.Locator, file engines.File) error {
	r.log("upload " + string(file.Data))
	return nil
}

func (r *room) Frame(context.Context) ([]byte, error) {
	r.log("frame")
	return []byte("\x89PNG\r\n\x1a\n"), nil
}

func (r *room) Ping(context.Context) error {
	if r.frozen {
		return context.DeadlineExceeded
	}
	return nil
}

func (r *room) Settle(ctx context.Context) error {
	switch {
	case r.dawdled:
		r.faults = []engines.Fault{{Code: engines.CodeGameError, Message: "the echo is undefined"}}
	case r.dawdles:
		r.dawdled = true
		<-ctx.Done()
	}
	return ctx.Err()
}

func (r *room) Faults(ctx context.Context) (faults []engines.Fault, _ error) {
	if r.frozen {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	r.frozen = r.freezes
	faults, r.faults, r.later = r.faults, r.later, nil
	return faults, nil
}

func (r *room) Call(ctx context.Context, name string, args map[string]any) (any, error) {
	r.count(&r.inside, 1)
	defer r.count(&r.inside, -1)
	r.log(name)
	switch name {
	case "play.hold":
		defer r.log("held")
		select {
		case <-r.proceed:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	case "play.panic":
		panic("the parlour broke")
	case "play.error":
		r.faults = append(r.faults, engines.Fault{Code: engines.CodeGameError, Message: "the lamp is undefined"})
	case "play.later":
		r.later = []engines.Fault{{Code: engines.CodeGameError, Message: "the timer is undefined"}}
	case "play.dawdle":
		r.dawdles = true
	case "play.freeze":
		r.freezes = true
	case "play.crash":
		return nil, engines.Errorf(engines.CodeCrashed, "the game crashed")
	}
	return args, nil
}
