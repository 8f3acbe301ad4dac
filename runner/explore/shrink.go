package explore

import (
	"context"
	"slices"
)

const (
	// Shrinking one finding stops after this many moves.
	mostShrinkMoves = 3000
	// From each node, this many of the longest and of the shortest cuts are tried.
	cutsEachWay = 3
)

// shrinker cuts moves out of a path for as long as it still shows the same thing.
type shrinker struct {
	*search
	rig   *rig
	shows func(t transition) bool
	path  []transition
	moves int
	// unfinished means that its limit stopped it.
	unfinished bool
}

// attempt plays moves after the first so many of the path, and takes that as the path if it shows the finding.
func (k *shrinker) attempt(ctx context.Context, keep int, moves []move) (bool, error) {
	from := k.root
	if keep > 0 {
		from = k.path[keep-1].to
	}
	if there, err := k.rig.goTo(ctx, from); !there {
		return false, err
	}
	if from.depth%2 == 0 {
		k.saveOwn(ctx, from)
	}
	path := slices.Clone(k.path[:keep])
	for _, again := range moves {
		if k.moves++; len(k.path) > 0 && !k.mayTake(k.rig.at, again) {
			break
		}
		t, err := k.play(ctx, k.rig, again)
		if err != nil {
			return false, err
		}
		if path = append(path, t); k.shows(t) {
			k.path = path
			return true, nil
		}
		if t.to == nil || t.to.stopped() {
			break
		}
	}
	return false, nil
}

// saveOwn leaves alone the root, which other shrinkers are reading.
func (k *shrinker) saveOwn(ctx context.Context, at *node) {
	if at != k.root {
		k.rig.save(ctx)
	}
}

// shrink takes the first of some paths that works, and leaves no move in it that can be dropped.
// It leaves the path empty if none works.
func (k *shrinker) shrink(ctx context.Context, candidates ...[]move) error {
	for _, moves := range candidates {
		if works, err := k.attempt(ctx, 0, moves); err != nil {
			return err
		} else if works {
			break
		}
	}
	for changed := true; changed; {
		changed = false
		for keep := 0; keep < len(k.path)-1; {
			if k.unfinished = k.exhausted(); k.unfinished {
				return nil
			}
			cut, err := k.cutAfter(ctx, keep)
			if err != nil {
				return err
			}
			if changed = changed || cut; !cut {
				keep++
			}
		}
	}
	return nil
}

func (k *shrinker) exhausted() bool {
	return k.moves >= mostShrinkMoves || k.overdue()
}

// admitTo says so if the shrinking was cut short.
func (k *shrinker) admitTo(p *proof) {
	if k.unfinished {
		p.add("Shrinking ran out of time, so a shorter way may exist.")
	}
}

func (k *shrinker) cutAfter(ctx context.Context, keep int) (bool, error) {
	var resumes []int
	for at := len(k.path) - 1; at > keep; at-- {
		if k.mayTake(k.path[keep].from, k.path[at].move) {
			resumes = append(resumes, at)
		}
	}
	if len(resumes) > 2*cutsEachWay {
		resumes = slices.Delete(resumes, cutsEachWay, len(resumes)-cutsEachWay)
	}
	for _, at := range resumes {
		if works, err := k.attempt(ctx, keep, movesOf(k.path[at:])); works || err != nil {
			return works, err
		}
	}
	return false, nil
}

// mayTake saves waiting for a choice that is not on offer, and that the search never saw appear.
func (k *shrinker) mayTake(at *node, wanted move) bool {
	if wanted.step != "choose" {
		return true
	}
	seen := map[uint64]bool{}
	for queue := []*node{at}; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		later, waited := k.afterWait[n.face]
		if !waited && n.offers(waitStep) || slices.ContainsFunc(n.moves, func(offered move) bool { return offered.step == wanted.step && offered.label == wanted.label }) {
			return true
		}
		if !seen[n.face] {
			seen[n.face], queue = true, append(queue, later...)
		}
	}
	return false
}

func movesOf(path []transition) []move {
	moves := make([]move, len(path))
	for i, t := range path {
		moves[i] = t.move
	}
	return moves
}
