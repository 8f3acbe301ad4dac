package explore

import (
	"cmp"
	"slices"
)

// A roam that ends by pacing this long between two places is probably shut in.
const pacing = 8

// followUp notes where a roam or a repeat is worth going on from.
func (s *search) followUp(job walk, made []transition, records bool) {
	end := job.from
	for _, t := range made {
		end = cmp.Or(t.to, end)
	}
	if job.style == roaming && len(s.places) > pacing {
		if entry := end.pacingSince(); end.depth-entry.depth >= pacing {
			if end = entry.parent; end == nil || end.depth < job.from.depth {
				return
			}
			s.snares[habit{end.place, entry.via.id}] = true
		}
	}
	switch {
	case !end.hasMoves() || !s.open(end) || end.spoilt || end == job.from:
	case job.style == repeating && records:
		s.latest = end
	case job.style == roaming && (s.trail == nil || end.depth > s.trail.depth):
		s.trail = end
	}
}

// pacingSince is the earliest node since which the way here has kept to two places.
func (n *node) pacingSince() *node {
	places := []string{n.place}
	for ; n.parent != nil; n = n.parent {
		if !slices.Contains(places, n.parent.place) {
			if places = append(places, n.parent.place); len(places) > 2 {
				break
			}
		}
	}
	return n
}

const deepestTrail = 400

// roamOn goes on from where the longest roam ended, as counts rise only along one path.
func (s *search) roamOn() *node {
	end := s.trail
	if s.trail = nil; end == nil || end.depth-s.root.depth >= deepestTrail {
		return s.roamFrom()
	}
	return end
}

func (s *search) roamFrom() *node {
	from := s.latest
	if s.latest = nil; from == nil && s.dice.IntN(2) == 0 {
		from = pick(s.dice, s.vertices).first
	}
	if from == nil || !s.open(from) || !from.hasMoves() {
		return s.root
	}
	return from
}
