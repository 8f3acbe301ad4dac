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

// VetDump implements engines.Vetter. The prototype does not know the game's sections and hooks.
func (s *session) VetDump(target, component string) error {
	target = cmp.Or(target, "observation")
	switch all := slices.Concat(seatTargets, ownerTargets); {
	case !slices.Contains(all, target):
		return engines.Errorf(engines.CodeBadArguments, "there is no target %q", target).WithHint("The targets are %s.", strings.Join(all, ", "))
	case s.seat != "" && slices.Contains(ownerTargets, target):
		return engines.Errorf(engines.CodeNotAllowed, "%s shows more than the seat %s can see", target, s.seat)
	case component != "" && target != "observation":
		return engines.Errorf(engines.CodeBadArguments, "%s has no sections; only the observation has", target)
	case component != "" && s.game != nil && !slices.Contains(s.host.Manifest.Sections, component):
		return engines.Errorf(engines.CodeBadArguments, "the observation has no section %q", component).
			WithHint("Its sections are [%s].", strings.Join(s.host.Manifest.Sections, ", "))
	}
	return s.needHook(target)
}

// Dump implements engines.Dumper. A component is a section of the observation, wanted in full.
func (s *session) Dump(ctx context.Context, target, component string) (any, error) {
	if err := s.VetDump(target, component); err != nil {
		return nil, err
	}
	return ask(ctx, s, func(m *host.Match, seat *host.Seat) (any, error) {
		if component != "" {
			return valueOf(m.ObserveDetail(seat, component))
		}
		return s.read(m, seat, cmp.Or(target, "observation"))
	})
}

func valueOf(output host.Output, err error) (any, error) { return output.Value, err }

// needHook refuses a target or command that is one of the hooks, unless the game declared it.
func (s *session) needHook(name string) error {
	if s.game != nil && slices.Contains(wire.Hooks, name) && !s.host.Hooked(name) {
		return engines.Errorf(engines.CodeUnsupported, "the game has no %s hook", name)
	}
	return nil
}

func (s *session) read(m *host.Match, seat *host.Seat, target string) (any, error) {
	declared := s.host.Manifest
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
		if err == nil && s.needHook(target) == nil {
			values[target], err = s.read(m, seat, target)
		}
	}
	return values, err
}
