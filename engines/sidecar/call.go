package sidecar

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sidecar/host"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

// command is something that `call` can do for the step's seat. It takes at most one argument.
type command struct {
	argument string
	run      func(ctx context.Context, s *session, m *host.Match, seat *host.Seat, value any) (any, error)
}

func reading(target string) command {
	return command{run: func(_ context.Context, s *session, m *host.Match, seat *host.Seat, _ any) (any, error) {
		return s.read(m, seat, target)
	}}
}

// The SDKs have no custom methods. Those that move a match go through the host, so that it stays in step.
var commands = map[string]command{
	"observe": reading("observation"), "events": reading("events"), "view": reading("view"), "report": reading("report"),
	"matchData": reading("matchData"), "debugView": reading("debugView"), "observerView": reading("observerView"),
	"outcome": {run: func(_ context.Context, s *session, m *host.Match, seat *host.Seat, _ any) (any, error) {
		return s.host.Outcome(m.ID, seat.Team)
	}},
	"step": {run: func(ctx context.Context, _ *session, m *host.Match, _ *host.Seat, _ any) (any, error) {
		if m.Over() {
			return nil, wire.Errorf(wire.Over, "the match ended at tick %d", m.Tick)
		}
		err := m.Advance(ctx, 1)
		return wire.Object{"tick": m.Tick}, err
	}},
	"apply": {"intent", func(_ context.Context, _ *session, m *host.Match, seat *host.Seat, value any) (any, error) {
		intent, _ := value.(wire.Object)
		rejection, err := m.Act(seat, intent)
		if rejection != "" {
			return nil, engines.Errorf(engines.CodeRejected, "the game rejected the intent: %w", engines.Rejection(rejection))
		}
		return wire.Object{"ok": true}, err
	}},
	"forfeit": {run: func(_ context.Context, _ *session, m *host.Match, seat *host.Seat, _ any) (any, error) {
		return nil, m.Forfeit(seat.Team)
	}},
	"end": {"result", func(_ context.Context, _ *session, m *host.Match, _ *host.Seat, result any) (any, error) {
		outcomes, err := m.End(result)
		if err != nil {
			return nil, err
		}
		return engines.Plain(outcomes)
	}},
	"setController": {"controller", func(_ context.Context, _ *session, m *host.Match, seat *host.Seat, value any) (any, error) {
		controller, _ := value.(string)
		return nil, m.SetController(seat, controller)
	}},
	"setMandate": {"mandate", func(_ context.Context, _ *session, m *host.Match, seat *host.Seat, mandate any) (any, error) {
		return nil, m.SetMandate(seat, mandate)
	}},
}

// VetCall implements engines.Vetter.
func (s *session) VetCall(name string, args map[string]any) error {
	wanted, known := commands[name]
	if !known {
		return engines.Errorf(engines.CodeBadArguments, "a sidecar game has no command %q", name).
			WithHint("Its commands are %s.", strings.Join(slices.Sorted(maps.Keys(commands)), ", "))
	}
	if given := strings.Join(slices.Sorted(maps.Keys(args)), ", "); given != wanted.argument {
		return engines.Errorf(engines.CodeBadArguments, "%s takes the arguments [%s], not [%s]", name, wanted.argument, given).
			WithHint("The step's seat says which team and role it is for.")
	}
	switch {
	case s.seat != "" && slices.Contains(ownerTargets, name):
		return s.VetDump(name, "")
	case name == "end":
		return nil // the host can end a match without the hook
	}
	return s.needHook(name)
}

// Call implements engines.Caller.
func (s *session) Call(ctx context.Context, name string, args map[string]any) (any, error) {
	if err := s.VetCall(name, args); err != nil {
		return nil, err
	}
	wanted := commands[name]
	return ask(ctx, s, func(m *host.Match, seat *host.Seat) (any, error) {
		if err := m.Live(); err != nil {
			return nil, err
		}
		reply, err := wanted.run(ctx, s, m, seat, args[wanted.argument])
		if code := host.Refused(err); code == wire.Invalid || code == wire.ModeUnavailable || code == wire.Over {
			err = engines.Errorf(engines.CodeRejected, "%s: %w", name, err)
		}
		return reply, err
	})
}
