package explore

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"strconv"

	"github.com/brewrun/brewrun/engines"
)

// node is a moment together with the way there. Moments that look alike share a key.
type node struct {
	parent *node
	via    move
	depth  int
	// faults are those of arriving here.
	faults []fault

	place string
	// face is the place and what it offers; key adds the variables.
	face, key, text uint64
	facts           []fact
	moves           []move
	// answers are further moves for the parent: its choice again, answering the prompt that it opened.
	answers []move
	// prompted means that they are only a sample of what could be typed.
	prompted bool
	// barred are the choices that a player could not take.
	barred []engines.Choice
	// guessed means that the moves are only a sample of what a player could do.
	guessed bool
	// clues are words from the latest texts that may be worth typing.
	clues []string
	// goal says that the search's condition holds; past, that it has on the way here.
	goal, past bool
	// spoilt means that an error on the way may have left the game in any state.
	spoilt   bool
	problem  *engines.Error
	snapshot engines.Snapshot
}

// fact is one variable's value. The items of a list share a name.
type fact struct {
	name, value uint64
	// slot tells the items of a list apart.
	slot uint64
	// number is NaN for other values.
	number float64
}

func hash(seed uint64, parts ...string) uint64 {
	sum := fnv.New64a()
	for _, part := range parts {
		_, _ = sum.Write([]byte(part))
		_, _ = sum.Write([]byte{0})
	}
	return mix(seed, sum.Sum64())
}

func mix(a, b uint64) uint64 {
	const odd = 0x9e3779b97f4a7c15
	a = ((a+1)*odd ^ b) * odd
	a = (a ^ a>>32) * odd
	return a ^ a>>29
}

func faceOf(view engines.View) uint64 {
	face := hash(0, view.Location)
	for _, choice := range view.Choices {
		face = hash(face, choice.Label, choice.Target, strconv.FormatBool(choice.Unavailable == ""))
	}
	for _, input := range view.Inputs {
		face = hash(face, input.Name, input.Kind)
	}
	return face
}

func (n *node) describe(seen *sight) {
	view := seen.view
	n.place, n.face, n.text = view.Location, faceOf(view), hash(0, view.Text)
	n.goal, n.problem = seen.goal.Holds, seen.goal.Problem
	n.past = n.goal || n.parent != nil && n.parent.past
	n.spoilt = n.parent != nil && (n.parent.spoilt || slices.ContainsFunc(n.faults, func(f fault) bool { return f.kind == kindError }))
	n.learn(0, 0, seen.state)
	for _, input := range view.Inputs {
		name := hash(1, view.Location, strconv.Itoa(input.Number))
		n.learn(name, name, input.Value)
	}
	if at := view.Position; at != nil {
		n.learn(2, 2, fmt.Sprint(math.Round(at.X), math.Round(at.Y), math.Round(at.Z)))
	}
	for _, target := range seen.targets {
		n.learn(hash(3, target), hash(3, target), true)
	}
	n.key = keyOf(n.face, n.facts, nil)
	// Maps come in any order, and the search must not.
	slices.SortFunc(n.facts, func(a, b fact) int { return cmp.Compare(a.slot, b.slot) })
	if n.parent != nil {
		n.clues = n.parent.clues
	}
	if n.parent == nil || n.text != n.parent.text {
		n.clues = withClues(n.clues, view.Text)
	}
}

// keyOf identifies a state, leaving out the variables that are to be overlooked.
func keyOf(face uint64, facts []fact, overlook map[uint64]bool) uint64 {
	for _, one := range facts {
		if !overlook[one.name] {
			face += mix(one.slot, one.value)
		}
	}
	return face
}

func (n *node) learn(name, slot uint64, value any) {
	switch v := value.(type) {
	case map[string]any:
		for key, inner := range v {
			n.learn(hash(name, key), hash(slot, key), inner)
		}
	case []any:
		n.learn(name, slot, len(v))
		for i, item := range v {
			n.learn(mix(name, 0), mix(slot, uint64(i)), item)
		}
	case int:
		n.learn(name, slot, float64(v))
	case float64:
		n.facts = append(n.facts, fact{name, math.Float64bits(v), slot, v})
	case string:
		n.facts = append(n.facts, fact{name, hash(1, v), slot, math.NaN()})
	default:
		n.facts = append(n.facts, fact{name, hash(2, fmt.Sprint(v)), slot, math.NaN()})
	}
}

// stopped means that play cannot go on from here, as every step would fail.
func (n *node) stopped() bool {
	return slices.ContainsFunc(n.faults, func(f fault) bool { return f.kind == kindInvariant })
}

func (n *node) root() *node {
	for n.parent != nil {
		n = n.parent
	}
	return n
}

// pathFrom lists the nodes from an ancestor to this one, both included.
func (n *node) pathFrom(ancestor *node) []*node {
	path := []*node{n}
	for ; n != ancestor; n = n.parent {
		path = append(path, n.parent)
	}
	slices.Reverse(path)
	return path
}

func (n *node) movesFrom(ancestor *node) (moves []move) {
	for _, on := range n.pathFrom(ancestor)[1:] {
		moves = append(moves, on.via)
	}
	return moves
}

// visits counts the moves that ended at this place on the way here, up to a cap.
func (n *node) visits(most int) (count int) {
	for on := n; on != nil && count < most; on = on.parent {
		if on.place == n.place {
			count++
		}
	}
	return count
}

func (n *node) offers(id string) bool {
	return slices.ContainsFunc(n.moves, func(offered move) bool { return offered.id == id })
}

// mayBeTrap is false after an ending, and after an error, which is then the finding.
func (n *node) mayBeTrap() bool { return !n.past && !n.spoilt }

// lastMoves hashes the latest moves that led here.
func (n *node) lastMoves(count int) (sum uint64) {
	for ; count > 0 && n.parent != nil; count, n = count-1, n.parent {
		sum = hash(sum, n.via.id)
	}
	return sum
}

// hasMoves reports whether a player can do more here than wait.
func (n *node) hasMoves() bool {
	return slices.ContainsFunc(n.moves, func(offered move) bool { return offered.step != waitStep })
}
