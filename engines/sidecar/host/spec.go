package host

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines/sidecar/manifest"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

// Who may control a seat.
const (
	Agent = "agent"
	Bot   = "bot"
)

// Controllers lists those that brewrun can host; it runs no policies.
var Controllers = []string{"human", Agent, Bot, "none"}

// A match that names no seed still plays the same every time.
const defaultSeed int64 = 1

// Spec is the argument of createMatch.
type Spec struct {
	Seed        *int64                       `json:"seed"`
	Options     map[string]any               `json:"options"`
	Teams       []string                     `json:"teams"`
	Alliances   map[string][]string          `json:"alliances"`
	Controllers map[string]map[string]string `json:"controllers"`
	BotLevel    map[string]string            `json:"botLevel"`
}

// Plan is what a script asks of the engine's match.
type Plan struct {
	// Match overrides what the engine asks for.
	Match Spec
	// Seat is the one to look from; the default is the first of Seats, else the first agent seat.
	Seat string
	// Seats are held by the script; nil means Seat.
	Seats []string
	// AfterBots lets the bots decide before a tick's first scripted intent.
	AfterBots bool
}

// overridden lays the plan's settings over the engine's.
func (s Spec) overridden(by Spec) Spec {
	s.Seed = cmp.Or(by.Seed, s.Seed)
	s.Options, s.BotLevel, s.Controllers = merged(s.Options, by.Options), merged(s.BotLevel, nil), merged(s.Controllers, nil)
	if by.Teams != nil {
		left := func(team string) bool { return !slices.Contains(by.Teams, team) }
		maps.DeleteFunc(s.Controllers, func(team string, _ map[string]string) bool { return left(team) })
		maps.DeleteFunc(s.BotLevel, func(team, _ string) bool { return left(team) })
		s.Teams, s.Alliances = by.Teams, nil
	}
	if by.Alliances != nil {
		s.Alliances = by.Alliances
	}
	s.BotLevel = merged(s.BotLevel, by.BotLevel)
	for team, roles := range by.Controllers {
		s.Controllers = merged(s.Controllers, map[string]map[string]string{team: merged(s.Controllers[team], roles)})
	}
	return s
}

func merged[V any](base, over map[string]V) map[string]V {
	if base == nil {
		return maps.Clone(over)
	}
	all := maps.Clone(base)
	maps.Copy(all, over)
	return all
}

func unknown(code, what, given string, known []string) error {
	return wire.Errorf(code, "the %s %.60q is not one of %s", what, given, strings.Join(known, ", "))
}

// settled checks the spec, and fills in its seed and its teams, in the manifest's order.
func (s Spec) settled(game *manifest.Manifest) (Spec, error) {
	if s.Seed = cmp.Or(s.Seed, new(defaultSeed)); *s.Seed < 0 || *s.Seed > wire.MaxInteger {
		return s, wire.Errorf(wire.Invalid, "the seed must be from 0 to %d", wire.MaxInteger)
	}
	if s.Options != nil {
		if game.MatchOptions == nil {
			return s, wire.Errorf(wire.Invalid, "the game declares no match options")
		}
		if err := game.MatchOptions.Validate("options", s.Options); err != nil {
			return s, wire.Errorf(wire.Invalid, "%v", err)
		}
	}
	for _, team := range s.Teams {
		if !slices.Contains(game.Teams, team) {
			return s, unknown(wire.Invalid, "team", team, game.Teams)
		}
	}
	given := s.Teams
	s.Teams = slices.DeleteFunc(slices.Clone(game.Teams), func(team string) bool { return given != nil && !slices.Contains(given, team) })
	switch {
	case given != nil && (len(given) == 0 || len(given) != len(s.Teams)):
		return s, wire.Errorf(wire.Invalid, "teams must name at least one team, and none twice")
	case len(s.Teams)*len(game.Roles) > mostSeats:
		return s, wire.Errorf(wire.Invalid, "a match has at most %d seats", mostSeats)
	}
	return s, cmp.Or(s.checkAlliances(), s.checkPlayers(game))
}

func (s Spec) checkAlliances() error {
	var allied []string
	for _, members := range s.Alliances {
		if allied = append(allied, members...); len(members) == 0 {
			return wire.Errorf(wire.Invalid, "an alliance is empty")
		}
	}
	if slices.Sort(allied); s.Alliances != nil && !slices.Equal(allied, slices.Sorted(slices.Values(s.Teams))) {
		return wire.Errorf(wire.Invalid, "the alliances must hold each of %s once", strings.Join(s.Teams, ", "))
	}
	return nil
}

func (s Spec) checkPlayers(game *manifest.Manifest) error {
	for _, team := range slices.Concat(slices.Sorted(maps.Keys(s.Controllers)), slices.Sorted(maps.Keys(s.BotLevel))) {
		if !slices.Contains(s.Teams, team) {
			return unknown(wire.Invalid, "team", team, s.Teams)
		}
		if level, given := s.BotLevel[team]; given && !slices.Contains(game.Opponents, level) {
			return unknown(wire.EngineError, "bot level", level, game.Opponents)
		}
		for _, role := range slices.Sorted(maps.Keys(s.Controllers[team])) {
			if !slices.Contains(game.Roles, role) {
				return unknown(wire.Invalid, "role", role, game.Roles)
			}
			if err := checkController(s.Controllers[team][role], wire.EngineError); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkController(controller, code string) error {
	switch {
	case controller == "policy":
		return wire.Errorf(wire.ModeUnavailable, "brewrun runs no policies")
	case !slices.Contains(Controllers, controller):
		return unknown(code, "controller", controller, Controllers)
	}
	return nil
}

// Creation is the argument of the create call.
func (s Spec) Creation() wire.Object {
	creation := wire.Object{"seed": s.Seed, "teams": s.Teams}
	if s.Options != nil {
		creation["options"] = s.Options
	}
	if s.Alliances != nil {
		creation["alliances"] = s.Alliances
	}
	return creation
}

// Drawn is the outcomes of a match that every team drew.
func (s Spec) Drawn() map[string]string {
	outcomes := map[string]string{}
	for _, team := range s.Teams {
		outcomes[team] = Draw
	}
	return outcomes
}

// sides are the alliances, or else the teams, each alone.
func (s Spec) sides() map[string][]string {
	if s.Alliances != nil {
		return s.Alliances
	}
	sides := map[string][]string{}
	for _, team := range s.Teams {
		sides[team] = []string{team}
	}
	return sides
}
