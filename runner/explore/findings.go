package explore

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/steps"
	"github.com/brewrun/brewrun/steps/condition"
)

// The results of replaying a repro.
const (
	confirmed   = "confirmed"
	unconfirmed = "unconfirmed"
	unverified  = "unverified"
)

const (
	// A search for the way out of a trap has at least this many steps.
	leastEscapeSteps = 1000
	// A hunch gets this many before it is shrunk.
	hunchSteps = 200
	// Under a time budget, shrinking gets as long again, and at least this.
	leastShrinkTime = 30 * time.Second
)

// findings shrinks, replays and writes up what the search met. A suspicion that a replay does not bear out is dropped.
func (s *search) findings(ctx context.Context) ([]reporters.Finding, error) {
	traps := slices.Concat(s.deadEnds(), s.softLocks())
	if !s.deadline.IsZero() {
		s.deadline = time.Now().Add(max(s.budget.time(), leastShrinkTime))
	}
	proofs := make([]*proof, len(s.causes)+len(traps))
	for i, met := range s.causes {
		proofs[i] = s.unproven(met)
	}
	err := s.share(ctx, s.workers, len(proofs), func(ctx context.Context, on *rig, i int) (err error) {
		s.meter.say(fmt.Sprintf("shrinking finding %d of %d", i+1, len(proofs)))
		if i < len(s.causes) {
			return s.proveFault(ctx, on, s.causes[i], proofs[i])
		}
		proofs[i], err = s.proveTrap(ctx, on, traps[i-len(s.causes)])
		return err
	})
	findings := []reporters.Finding{}
	for _, proved := range proofs {
		if proved == nil {
			continue
		}
		if stored := s.store(proved); err == nil {
			err = stored
		}
		findings = append(findings, proved.Finding)
	}
	if !slices.ContainsFunc(findings, func(finding reporters.Finding) bool { return finding.Fails }) {
		findings = append(findings, s.strays()...)
	}
	return findings, err
}

// strays is a fault met outside the search's own moves, as in a restore or a replay. The game still did it.
func (s *search) strays() []reporters.Finding {
	for _, on := range s.workers {
		if on.stray != nil {
			p := s.newProof(*on.stray)
			p.Fails, p.Replay = true, unconfirmed
			p.add("It was seen while returning to an earlier state, so there is no repro.")
			return []reporters.Finding{p.Finding}
		}
	}
	return nil
}

func (s *search) wayTo(met *cause) []move {
	if met.from == nil {
		return nil
	}
	return append(met.from.movesFrom(s.root), met.last)
}

// unproven is a fault as it was seen.
func (s *search) unproven(met *cause) *proof {
	p := s.newProof(met.fault)
	p.Fails, p.Replay = true, unconfirmed
	calls, _ := s.calls(s.wayTo(met))
	p.add("It was seen once and not in a replay, so there is no repro. The way there: " + summarise(calls))
	if met.kind == kindHang {
		p.add("If that move is only slow, raise the game's step_timeout.")
	}
	return p
}

func (s *search) proveFault(ctx context.Context, on *rig, met *cause, p *proof) error {
	original := s.wayTo(met)
	k := &shrinker{search: s, rig: on, shows: met.shownBy}
	if !on.canReturn(s.root) || on.lasting && met.kills() {
		// There is no second try, so the way is given as it was played.
		*p = *s.newProof(met.fault)
		p.Fails, p.Replay = true, unverified
		err := s.draft(on, p, original)
		p.excuse(s.faultsOnWay(met), met.fault)
		return err
	}
	if met.from != nil {
		if err := k.shrink(ctx, append(s.shortcut(s.root, met.from), met.last), original); err != nil {
			return err
		}
	}
	try := func(moves []move) (bool, error) {
		candidate := s.newProof(met.fault)
		failure, err := s.rehearse(ctx, on, candidate, moves, met.fault)
		if failure == nil || !failure.sameCause(met.fault) {
			return false, err
		}
		if others := slices.DeleteFunc(slices.Clone(met.elsewhere), func(place string) bool { return place == met.place }); len(others) > 0 {
			candidate.add("It also shows at " + reporters.List(others) + ".")
		}
		k.admitTo(candidate)
		candidate.Fails, candidate.Message = true, failure.message
		s.photograph(ctx, on, candidate)
		*p = *candidate
		return true, nil
	}
	if len(k.path) > 0 {
		if done, err := try(movesOf(k.path)); done || err != nil {
			return err
		}
	}
	_, err := try(original)
	return err
}

