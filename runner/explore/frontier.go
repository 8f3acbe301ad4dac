package explore

import (
	"math/rand/v2"
	"slices"
)

// A round has this many walks however many workers share them, so that the result does not depend on the machine.
const walksPerRound = 16

// style is how a walk picks its moves.
type style int

const (
	// probing takes what has not been tried, and stops when nothing new comes of it.
	probing style = iota
	// roaming takes whatever its own past has taken least, which finds what visit counts and dice decide.
	roaming
	// repeating does again what it last did at each place, which drives a counter on.
	repeating
)

var longestWalk = map[style]int{probing: 24, roaming: 30, repeating: 12}

// A new value may matter a few moves further on; a new link is followed only while it leads to more.
var stamina = map[rank]int{newValue: 2, newPairing: 2, newState: 6}

// walk is one job of a round.
type walk struct {
	from *node
	// opening is the moves to begin with, if any are given.
	opening []move
	style   style
	limit   int
	dice    *rand.Rand
	// stamina is how many moves a probing walk makes on known ground, after its first.
	stamina int
	// again has the first move made even if another node of the same state has made it.
	again bool
}

// frontier is the walks that are still to be made.
type frontier struct {
	queues [stale]queue
	// records are nodes where a counter went further than ever, the latest last.
	records  []*node
	recorded int
	// pumps are the first nodes of places whose way in has yet to be gone round a few times.
	pumps []*node
	// latest is the newest face that no roam has set out from.
	latest *node
	// trail is the deepest node at which a roam stopped with more to do.
	trail *node
}

func (s *search) enqueue(n *node, moves []move, rated rank, known bool) {
	for i, offered := range moves {
		at := min(rated, s.rateMove(n, offered))
		if at < stale && (!known || offered.step != waitStep && offered.step != "fill" || !s.tried[try{n.key, offered.id}]) {
			s.queues[at].push(walk{from: n, opening: moves[i : i+1], again: known && (at == newPairing || at == newOrder), stamina: stamina[at]})
		}
	}
}

// rateMove ranks a move that is new at its place. So is any choice that follows something newly typed.
func (s *search) rateMove(n *node, offered move) rank {
	given := func(m move) bool {
		text, _ := m.given["value"].(string)
		return m.input > 0 && slices.Contains(s.Values, text)
	}
	isNew := s.novelty.first(hash(1, n.place, offered.id))
	submits := n.via.input > 0 && offered.step == "choose" && s.novelty.first(hash(2, n.place, n.via.id, offered.id))
	switch {
	case submits && given(n.via), isNew && (given(offered) || offered.target != "" && !s.places[offered.target]):
		return newPlace
	case isNew && offered.target == "" && offered.input == 0:
		return newGround
	case submits, isNew:
		return newLink
	}
	return stale
}

func (s *search) pending(upTo rank) bool {
	return slices.ContainsFunc(s.queues[:upTo], func(q queue) bool { return len(q.places) > 0 })
}

// round is the walks being planned.
type round struct {
	*search
	walks   []walk
	planned map[try]bool
	from    map[string]int
}

// take plans one walk from the first queue that has one, at the place that has had the least play.
// With a share, no place gets more walks than that.
func (r *round) take(share int, ranks ...rank) bool {
	const usualWalk = 3
	effort := func(place string) (int, bool) {
		return r.effort[place] + usualWalk*r.from[place], r.from[place] < share
	}
	for _, from := range ranks {
		for len(r.walks) < walksPerRound {
			// Old entries make short repros, and new ones carry what has been gathered since.
			job, ok := r.queues[from].pop(effort, from >= newValue && len(r.walks)%2 == 1)
			if !ok {
				break
			}
			attempt := try{job.from.key, job.opening[0].id}
			if !r.shunned(job.from, job.opening[0]) && (job.again || !r.tried[attempt] && !r.planned[attempt]) {
				r.walks, r.planned[attempt] = append(r.walks, job), true
				r.from[job.from.place]++
				return true
			}
		}
	}
	return false
}

// While new ground is left, only one round in this many looks at anything else.
const sideRound = 8

// plan fills a round. Most walks go to what is newest, but every kind gets some, so that none can starve the rest.
func (s *search) plan() []walk {
	const all, few = walksPerRound, 3
	r := &round{search: s, planned: map[try]bool{}, from: map[string]int{}}
	if s.rounds%sideRound != sideRound-1 {
		for r.take(all, newPlace) || r.take(few, newGround) || len(r.walks) < 2*few && r.take(few, newLink) {
		}
		if len(r.walks) > 0 {
			return r.walks
		}
	}
	r.walks = append(r.walks, walk{from: s.roamOn(), style: roaming})
	if s.latest != nil || !s.pending(newOrder) {
		r.walks = append(r.walks, walk{from: s.roamFrom(), style: roaming})
	}
	for range min(len(s.pumps), few) {
		at := max(0, slices.IndexFunc(s.pumps, s.hidesLink))
		r.walks = append(r.walks, walk{from: s.pumps[at], style: repeating})
		s.pumps = slices.Delete(s.pumps, at, at+1)
	}
	if count := len(s.records); count > 0 {
		r.walks = append(r.walks, walk{from: s.records[count-1], style: repeating})
		s.records = s.records[:count-1]
	}
	r.take(all, newPairing)
	for i := 0; i < few && r.take(all, newState); i++ {
	}
	for r.take(all, newPlace, newLink, newValue, newPairing, newGround, newState, newOrder) {
	}
	return r.walks
}

// hidesLink reports whether the source of a node's place names one that has not been seen.
func (s *search) hidesLink(n *node) bool {
	return slices.ContainsFunc(s.links[n.place], func(link string) bool { return !s.places[link] })
}
