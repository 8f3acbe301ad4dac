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

var longestWalk = map[style]int{probing: 24, roaming: 30, repeating: 20}

// A new value may matter a few moves further on; a new link is followed only while it leads to more.
var stamina = map[rank]int{newValue: 2, newPairing: 2, newState: 2}

// walk is one job of a round.
type walk struct {
	from *node
	// first is the move to begin with, if it is given.
	first *move
	style style
	limit int
	dice  *rand.Rand
	// stamina is how many moves a probing walk makes on known ground, after its first.
	stamina int
	// again has the first move made even if another node of the same state has made it.
	again bool
}

// frontier is the walks that are still to be made.
type frontier struct {
	queues [stale][]walk
	// records are nodes where a counter went further than ever, the latest last.
	records []*node
	// latest is the newest face that no roam has set out from.
	latest *node
	// trails are where roaming walks ended.
	trails []*node
}

func (s *search) enqueue(n *node, moves []move, rated rank, known bool) {
	for i, offered := range moves {
		at := min(rated, s.rateMove(n, offered))
		if at < stale && (!known || offered.step != waitStep && offered.step != "fill" || !s.tried[try{n.key, offered.id}]) {
			s.queues[at] = append(s.queues[at], walk{from: n, first: &moves[i], again: known && at == newPairing, stamina: stamina[at]})
		}
	}
}

// rateMove ranks a move that is new at its place. So is any choice that follows something newly typed.
func (s *search) rateMove(n *node, offered move) rank {
	given := func(m move) bool {
		text, _ := m.given["value"].(string)
		return slices.Contains(s.Values, text)
	}
	isNew := s.novelty.first(hash(1, n.place, offered.id))
	submits := n.via.input > 0 && offered.step == "choose" && s.novelty.first(hash(2, n.place, n.via.id, offered.id))
	switch {
	case submits && given(n.via), isNew && !s.places[offered.target] && (offered.input == 0 || given(offered)):
		return newGround
	case submits, isNew:
		return newLink
	}
	return stale
}

// next takes the oldest or the newest walk of a queue that is still worth making.
func (s *search) next(from rank, newest bool, planned map[try]bool) (walk, bool) {
	for queue := s.queues[from]; len(queue) > 0; queue = s.queues[from] {
		candidate, rest := queue[0], queue[1:]
		if newest {
			candidate, rest = queue[len(queue)-1], queue[:len(queue)-1]
		}
		s.queues[from] = rest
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

// While new ground is left, only one round in this many looks at anything else.
const sideRound = 8

// plan fills a round. Most walks go to what is newest, but every kind gets some, so that none can starve the rest.
func (s *search) plan() (walks []walk) {
	planned := map[try]bool{}
	take := func(ranks ...rank) bool {
		for _, from := range ranks {
			// Old entries make short repros, and new ones get past a gate at the frontier.
			if found, ok := s.next(from, from >= newValue && len(walks)%2 == 1, planned); ok {
				walks = append(walks, found)
				return true
			}
		}
		return false
	}
	if s.round%sideRound != sideRound-1 {
		for len(walks) < walksPerRound && take(newGround) {
		}
		for len(walks) < walksPerRound/4 && take(newLink) {
		}
		if len(walks) > 0 && s.pending(newValue) || len(walks) > 1 {
			return walks
		}
	}
	walks = append(walks, walk{from: s.roamFrom(), style: roaming}, walk{from: s.roamFrom(), style: roaming})
	if count := len(s.records); count > 0 {
		walks = append(walks, walk{from: s.records[count-1], style: repeating})
		s.records = s.records[:count-1]
	}
	take(newPairing)
	take(newState)
	for len(walks) < walksPerRound && take(newGround, newLink, newValue, newPairing, newState) {
	}
	return walks
}

const deepestTrail = 400

// roamFrom mostly goes on from where a roam ended, as counts rise only along one path.
func (s *search) roamFrom() *node {
	if latest := s.latest; latest != nil {
		s.latest = nil
		return latest
	}
	if len(s.trails) > 0 {
		end := s.trails[len(s.trails)-1]
		s.trails = s.trails[:len(s.trails)-1]
		if end.depth-s.root.depth < deepestTrail && s.dice.IntN(8) > 0 {
			return end
		}
	}
	if from := pick(s.dice, s.vertices).first; s.dice.IntN(2) == 0 && s.open(from) && len(from.moves) > 1 {
		return from
	}
	return s.root
}