func (s *search) faultsOnWay(met *cause) (faults []fault) {
	if met.from == nil {
		return s.root.faults
	}
	for _, on := range met.from.pathFrom(s.root) {
		faults = append(faults, on.faults...)
	}
	return slices.Concat(faults, met.beside)
}

func (s *search) proveTrap(ctx context.Context, on *rig, t *trap) (*proof, error) {
	if !on.canReturn(s.root) {
		return nil, nil
	}
	wayOut, err := condition.Compile(s.wayOut(t))
	if err != nil {
		return nil, err
	}
	if left, err := s.soonLeft(ctx, on, t, wayOut); left || err != nil {
		return nil, err
	}
	inside := s.root
	k := &shrinker{search: s, rig: on, shows: func(made transition) bool { return made.to != nil && t.holds(made.to) }}
	if t.inside != s.root {
		if err := k.shrink(ctx, s.shortcut(s.root, t.inside), t.inside.movesFrom(s.root)); err != nil || len(k.path) == 0 {
			return nil, err
		}
		inside = k.path[len(k.path)-1].to
	}
	budget := Budget{Steps: max(leastEscapeSteps, 4*s.reachedAfter)}
	given := map[string]any{"reach": wayOut.String(), "budget": budget.String()}
	if len(s.Values) > 0 {
		given["values"] = anyOf(s.Values)
	}
	p := s.newProof(fault{kind: t.kind, place: inside.place})
	if failure, err := s.rehearse(ctx, on, p, append(movesOf(k.path), newMove(stepName, given)), fault{}); failure != nil || err != nil {
		return nil, err
	}
	s.photograph(ctx, on, p)
	escape := s.searchFrom(on, inside, budget, wayOut)
	if err := escape.run(ctx); err != nil || escape.reached != nil || len(escape.causes) > 0 || escape.root.face != inside.face || t.hunch && !escape.complete() {
		return nil, err
	}
	s.describeTrap(p, inside, escape)
	k.admitTo(p)
	return p, nil
}

// soonLeft tries a hunch where it was met. Most are wrong, and shrinking costs far more than finding that out.
func (s *search) soonLeft(ctx context.Context, on *rig, t *trap, wayOut *steps.Condition) (bool, error) {
	if !t.hunch {
		return false, nil
	}
	if there, err := on.goTo(ctx, t.inside); !there {
		return false, err
	}
	escape := s.searchFrom(on, t.inside, Budget{Steps: hunchSteps}, wayOut)
	err := escape.run(ctx)
	return escape.reached != nil, err
}

// searchFrom prepares a search of its own from the node at which a rig's game stands.
func (s *search) searchFrom(on *rig, inside *node, budget Budget, sought *steps.Condition) *search {
	on.at = &node{parent: inside.parent, via: inside.via, depth: inside.depth}
	return s.newSearch([]*rig{on}, on.at, budget, sought)
}

func (s *search) describeTrap(p *proof, inside *node, escape *search) {
	_, clocks := escape.novelty.counters()
	guessed := slices.ContainsFunc(escape.vertices, func(v *vertex) bool { return v.first.guessed })
	switch {
	case p.Kind == kindDeadEnd && s.goal == nil:
		p.Message = "the game ends here"
	case p.Kind == kindDeadEnd:
		p.Message, p.Fails = "there is no way on, and this is not one of the game's endings", true
	default:
		p.Message, p.Fails = "no ending was found reachable from the start", escape.complete() || clocks && !guessed
		if call, err := s.call(inside.via.step, inside.via.given); err == nil {
			p.Message = fmt.Sprintf("no ending was found reachable after %s at %s", call.Summary(), steps.Quote(inside.parent.place))
		}
		p.add("From there, " + escape.result().Summary() + ".")
		if !p.Fails {
			p.add("A way out may need more steps, or a value that the explorer does not know, so this does not fail the run.")
		}
	}
}

func summarise(calls []steps.Call) string {
	const most = 40
	var parts []string
	if len(calls) > most {
		parts, calls = []string{"…"}, calls[len(calls)-most:]
	}
	for _, call := range calls {
		if call.Def.Name != stepName {
			parts = append(parts, call.Summary()+ownArguments(call))
		}
	}
	if len(parts) == 0 {
		return "start the game"
	}
	return strings.Join(parts, " › ")
}

// ownArguments is what a choice was given, such as the answer to a prompt.
func ownArguments(call steps.Call) string {
	var given struct{ Args json.RawMessage }
	if text, _ := json.Marshal(call.Args); json.Unmarshal(text, &given) != nil || given.Args == nil {
		return ""
	}
	return " with " + string(given.Args)
}
