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
	// hunch means that it has moves left untried, so only a complete search of it counts.
	hunch bool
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
			found.holds = func(n *node) bool { return n.face == found.inside.face && n.mayBeTrap() }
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

// lens is one way of looking for soft locks.
type lens struct {
	// overlook names counters, with which no set of states is ever closed.
	overlook map[uint64]bool
	// hunch takes untried moves to lead nowhere.
	hunch bool
}

func (c *class) isWayOut(through lens) bool {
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
	return !through.hunch && slices.ContainsFunc(wanted, func(id string) bool { return !made[id] })
}

func (s *search) classify(through lens) (classOf map[*vertex]*class, byKey map[uint64]*class) {
	classOf, byKey = map[*vertex]*class{}, map[uint64]*class{}
	for _, v := range s.vertices {
		key := v.first.key
		if v.facts != nil {
			key = keyOf(v.first.face, v.facts, through.overlook)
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
		if c.hopeful = c.isWayOut(through); c.hopeful {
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

// A hunch costs a search of its own, so only the few largest are followed.
const mostHunches, smallestHunch = 3, 4

// softLocks finds the moves after which no ending can be reached, one trap for each.
func (s *search) softLocks() (traps []*trap) {
	if s.goal == nil || !s.answered {
		return nil
	}
	known := map[habit]bool{}
	if counters, _ := s.novelty.counters(); len(counters) > 0 {
		traps = s.entrances(lens{overlook: counters}, known)
	}
	traps = append(traps, s.entrances(lens{}, known)...)
	if s.reached == nil {
		return traps
	}
	hunches, sizes := s.entrances(lens{hunch: true}, known), map[*trap]int{}
	for _, one := range hunches {
		sizes[one] = len(s.waysFrom(s.byKey[one.inside.key], nil))
	}
	hunches = slices.DeleteFunc(hunches, func(one *trap) bool { return sizes[one] < smallestHunch })
	slices.SortStableFunc(hunches, func(a, b *trap) int { return sizes[b] - sizes[a] })
	return append(traps, hunches[:min(len(hunches), mostHunches)]...)
}

// entrances finds the steps from hope to none whose cause is not yet known.
func (s *search) entrances(through lens, known map[habit]bool) (traps []*trap) {
	classOf, byKey := s.classify(through)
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
		why, step := causeOf(n), habit{}
		if n.parent != nil {
			step = habit{n.parent.place, n.via.id}
		}
		if known[why] || known[step] {
			continue
		}
		known[why], known[step] = true, true
		traps = append(traps, &trap{kind: kindSoftLock, inside: n, hunch: through.hunch, holds: func(other *node) bool {
			c := byKey[keyOf(other.face, other.facts, through.overlook)]
			return c != nil && !c.hopeful && other.mayBeTrap() && causeOf(other) == why
		}})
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
