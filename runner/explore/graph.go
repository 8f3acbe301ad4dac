package explore

import "slices"

// try is a move in a state.
type try struct {
	key uint64
	id  string
}

// habit is a move at a place, in any state.
type habit struct{ place, id string }

// vertex is all the nodes that share a key.
type vertex struct {
	// first is the earliest of them, and live the nearest that may be a trap.
	first, live *node
	// untried holds the moves on offer that nobody has made.
	untried map[string]bool
	edges   []edge
	// faulty means that something went wrong in it or in leaving it, which is then a finding of its own.
	faulty bool
	// still means that nothing happens here by waiting.
	still bool
	// facts are kept only where soft locks are looked for.
	facts []fact
}

type edge struct {
	move move
	to   *vertex
}

// graph is the states that a search has met.
type graph struct {
	vertices []*vertex
	byKey    map[uint64]*vertex
	tried    map[try]bool
	// afterWait holds, for each face at which time was let pass, the other faces that came of it.
	afterWait map[uint64][]*node
}

func (g *graph) add(n *node) (v *vertex, isNew bool) {
	if v = g.byKey[n.key]; v == nil {
		v, isNew = &vertex{first: n, untried: map[string]bool{}}, true
		g.byKey[n.key], g.vertices = v, append(g.vertices, v)
	}
	g.offer(n, n.moves)
	v.faulty = v.faulty || len(n.faults) > 0
	if n.mayBeTrap() && (v.live == nil || n.depth < v.live.depth) {
		v.live = n
	}
	return v, isNew
}

func (g *graph) offer(n *node, moves []move) {
	for _, offered := range moves {
		if !g.tried[try{n.key, offered.id}] {
			g.byKey[n.key].untried[offered.id] = true
		}
	}
}

// connect records a transition whose nodes have been added.
func (g *graph) connect(t transition) {
	from := g.byKey[t.from.key]
	g.tried[try{t.from.key, t.move.id}] = true
	delete(from.untried, t.move.id)
	from.faulty, from.still = from.faulty || len(t.faults) > 0, from.still || t.idle
	if t.move.id == waitStep {
		later := g.afterWait[t.from.face]
		if t.to != nil && t.to.face != t.from.face && !slices.ContainsFunc(later, func(n *node) bool { return n.face == t.to.face }) {
			later = append(later, t.to)
		}
		g.afterWait[t.from.face] = later
	}
	if t.to == nil {
		return
	}
	to := g.byKey[t.to.key]
	if !slices.ContainsFunc(from.edges, func(known edge) bool { return known.to == to && known.move.id == t.move.id }) {
		from.edges = append(from.edges, edge{t.move, to})
	}
}

// arrival is the last move of a shortest way.
type arrival struct {
	before *vertex
	move   move
}

// waysFrom goes breadth first from a state, until it comes to the end or to everything.
func (g *graph) waysFrom(start, end *vertex) map[*vertex]arrival {
	came := map[*vertex]arrival{start: {}}
	for queue := []*vertex{start}; len(queue) > 0 && queue[0] != end; queue = queue[1:] {
		for _, out := range queue[0].edges {
			if _, seen := came[out.to]; !seen {
				came[out.to] = arrival{queue[0], out.move}
				queue = append(queue, out.to)
			}
		}
	}
	return came
}

// shortcut is the shortest known way between two states. Play that depends on more than the state may not follow it.
func (g *graph) shortcut(from, to *node) (moves []move) {
	end := g.byKey[to.key]
	came := g.waysFrom(g.byKey[from.key], end)
	for at := end; came[at].before != nil; at = came[at].before {
		moves = append(moves, came[at].move)
	}
	slices.Reverse(moves)
	return moves
}
