package explore

import "math/rand/v2"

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

var longestWalk = map[style]int{probing: 24, roaming: 30, repeating: 20}

// walk is one job of a round.
type walk struct {
	from *node
	// first is the move to begin with, if it is given.
	first *move
	style style
	limit int
	dice  *rand.Rand
	// again has the first move made even if another node of the same state has made it.
	again bool
}

// frontier is the walks that are still to be made.
type frontier struct {
	queues [stale][]walk
	// records are nodes where a counter went further than ever, the latest last.
	records []*node
	// trails are where roaming walks ended.
	trails []*node
}

func (s *search) enqueue(n *node, moves []move, rated rank, known bool) {
	for i, offered := range moves {
		at := rated
		if s.novelty.first(hash(1, n.place, offered.id)) {
			if at = newGround; s.places[offered.target] {
				at = newValue
			}
		}
		if at < stale && (!known || offered.step != waitStep && offered.step != "fill" || !s.tried[try{n.key, offered.id}]) {
			s.queues[at] = append(s.queues[at], walk{from: n, first: &moves[i], again: known && at == newPairing})
		}
	}
}

// next takes the first walk of a queue that is still worth making.
func (s *search) next(from rank, planned map[try]bool) (walk, bool) {
	for len(s.queues[from]) > 0 {
		candidate := s.queues[from][0]
		s.queues[from] = s.queues[from][1:]
		attempt := try{candidate.from.key, candidate.first.id}
		switch {
		case s.shunned(candidate.from, *candidate.first):
		case candidate.again || !s.tried[attempt] && !planned[attempt]:
			planned[attempt] = true
			return candidate, true
		}
	}
	return walk{}, false
}

func (s *search) pending(upTo rank) bool {
	for _, queue := range s.queues[:upTo] {
		if len(queue) > 0 {
			return true
		}
	}
	return false
}

// plan fills a round. Most walks go to what is newest, but every kind gets some, so that none can starve the rest.
func (s *search) plan() (walks []walk) {
	planned := map[try]bool{}
	take := func(ranks ...rank) {
		for _, from := range ranks {
			if found, ok := s.next(from, planned); ok {
				walks = append(walks, found)
				return
			}
		}
	}
	if count := len(s.records); count > 0 {
		walks = append(walks, walk{from: s.records[count-1], style: repeating})
		s.records = s.records[:count-1]
	}
	roams := 1
	if !s.pending(newPairing) {
		roams = 2
	}
	if s.round > 1 || !s.pending(stale) {
		for range roams {
			walks = append(walks, walk{from: s.roamFrom(), style: roaming})
		}
	}
	if s.round > 1 {
		take(newPairing)
		take(newState)
	}
	for range walksPerRound - len(walks) {
		take(newGround, newValue, newPairing, newState)
	}
	return walks
}

const deepestTrail = 400

// roamFrom mostly goes on from where a roam ended, as counts rise only along one path.
func (s *search) roamFrom() *node {
	if len(s.trails) > 0 {
		end := s.trails[0]
		s.trails = s.trails[1:]
		if end.depth-s.root.depth < deepestTrail && s.dice.IntN(8) > 0 {
			return end
		}
	}
	if from := pick(s.dice, s.vertices).first; s.dice.IntN(2) == 0 && s.open(from) && len(from.moves) > 1 {
		return from
	}
	return s.root
}
