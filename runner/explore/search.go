package explore

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/steps"
)

const (
	// With nothing left to try, the search roams for at least this many roaming steps that bring nothing before it stops.
	leastRoaming = 300
	// Giving up on a goal takes more, since that fails the run.
	leastSeeking = 400
	// A roam that has nowhere to go, or can only wait, counts as this many steps.
	vainRoam = 50
	// A move that has killed this many games is not made again at its place.
	mostKills = 2
	smallGame = 100
	mostFacts = 4 << 20
)

// search is a novelty-first search from one node, in rounds of walks.
type search struct {
	*explorer
	graph
	frontier
	novelty novelty
	workers []*rig
	root    *node
	budget  Budget
	// goal is the game's endings, or what is sought.
	goal    *steps.Condition
	seeking bool
	dice    *rand.Rand

	deadline time.Time
	took     time.Duration
	rounds   int
	spent    int
	// dry counts the roaming steps since the last new state.
	dry    int
	places map[string]bool
	faces  map[uint64]bool
	uses   map[habit]int
	// effort counts the steps made at each place, and final marks the moves that last ended play.
	effort map[string]int
	final  map[habit]bool
	// snares are the moves after which a roam was shut in.
	snares map[habit]bool
	kills  map[habit]int
	facts  int

	causes []*cause
	// reached is the nearest node at which the goal holds, and reachedAfter the steps that finding one took.
	reached      *node
	reachedAfter int
	// answered means that the goal has had an answer somewhere.
	answered bool
}

func (e *explorer) newSearch(workers []*rig, root *node, budget Budget, sought *steps.Condition) *search {
	s := &search{
		explorer: e, workers: workers, root: root, budget: budget, goal: e.setup.Game.Endings, dice: rand.New(rand.NewPCG(uint64(e.Seed), 0)),
		graph:   graph{byKey: map[uint64]*vertex{}, tried: map[try]bool{}, afterWait: map[uint64][]*node{}},
		novelty: novelty{seen: map[uint64]bool{}, variables: map[uint64]*variable{}, texts: map[string]int{}},
		places:  map[string]bool{}, faces: map[uint64]bool{}, uses: map[habit]int{}, kills: map[habit]int{},
		effort: map[string]int{}, final: map[habit]bool{}, snares: map[habit]bool{},
	}
	if sought != nil {
		s.goal, s.seeking = sought, true
	}
	return s
}

