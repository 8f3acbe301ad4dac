package explore

import (
	"context"
	"errors"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/steps"
)

// transition is a move that was made.
type transition struct {
	from *node
	move move
	// to is nil if the move was refused, had nothing to do, or killed the game.
	to     *node
	faults []fault
	// idle marks a wait with nothing to wait for.
	idle bool
}

// sight is all that the explorer reads of a moment.
type sight struct {
	view    engines.View
	state   map[string]any
	targets []string
	goal    steps.Verdict
}

// The explorer's own two steps carry its name, which is how a lease allows them.
var (
	surveyStep = steps.Define(steps.Spec{Name: stepName, Class: steps.Read}, survey)
	idleStep   = steps.Define(steps.Spec{Name: stepName, Class: steps.Play}, idle)
)

type surveyArgs struct{ goal *steps.Condition }

func survey(ctx context.Context, env *steps.Env, args surveyArgs) (_ *sight, err error) {
	seen := &sight{}
	if seen.view, err = env.View(ctx); err != nil {
		return nil, err
	}
	if _, ok := steps.Ability[engines.StateReader](env.Game, "dump"); ok {
		if seen.state, err = env.State(ctx, nil); err != nil {
			return nil, err
		}
	}
	if lister, ok := steps.Ability[engines.TargetLister](env.Game, "targets"); ok {
		if seen.targets, err = lister.Targets(ctx); err != nil {
			return nil, err
		}
	}
	if args.goal != nil {
		if seen.goal, err = env.Evaluate(ctx, args.goal); err != nil {
			return nil, err
		}
	}
	return seen, nil
}

type idleArgs struct {
	face    uint64
	longest time.Duration
	passed  *time.Duration
}

// idle skips game time until something else is on offer.
func idle(ctx context.Context, env *steps.Env, args idleArgs) (steps.Seen, error) {
	const mostSkips = 2000
	for skips := 0; *args.passed < args.longest && skips < mostSkips; skips++ {
		elapsed, more, err := env.Session.(engines.Skipper).Skip(ctx)
		if errors.Is(err, engines.ErrRealTime) {
			return env.After(ctx, idleInRealTime(ctx, env, args))
		}
		if *args.passed += elapsed; err != nil || !more {
			return env.After(ctx, err)
		}
		if view, err := env.View(ctx); err != nil || faceOf(view) != args.face {
			return env.After(ctx, err)
		}
	}
	return env.After(ctx, nil)
}

// idleInRealTime waits only where there is nothing else to do.
func idleInRealTime(ctx context.Context, env *steps.Env, args idleArgs) error {
	if args.longest < longSkip {
		return nil
	}
	began := time.Now()
	defer func() { *args.passed = time.Since(began) }()
	unchanged := engines.Errorf(engines.CodeTimeout, "nothing changed")
	err := env.Await(ctx, steps.Wait{Wall: runner.DefaultPatience}, func() (*engines.Error, error) {
		if view, err := env.View(ctx); err != nil || faceOf(view) != args.face {
			return nil, err
		}
		return unchanged, nil
	})
	if errors.Is(err, unchanged) {
		return nil
	}
	return err
}

// Where no time is waited for, a move that takes this long is stuck. Its proof gets the game's whole limit.
const quickLimit = 10 * time.Second

func (s *search) perform(ctx context.Context, r *rig, t *transition) runner.Outcome {
	call, err := s.call(t.move.step, t.move.given)
	if err != nil {
		return runner.Outcome{Err: engines.AsError(err, engines.CodeInternal)}
	}
	if !t.move.skips {
		if t.move.step != waitStep && steps.Has[engines.Skipper](r.player.Game.Session()) && s.setup.Game.StepTimeout.Std() == hcl.DefaultStepTimeout {
			quick := *call.Def
			quick.Timeout, call.Def = quickLimit, &quick
		}
		return r.run(ctx, call)
	}
	var passed time.Duration
	longest, _ := time.ParseDuration(t.move.given["duration"].(string))
	outcome := r.run(ctx, steps.Call{Def: idleStep, Args: &idleArgs{t.from.face, longest, &passed}})
	if t.idle = passed == 0 && outcome.Err == nil; passed > 0 && r.alive() {
		t.move.given = map[string]any{"duration": (passed + time.Millisecond - 1).Truncate(time.Millisecond).String()}
	}
	t.move.skips = false
	return outcome
}

// play makes a move from where the rig stands.
func (s *search) play(ctx context.Context, r *rig, chosen move) (t transition, err error) {
	t = transition{from: r.at, move: chosen}
	attempt := try{t.from.key, chosen.id}
	if known, ok := s.deadly.Load(attempt); ok {
		t.faults, r.at = known.([]fault), nil
		return t, nil
	}
	outcome := s.perform(ctx, r, &t)
	if t.idle {
		return t, nil
	}
	s.meter.count()
	r.at = nil
	if t.faults, err = judge(outcome); err != nil || outcome.Err != nil && len(t.faults) == 0 {
		if outcome.Err.Code == engines.CodeRejected || outcome.Err.Code == engines.CodeBadArguments {
			r.at = t.from
		}
		return t, err
	}
	if !kills(t.faults) {
		t.to = &node{parent: t.from, via: t.move, depth: t.from.depth + 1, faults: t.faults}
		err = s.look(ctx, r, t.to)
		if t.faults = t.to.faults; r.at == nil {
			t.to = nil
		}
	}
	for i := range t.faults {
		t.faults[i].placeAt(t.from.place)
	}
	if kills(t.faults) {
		s.deadly.Store(attempt, t.faults)
	}
	return t, err
}

// look fills in a node from the game as it is, and leaves the rig at it if the game could be read.
func (s *search) look(ctx context.Context, r *rig, n *node) error {
	outcome := r.run(ctx, steps.Call{Def: surveyStep, Args: &surveyArgs{s.goal}})
	faults, err := judge(outcome)
	n.faults = append(n.faults, faults...)
	seen, _ := outcome.Result.(*sight)
	if r.at = nil; err != nil || seen == nil || kills(faults) {
		return err
	}
	n.describe(seen)
	if !n.stopped() {
		n.moves = s.movesAt(r, n, seen)
	}
	r.at = n
	return nil
}
