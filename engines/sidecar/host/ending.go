package host

import (
	"maps"
	"reflect"
	"slices"

	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

var finalOutcomes = []string{Win, Draw, Loss}

// checkEnd keeps each team's first final outcome.
func (m *Match) checkEnd() error {
	var out []string
	for _, team := range m.Spec.Teams {
		if m.outcomes[team] != "" {
			continue
		}
		outcome, err := m.host.Outcome(m.ID, team)
		if err != nil {
			return err
		}
		if outcome != Running {
			m.outcomes[team], out = outcome, append(out, team)
		}
	}
	if out == nil {
		return nil
	}
	if len(m.outcomes) == len(m.Spec.Teams) {
		m.Ranks = Ranks(m.Spec, m.outcomes, m.askPlaces())
	}
	return m.seeOff(out)
}

// askPlaces is nil unless the rank hook gives a place for every team.
func (m *Match) askPlaces() map[string]int {
	if !m.host.Hooked("rank") {
		return nil
	}
	places := map[string]int{}
	for _, team := range m.Spec.Teams {
		place, err := m.host.Rank(m.ID, team)
		if places[team] = place; err != nil {
			m.host.blame(err)
			return nil
		}
	}
	return places
}

// Ranks are competition places (1, 2, 2, 4) over sides: by places if given, else by outcome.
func Ranks(spec Spec, outcomes map[string]string, places map[string]int) map[string]int {
	score := func(team string) int {
		if places != nil {
			return places[team]
		}
		return slices.Index(finalOutcomes, outcomes[team])
	}
	best := map[string]int{}
	for name, side := range spec.sides() {
		best[name] = score(slices.MinFunc(side, func(a, b string) int { return score(a) - score(b) }))
	}
	scores, ranks := slices.Sorted(maps.Values(best)), map[string]int{}
	for name, side := range spec.sides() {
		ahead, _ := slices.BinarySearch(scores, best[name])
		for _, team := range side {
			ranks[team] = ahead + 1
		}
	}
	return ranks
}

// seeOff takes a last look for the teams that are out.
func (m *Match) seeOff(teams []string) error {
	for _, seat := range m.Seats {
		if slices.Contains(teams, seat.Team) {
			if _, err := m.Observe(seat); m.survivable(err) != nil {
				return err
			}
		}
	}
	m.pushSeats()
	return nil
}

// Forfeit gives up for a team.
func (m *Match) Forfeit(team string) error {
	switch {
	case !m.host.Hooked("forfeit"):
		return wire.Errorf(wire.Invalid, "the game has no forfeit hook")
	case !slices.Contains(m.Spec.Teams, team):
		return unknown(wire.Invalid, "team", team, m.Spec.Teams)
	case m.outcomes[team] != "" || slices.Contains(m.forfeited, team):
		return nil
	}
	m.forfeited = append(m.forfeited, team)
	if err := m.change("forfeit", team); err != nil {
		return err
	}
	return m.checkEnd()
}

// End declares the result: "draw", or an outcome or a place for each team or alliance.
func (m *Match) End(declared any) (map[string]string, error) {
	if m.Over() {
		return m.Outcomes(), nil
	}
	outcomes, places, err := m.readEnding(declared)
	if err != nil {
		return nil, err
	}
	out := slices.DeleteFunc(slices.Clone(m.Spec.Teams), func(team string) bool { return m.outcomes[team] != "" })
	m.outcomes, m.Ranks = outcomes, Ranks(m.Spec, outcomes, places)
	if m.host.Hooked("end") {
		// The ending stands even if the game cannot adopt it.
		if err := m.change("end", m.Outcomes(), m.Ranks); err != nil {
			m.host.blame(err)
		}
	}
	return m.Outcomes(), m.seeOff(out)
}

func (m *Match) readEnding(declared any) (outcomes map[string]string, places map[string]int, err error) {
	if declared == Draw {
		return merged(m.Spec.Drawn(), m.outcomes), nil, nil
	}
	verdicts, err := m.verdictsByTeam(declared)
	if err != nil {
		return nil, nil, err
	}
	outcomes, places = map[string]string{}, map[string]int{}
	for team, verdict := range verdicts {
		if place, _ := verdict.(int); place > 0 {
			places[team] = place
		} else if outcome, _ := verdict.(string); slices.Contains(finalOutcomes, outcome) {
			outcomes[team] = outcome
		}
	}
	switch len(m.Spec.Teams) {
	case len(outcomes):
		places = nil
	case len(places):
		outcomes = m.outcomesOf(Ranks(m.Spec, nil, places))
	default:
		return nil, nil, wire.Errorf(wire.Invalid, "an ending needs an outcome for every team, or else a place for every team")
	}
	for _, team := range m.Spec.Teams {
		if kept := m.outcomes[team]; kept != "" && outcomes[team] != kept {
			return nil, nil, wire.Errorf(wire.Invalid, "%s already has the outcome %s", team, kept)
		}
	}
	return outcomes, places, nil
}

func (m *Match) verdictsByTeam(declared any) (map[string]any, error) {
	given, _ := declared.(wire.Object)
	verdicts, sides := map[string]any{}, m.Spec.sides()
	for _, name := range slices.Sorted(maps.Keys(given)) {
		teams, isSide := sides[name]
		if !isSide && !slices.Contains(m.Spec.Teams, name) {
			return nil, unknown(wire.Invalid, "team", name, m.Spec.Teams)
		} else if !isSide {
			teams = []string{name}
		}
		for _, team := range teams {
			if earlier, twice := verdicts[team]; twice && !reflect.DeepEqual(earlier, given[name]) {
				return nil, wire.Errorf(wire.Invalid, "%s is given two results", team)
			}
			verdicts[team] = given[name]
		}
	}
	for _, side := range sides {
		if slices.ContainsFunc(side, func(team string) bool { return !reflect.DeepEqual(verdicts[team], verdicts[side[0]]) }) {
			return nil, wire.Errorf(wire.Invalid, "allies must have the same result")
		}
	}
	return verdicts, nil
}

// outcomesOf makes a sole first place a win, and a shared one a draw.
func (m *Match) outcomesOf(ranks map[string]int) map[string]string {
	leaders, outcomes := 0, map[string]string{}
	for _, side := range m.Spec.sides() {
		if ranks[side[0]] == 1 {
			leaders++
		}
	}
	for team, rank := range ranks {
		switch {
		case rank > 1:
			outcomes[team] = Loss
		case leaders == 1:
			outcomes[team] = Win
		default:
			outcomes[team] = Draw
		}
	}
	return outcomes
}
