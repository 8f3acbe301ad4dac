package runner

import (
	"context"
	"fmt"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/steps"
)

// Failure is an error and the place in the campaign that met it.
type Failure struct {
	*engines.Error
	Source hcl.Source
}

// Reported is the failure as events hold it.
func (f *Failure) Reported() *reporters.Error {
	return ReportedError(f.Error, ReportedSource(&f.Source))
}

func failureAt(node interface{ Where() hcl.Source }, failure *engines.Error) *Failure {
	if failure == nil {
		return nil
	}
	return &Failure{failure, node.Where()}
}

func asFailure(err error) *engines.Error {
	if err == nil {
		return nil
	}
	return engines.AsError(err, engines.CodeInternal)
}

// actor runs the steps of a script: a player, or a binding within one of its steps.
type actor interface {
	ask(ctx context.Context, asked *steps.Condition, scope *hcl.Scope, seat string) (bool, *engines.Error)
	do(ctx context.Context, call steps.Call, scope *hcl.Scope, source *hcl.Source) Outcome
	notRun(call steps.Call, source *hcl.Source, failure *engines.Error) Outcome
}

// script interprets a campaign's blocks.
type script struct {
	player *Player
	actor  actor
	// onFailure is called once, while any window is still held.
	onFailure func()
	ran       int
}

// Play runs a campaign's blocks, and stops at the first failure.
func (p *Player) Play(ctx context.Context, nodes []hcl.Node, scope *hcl.Scope) *Failure {
	return (&script{player: p, actor: p}).nodes(ctx, nodes, scope)
}

func (s *script) nodes(ctx context.Context, nodes []hcl.Node, scope *hcl.Scope) (failure *Failure) {
	for _, node := range nodes {
		switch node := node.(type) {
		case *hcl.Step:
			failure = s.step(ctx, node, scope)
		case *hcl.Window:
			failure = s.window(ctx, node, scope)
		case *hcl.Repeat:
			failure = s.repeat(ctx, node, scope)
		case *hcl.Use:
			failure = s.use(ctx, node, scope)
		case *hcl.Stretch:
			failure = s.nodes(ctx, node.Steps(), scope)
		}
		if failure != nil {
			return s.failed(failure)
		}
	}
	return nil
}

func (s *script) failed(failure *Failure) *Failure {
	if hook := s.onFailure; hook != nil && failure != nil {
		s.onFailure = nil
		hook()
	}
	return failure
}

// settled is the failure of a block's steps, or else what goes wrong just after the last of them.
func (s *script) settled(ctx context.Context, block interface{ Where() hcl.Source }, failure *Failure) *Failure {
	if failure != nil {
		return failure
	}
	return s.failed(failureAt(block, s.player.settle(ctx)))
}

// applies answers a block's `when`. err is from evaluating the block's attributes.
func (s *script) applies(ctx context.Context, when *steps.Condition, err error, scope *hcl.Scope, seat string) (bool, *engines.Error) {
	if err != nil || when == nil {
		return err == nil, asFailure(err)
	}
	return s.actor.ask(ctx, when, scope, seat)
}

func (s *script) step(ctx context.Context, step *hcl.Step, scope *hcl.Scope) *Failure {
	call, callErr := step.Call(scope)
	if callErr != nil {
		call = steps.Call{Def: step.Def, Label: step.Name}
	}
	when, err := step.When(scope)
	applies, failure := s.applies(ctx, when, err, scope, call.Seat)
	if applies && callErr != nil {
		applies, failure = false, asFailure(callErr)
	}
	if !applies {
		return failureAt(step, s.actor.notRun(call, &step.Source, failure).Err)
	}
	s.ran++
	s.player.unsettled = true
	if step.Def.Name == "assert" && s.actor == actor(s.player) {
		s.player.Unproven = nil
	}
	return failureAt(step, s.actor.do(ctx, call, scope, &step.Source).Err)
}

// inside runs blocks under a heading in the report.
func (s *script) inside(ctx context.Context, heading string, nodes []hcl.Node, scope *hcl.Scope) *Failure {
	outer := s.player.Within
	s.player.Within = append(outer[:len(outer):len(outer)], heading)
	defer func() { s.player.Within = outer }()
	return s.nodes(ctx, nodes, scope)
}

func (s *script) window(ctx context.Context, window *hcl.Window, scope *hcl.Scope) *Failure {
	when, err := window.When(scope)
	if applies, failure := s.applies(ctx, when, err, scope, ""); !applies {
		return failureAt(window, failure)
	}
	if turn, role := s.player.Turn(); turn != nil {
		// Whoever runs this script already holds the game, so the window only narrows what it may do.
		s.player.Hold(turn, window.Lease)
		defer s.player.Hold(turn, role)
	} else {
		if failure := s.player.Take(ctx, window.Lease); failure != nil {
			s.onFailure = nil // the game is someone else's
			return failureAt(window, failure)
		}
		defer s.player.Release()
	}
	return s.settled(ctx, window, s.inside(ctx, "window "+steps.Quote(window.Name), window.Steps, scope))
}

func (s *script) use(ctx context.Context, use *hcl.Use, scope *hcl.Scope) *Failure {
	when, err := use.When(scope)
	if applies, failure := s.applies(ctx, when, err, scope, ""); !applies {
		return failureAt(use, failure)
	}
	inner, err := use.Enter(scope)
	if err != nil {
		return failureAt(use, asFailure(err))
	}
	return s.inside(ctx, "use "+steps.Quote(use.Name), use.Steps, inner)
}

// CodeRepeatLimit is a repeat that reached max with its condition still false.
const CodeRepeatLimit engines.Code = "repeat-limit"

func (s *script) repeat(ctx context.Context, repeat *hcl.Repeat, scope *hcl.Scope) *Failure {
	when, err := repeat.When(scope)
	if applies, failure := s.applies(ctx, when, err, scope, ""); !applies {
		return failureAt(repeat, failure)
	}
	how, err := repeat.Repetition(scope)
	if err == nil && how.Rounds() == 0 {
		err = engines.Errorf(hcl.CodeBadResult, "a result gave null for times or until, so nothing would be repeated")
	}
	if err != nil {
		return failureAt(repeat, asFailure(err))
	}
	for round := 0; ; round++ {
		if how.Until != nil && (round > 0 || !repeat.AsksAfterwards) {
			if done, failure := s.actor.ask(ctx, how.Until, scope, ""); done || failure != nil {
				s.ran++
				return failureAt(repeat, failure)
			}
		}
		switch {
		case round < how.Rounds():
		case how.Until == nil:
			return nil
		default:
			return failureAt(repeat, engines.Errorf(CodeRepeatLimit, "after %d rounds, %s is still false", round, how.Until).
				WithHint("If the game needs more rounds, raise max."))
		}
		if failure := s.inside(ctx, fmt.Sprintf("repeat %d", round+1), repeat.Steps, scope); failure != nil {
			return failure
		}
	}
}