func (s *search) run(ctx context.Context) error {
	if err := s.takeRoot(ctx); err != nil || len(s.vertices) == 0 {
		return err
	}
	began := time.Now()
	defer func() { s.took = time.Since(began) }()
	if s.budget.Steps == 0 {
		s.deadline = began.Add(s.budget.time())
	}
	for ; !s.finished(); s.rounds++ {
		if s.root.parent == nil {
			s.meter.say(fmt.Sprintf("%s, %s, %s", reporters.Count(len(s.vertices), "state"), reporters.Count(len(s.places), "location"), reporters.Count(len(s.causes), "fault")))
		}
		walks := s.allot()
		made := make([][]transition, len(walks))
		err := s.share(ctx, s.workers, len(walks), func(ctx context.Context, on *rig, i int) (err error) {
			made[i], err = s.walkOn(ctx, on, walks[i])
			return err
		})
		for i, job := range walks {
			s.merge(job, made[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// takeRoot starts the workers' games, and reads the root from the first.
func (s *search) takeRoot(ctx context.Context) error {
	err := s.share(ctx, s.workers, len(s.workers), func(ctx context.Context, _ *rig, i int) error {
		r := s.workers[i]
		if r.at == s.root {
			return nil
		}
		faults, err := r.begin(ctx)
		if i == 0 {
			s.root.faults = faults
		}
		if err == nil && r.alive() {
			r.at = s.root
		}
		return err
	})
	first := s.workers[0]
	if err == nil && first.at != nil {
		if refusal := first.player.Abilities().RefusesArguments(steps.Call{Def: surveyStep, Args: &s.Args}); refusal != nil {
			return refusal
		}
		if s.role != nil && !first.can("choose") {
			return engines.Errorf(engines.CodeNotAllowed, "the lease %q does not allow choose, which explore needs", s.role.Name).WithHint("%s", s.role.Allow.Describe())
		}
		err = s.look(ctx, first, s.root)
	}
	if !s.seeking {
		s.record(s.root.faults, nil, move{})
	}
	if err == nil && first.at != nil {
		first.save(ctx)
		s.admit(s.root)
	}
	return err
}

func (s *search) finished() bool {
	switch first := s.workers[0]; {
	case s.seeking && s.reached != nil, s.overdue(), s.budget.Steps > 0 && s.spent >= s.budget.Steps:
		return true
	case !first.canReturn(s.root):
		return first.at == nil || s.dry >= leastRoaming
	}
	least := leastRoaming
	if s.seeking && s.setup.Game.Endings != nil {
		least = leastSeeking
	}
	return !s.pending(stale) && len(s.records)+len(s.pumps) == 0 && s.dry >= least
}

// allot plans a round within what is left of the budget.
func (s *search) allot() (walks []walk) {
	if first := s.workers[0]; first.canReturn(s.root) {
		walks = s.plan()
	} else {
		walks = []walk{{from: first.at, style: roaming}}
	}
	left := s.budget.Steps - s.spent
	for i := range walks {
		walks[i].limit, walks[i].dice = longestWalk[walks[i].style], rand.New(rand.NewPCG(s.dice.Uint64(), 0))
		if s.budget.Steps > 0 {
			walks[i].limit = min(walks[i].limit, (left+len(walks)-i-1)/(len(walks)-i))
			left -= walks[i].limit
		}
	}
	return walks
}

func (s *search) merge(job walk, made []transition) {
	recorded := s.recorded
	if job.style == roaming {
		if s.dry += len(made); !slices.ContainsFunc(made, func(t transition) bool { return t.move.step != waitStep }) {
			s.dry += vainRoam
		}
	}
	for _, t := range made {
		if t.to != nil {
			s.admit(t.to)
			s.offerAnswers(t)
			if from, to := s.byKey[t.from.key], s.byKey[t.to.key]; t.from.place != t.to.place {
				s.novelty.travel(from.facts, to.facts)
			}
		}
		s.connect(t)
		if t.idle {
			continue
		}
		usual := habit{t.from.place, t.move.id}
		s.spent++
		s.uses[usual]++
		s.effort[t.from.place]++
		s.final[usual] = t.to == nil || !t.to.hasMoves() || t.to.goal
		if t.move.step == waitStep && t.to != nil && t.to.face == t.from.face {
			s.uses[usual] += vainWait
		}
		if kills(t.faults) {
			s.kills[usual]++
		}
		s.record(t.faults, t.from, t.move)
	}
	s.followUp(job, made, s.recorded > recorded)
}

// offerAnswers gives a state the further moves that one of its choices turned out to have.
func (s *search) offerAnswers(t transition) {
	first := s.byKey[t.from.key].first
	first.guessed = first.guessed || t.to.prompted
	untried := slices.DeleteFunc(slices.Clone(t.to.answers), func(answer move) bool { return s.tried[try{t.from.key, answer.id}] })
	s.offer(t.from, untried)
	s.enqueue(t.from, untried, newState, false)
}

// admit adds a node to what the search knows, and queues its moves.
func (s *search) admit(n *node) {
	v, isNew := s.add(n)
	rated, record := s.novelty.rate(n)
	if isNew {
		s.dry, rated = 0, min(rated, newState)
		if s.goal != nil && s.facts < mostFacts {
			v.facts, s.facts = append([]fact{}, n.facts...), s.facts+len(n.facts)
		}
	} else if len(v.untried) > 0 && slices.ContainsFunc(n.moves, func(offered move) bool { return !v.first.offers(offered.id) }) {
		rated = min(rated, newState)
	}
	if !s.seeking && s.novelty.first(mix(3, n.lastMoves(s.memory()))) {
		rated = min(rated, newOrder)
	}
	if !s.places[n.place] && n.parent != nil && n.hasMoves() && !n.spoilt && s.open(n) {
		s.pumps = append(s.pumps, n)
	}
	n.facts, s.places[n.place], s.answered = nil, true, s.answered || n.problem == nil
	if !s.open(n) {
		return
	}
	if n.goal && (s.reached == nil || n.depth < s.reached.depth) {
		if s.reached == nil {
			s.reachedAfter = s.spent
		}
		s.reached = n
	}
	if !s.faces[n.face] && n.hasMoves() {
		s.latest = n
		for _, keys := range s.spellings(n) {
			s.queues[newPlace].push(walk{from: n, opening: keys, again: true})
		}
	}
	s.faces[n.face] = true
	if s.enqueue(n, n.moves, rated, !isNew); record {
		s.recorded++
		s.records = append(s.records[max(0, len(s.records)-walksPerRound):], n)
	}
}

// memory is how many of the latest moves count as an order. A small game can afford one more.
func (s *search) memory() int {
	if len(s.tried) < smallGame {
		return 3
	}
	return 2
}

// open reports whether play may go on from a node. A way that is sought must have no fault on it.
func (s *search) open(n *node) bool { return !s.seeking || n == s.root || len(n.faults) == 0 }

func (s *search) shunned(at *node, offered move) bool {
	return s.kills[habit{at.place, offered.id}] >= mostKills
}
