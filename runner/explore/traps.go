package explore

import (
	"slices"

	"github.com/brewrun/brewrun/steps"
)

// trap is a suspected dead end or soft lock. Only a search from within it makes it a finding.
type trap struct {
	kind string
	// inside is the nearest node in it.
	inside *node
	holds  func(n *node) bool
}

// deadEnds finds the places where nothing that a player does changes anything, one trap for each.
func (s *search) deadEnds() (traps []*trap) {
	byPlace := map[string]*trap{}
	for _, v := range s.vertices {
		if v.live == nil || !v.dead() {
			continue
		}
		if byPlace[v.live.place] == nil {
			found := &trap{kind: kindDeadEnd, inside: v.live}
			found.holds = func(n *node) bool { return n.face == found.inside.face && !n.past }
			byPlace[v.live.place], traps = found, append(traps, found)
		}
		if known := byPlace[v.live.place]; v.live.depth < known.inside.depth {
			known.inside = v.live
		}
	}
	return traps
}

func (v *vertex) dead() bool {
	// A clock may run on in a dead end.
	leaves := func(out edge) bool {
		return out.to != v && (out.move.step != waitStep || out.to.first.face != v.first.face)
	}
	return len(v.untried) == 0 && !v.faulty && !v.first.guessed && !slices.ContainsFunc(v.edges, leaves)
}

// class is the states that are the same but for some counters.
type class struct {
	members []*vertex
	before  []*class
	// hopeful means that an ending, or something unknown or already reported, can be reached from it.
	hopeful bool
}

func (c *class) isWayOut() bool {
	made, wanted := map[string]bool{}, []string{}
	for _, v := range c.members {
		if v.first.goal || v.faulty || v.dead() {
			return true
		}
		for _, offered := range v.first.moves {
			made[offered.id] = made[offered.id] || !v.untried[offered.id]
		}
		for id := range v.untried {
			wanted = append(wanted, id)
		}
	}
	return slices.ContainsFunc(wanted, func(id string) bool { return !made[id] })
}

func (s *search) classify(overlook map[uint64]bool) (classOf map[*vertex]*class, byKey map[uint64]*class) {
	classOf, byKey = map[*vertex]*class{}, map[uint64]*class{}
	for _, v := range s.vertices {
		key := v.first.key
		if v.facts != nil {
			key = keyOf(v.first.face, v.facts, overlook)
		}
		if byKey[key] == nil {
			byKey[key] = &class{}
		}
		classOf[v], byKey[key].members = byKey[key], append(byKey[key].members, v)
	}
	for _, v := range s.vertices {
		for _, out := range v.edges {
			classOf[out.to].before = append(classOf[out.to].before, classOf[v])
		}
	}
	var queue []*class
	for _, c := range byKey {
		if c.hopeful = c.isWayOut(); c.hopeful {
			queue = append(queue, c)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, earlier := range queue[0].before {
			if !earlier.hopeful {
				earlier.hopeful, queue = true, append(queue, earlier)
			}
		}
	}
	return classOf, byKey
}

// softLocks finds the moves after which no ending can be reached, one trap for each.
func (s *search) softLocks() (traps []*trap) {
	if s.goal == nil || !s.answered {
		return nil
	}
	byCause := map[habit]*trap{}
	// With counters, no set of states is ever closed, so a second look overlooks them.
	overlooked := []map[uint64]bool{nil}
	if counters, _ := s.novelty.counters(); len(counters) > 0 {
		overlooked = []map[uint64]bool{counters, nil}
	}
	for _, overlook := range overlooked {
		classOf, byKey := s.classify(overlook)
		doomed := func(n *node) bool {
			c := byKey[keyOf(n.face, n.facts, overlook)]
			return c != nil && !c.hopeful && !n.past
		}
		hopefulPlaces := map[string]bool{}
		for _, v := range s.vertices {
			hopefulPlaces[v.first.place] = hopefulPlaces[v.first.place] || classOf[v].hopeful
		}
		causeOf := func(n *node) habit {
			// A place that is never left is one cause, however it is entered.
			if !hopefulPlaces[n.place] || n.parent == nil {
				return habit{place: n.place}
			}
			return habit{n.parent.place, n.via.id}
		}
		for _, v := range s.vertices {
			n := v.live
			if n == nil || classOf[v].hopeful || n.parent != nil && !classOf[s.byKey[n.parent.key]].hopeful {
				continue
			}
			if why := causeOf(n); byCause[why] == nil {
				byCause[why] = &trap{kind: kindSoftLock, inside: n, holds: func(other *node) bool { return doomed(other) && causeOf(other) == why }}
				traps = append(traps, byCause[why])
			}
		}
	}
	return traps
}

// wayOut is the condition that a player who is not trapped can make true.
func (s *search) wayOut(t *trap) string {
	elsewhere := "view.location != " + steps.ConditionText(t.inside.place)
	switch {
	case t.kind == kindSoftLock:
		return s.goal.String()
	case s.goal == nil:
		return elsewhere
	}
	return elsewhere + " || (" + s.goal.String() + ")"
}
