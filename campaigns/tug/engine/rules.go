package engine

import (
	"fmt"
	"maps"
	"slices"
)

const (
	ropeEnd     = 10
	fullStamina = 9
)

var teams = []string{"north", "south"}

// direction is the way in which a team pulls.
func direction(team string) int {
	if team == "north" {
		return 1
	}
	return -1
}

// match is one game of Tug of War. Only the extras use more than its tick and rope.
type match struct {
	tick, rope, seed int
	// spent, like the chant, is known only to its team.
	spent    map[string]int
	slips    []slip
	declared map[string]string
}

type slip struct {
	tick int
	team string
}

func (m *match) clone() *match {
	twin := *m
	twin.spent, twin.slips, twin.declared = maps.Clone(m.spent), slices.Clone(m.slips), maps.Clone(m.declared)
	return &twin
}

func (m *match) outcome(team string) string {
	switch lead := m.rope * direction(team); {
	case m.declared != nil:
		return m.declared[team]
	case lead >= ropeEnd:
		return "win"
	case lead <= -ropeEnd:
		return "loss"
	}
	return "running"
}

func (m *match) chant(team string) string { return fmt.Sprintf("%s-heaves-%d", team, m.seed) }

func (m *match) forfeit(loser string) {
	m.declared = map[string]string{"north": "win", "south": "win"}
	m.declared[loser] = "loss"
}

func (m *match) eventsAfter(team string, since int) (events []object) {
	for _, slipped := range m.slips {
		if slipped.team == team && slipped.tick > since {
			events = append(events, object{"tick": slipped.tick, "kind": "slip"})
		}
	}
	return events
}
