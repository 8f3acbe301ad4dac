package sidecar

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sidecar/host"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

var (
	seatTargets = []string{"observation", "events", "view", "report", "matchData", "match", "rules"}
	// These show more than one seat may know.
	ownerTargets = []string{"debugView", "observerView", "all"}
)

// Dump implements engines.Dumper. A component is a section of the observation, wanted in full.
func (s *session) Dump(ctx context.Context, target, component string) (any, error) {
	target, sections := cmp.Or(target, "observation"), s.host.Manifest.Sections
	switch all := slices.Concat(seatTargets, ownerTargets); {
	case !slices.Contains(all, target):
		return nil, engines.Errorf(engines.CodeBadArguments, "there is no target %q", target).WithHint("The targets are %s.", strings.Join(all, ", "))
	case s.seat != "" && slices.Contains(ownerTargets, target):
		return nil, engines.Errorf(engines.CodeNotAllowed, "%s shows more than the seat %s can see", target, s.seat)
	case component != "" && (target != "observation" || !slices.Contains(sections, component)):
		return nil, engines.Errorf(engines.CodeBadArguments, "%s has no section %q", target, component).WithHint("The observation's sections are [%s].", strings.Join(sections, ", "))
	}
	return ask(ctx, s, func(m *host.Match, seat *host.Seat) (any, error) {
		if component != "" {
			return valueOf(m.ObserveDetail(seat, component))
		}
		return s.read(m, seat, target)
	})
}

func valueOf(output host.Output, err error) (any, error) { return output.Value, err }

func (s *session) lacks(target string) bool {
	return slices.Contains(wire.Hooks, target) && !s.host.Hooked(target)
}

func (s *session) read(m *host.Match, seat *host.Seat, target string) (any, error) {
	declared := s.host.Manifest
	if s.lacks(target) {
		return nil, engines.Errorf(engines.CodeUnsupported, "the game has no %s hook", target)
	}
	switch target {
	case "observation":
		return valueOf(m.Observe(seat))
	case "events":
		heard, _, err := m.Events(seat)
		events := make([]any, len(heard))
		for i, event := range heard {
			events[i] = event.Value
		}
		return events, err
	case "view":
		return valueOf(m.Read(declared.View, "view", seat.Team, wire.Object{"snapshot": true}))
	case "report":
		return valueOf(m.Read(declared.Report, "report", seat.Team))
	case "matchData":
		return valueOf(s.host.MatchData(m.ID, seat.Place))
	case "debugView":
		return valueOf(m.Read(nil, target))
	case "observerView":
		return valueOf(m.Read(declared.Observer, target))
	case "rules":
		return engines.Plain(wire.Object{"title": declared.Title, "doc": declared.Doc, "role": declared.RoleDocs[seat.Role], "topics": declared.Topics, "tickRate": declared.TickRate})
	case "match":
		controllers := map[string]string{}
		for _, other := range m.Seats {
			controllers[other.String()] = other.Controller
		}
		// Not the seed: it would let a seat work out what is hidden from it.
		return engines.Plain(wire.Object{"tick": m.Tick, "over": m.Over(), "outcomes": m.Outcomes(), "ranks": m.Ranks, "controllers": controllers})
	}
	return s.readAll(m)
}

func (s *session) readAll(m *host.Match) (any, error) {
	all, err := s.readEach(m, nil, "match", "debugView", "observerView")
	seats := map[string]any{}
	for i := 0; err == nil && i < len(m.Seats); i++ {
		seats[m.Seats[i].String()], err = s.readEach(m, m.Seats[i], "observation", "events", "view", "report", "matchData")
	}
	all["seats"] = seats
	return all, err
}

func (s *session) readEach(m *host.Match, seat *host.Seat, targets ...string) (values map[string]any, err error) {
	values = map[string]any{}
	for _, target := range targets {
		if err == nil && !s.lacks(target) {
			values[target], err = s.read(m, seat, target)
		}
	}
	return values, err
}
