package explore

import (
	"context"
	"math"
	"time"
)

const (
	saveEvery = 8
	// A puzzle shows a new face at every click, so that alone keeps a walk going for only so many.
	longestStay = 4
	// Beyond this many states, new ones are reached by replay from the snapshots that there are.
	mostSnapshots = 20_000
	// A state with more variables than this takes the room of several.
	snapshotFacts = 200
	// A wait that changed nothing counts as this many uses, for it is slow.
	vainWait = 8
)

// walker makes one walk. What the search knows stands still during a round, so it keeps its own additions.
type walker struct {
	*search
	walk
	made  []transition
	tries map[try]bool
	seen  map[uint64]bool
	// taken counts the moves on its own path, and last is the latest at each place.
	taken map[habit]int
	last  map[string]string
}

// walkOn returns the transitions of a walk, which are none if its start could not be reached.
func (s *search) walkOn(ctx context.Context, r *rig, job walk) ([]transition, error) {
	if s.overdue() {
		return nil, nil
	}
	if there, err := r.goTo(ctx, job.from); !there {
		return nil, err
	}
	w := &walker{search: s, walk: job, tries: map[try]bool{}, seen: map[uint64]bool{}, taken: map[habit]int{}, last: map[string]string{}}
	for _, on := range job.from.pathFrom(s.root)[1:] {
		w.remember(on.parent, on.via)
	}
	for spent, dull := 0, 0; r.at != nil && spent < job.limit && !s.overdue(); {
		at := r.at
		chosen, ok := w.pick(at)
		if !ok {
			break
		}
		fresh := !s.faces[at.face] && w.stay(at) < longestStay && w.taken[habit{at.place, chosen.id}] == 0
		if fresh {
			dull = 0
		} else if job.style == probing && len(w.made) >= len(job.opening) && dull >= job.stamina {
			break
		}
		t, err := s.play(ctx, r, chosen)
		if err != nil {
			return w.made, err
		}
		w.made, w.tries[try{at.key, chosen.id}] = append(w.made, t), true
		if !t.idle {
			if spent++; !fresh && len(w.made) > len(job.opening) {
				dull++
			}
			w.remember(at, chosen)
			w.keep(ctx, r, t)
		}
	}
	return w.made, nil
}

func (s *search) overdue() bool { return !s.deadline.IsZero() && time.Now().After(s.deadline) }

// stay counts the walk's latest moves that have all been at this place.
func (w *walker) stay(at *node) (moves int) {
	for ; at != w.from && at.parent.place == at.place; at = at.parent {
		moves++
	}
	return moves
}

func (w *walker) remember(at *node, made move) {
	w.taken[habit{at.place, made.id}]++
	w.last[at.place] = made.id
}

// keep saves where the search is likely to come back to.
func (w *walker) keep(ctx context.Context, r *rig, t transition) {
	if t.to == nil || len(w.vertices)*max(len(t.to.facts), snapshotFacts) > mostSnapshots*snapshotFacts {
		return
	}
	isNew := w.byKey[t.to.key] == nil && !w.seen[t.to.key]
	w.seen[t.to.key] = true
	if t.move.step == waitStep && t.to.face == t.from.face {
		w.taken[habit{t.from.place, t.move.id}] += vainWait
	}
	if isNew && len(t.to.moves) > 2 || len(t.to.moves) > 1 && (t.to.depth%saveEvery == 0 || w.style != repeating && !w.novelty.seen[mix(hash(0, t.to.place), uint64(t.to.visits(mostVisits)))]) {
		r.save(ctx)
	}
}

func (w *walker) pick(at *node) (best move, ok bool) {
	if len(w.made) < len(w.opening) && !at.stopped() && w.open(at) {
		return w.opening[len(w.made)], true
	}
	if !w.open(at) || w.seeking && at.goal {
		return best, false
	}
	least := math.Inf(1)
	for _, offered := range at.moves {
		if cost := w.cost(at, offered); cost < least {
			best, least, ok = offered, cost, true
		}
	}
	return best, ok
}

func (w *walker) cost(at *node, offered move) float64 {
	attempt, usual := try{at.key, offered.id}, habit{at.place, offered.id}
	tried := w.tried[attempt] || w.tries[attempt]
	known := w.byKey[at.key]
	switch {
	case w.shunned(at, offered), tried && w.style == probing:
		return math.Inf(1)
	case offered.step == waitStep && (w.tries[attempt] || known != nil && (known.still || known.dead())):
		return math.Inf(1)
	case offered.skips && w.uses[usual]+w.taken[usual] == 0:
		return -2 // most often there is nothing to wait for, and finding that out here is cheap
	case w.style == repeating && w.last[at.place] == offered.id:
		return -1
	}
	cost := float64(w.taken[usual]) + w.walk.dice.Float64()/2
	if w.style == probing || offered.step == waitStep {
		cost += float64(w.uses[usual])
	}
	if (w.final[usual] || w.snares[usual]) && w.style != probing {
		cost += 1000 // the walk would end there
	}
	if offered.input > 0 && at.via.input > 0 {
		cost++ // what has been typed wants submitting
	}
	if offered.target == "" || w.places[offered.target] {
		cost += 0.5
	}
	return cost
}
