package sidecar

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sidecar/host"
)

// Observe implements engines.Observer. The protocol has no list of legal moves, so the choices are the role's intents.
func (s *session) Observe(ctx context.Context) (engines.View, error) {
	return ask(ctx, s, func(m *host.Match, seat *host.Seat) (engines.View, error) {
		seen, err := m.Observe(seat)
		declared, outcome := s.host.Manifest, m.Outcome(seat.Team)
		view := engines.View{Location: declared.Title, Text: string(seen.Raw), Status: fmt.Sprintf("%s at tick %d: %s", seat, m.Tick, outcome)}
		for _, intent := range declared.Intents {
			if outcome != host.Running || !slices.Contains(intent.Roles, seat.Role) {
				continue
			}
			choice := engines.Choice{Number: len(view.Choices) + 1, Label: intent.Kind, Arguments: intent.Params.JSONSchema(), Unavailable: m.Unplayable(seat)}
			if declared.IsSignal(intent.Kind) {
				choice.Unavailable = "brewrun does not host team signals"
			}
			view.Choices = append(view.Choices, choice)
		}
		return view, err
	})
}

// State implements engines.StateReader.
func (s *session) State(ctx context.Context, _ []string) (map[string]any, error) {
	return ask(ctx, s, func(m *host.Match, seat *host.Seat) (map[string]any, error) {
		seen, err := m.Observe(seat)
		if err != nil {
			return nil, err
		}
		state := map[string]any{"tick": m.Tick}
		if fields, isObject := seen.Value.(map[string]any); isObject {
			maps.Copy(state, fields)
		} else {
			state["observation"] = seen.Value
		}
		state["outcome"] = m.Outcome(seat.Team)
		return state, nil
	})
}

// Events implements engines.EventReader.
func (s *session) Events(ctx context.Context) ([]engines.GameEvent, error) {
	return ask(ctx, s, func(m *host.Match, seat *host.Seat) ([]engines.GameEvent, error) {
		heard, earlier, err := m.Events(seat)
		events := make([]engines.GameEvent, len(heard))
		for i, event := range heard {
			events[i] = engines.GameEvent{Channel: event.Kind, Seq: earlier + i + 1, Payload: event.Value}
		}
		return events, err
	})
}
