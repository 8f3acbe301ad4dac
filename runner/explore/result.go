package explore

import (
	"fmt"
	"slices"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/steps"
)

// complete reports whether every move was made in every state.
func (s *search) complete() bool {
	return len(s.vertices) > 0 && !slices.ContainsFunc(s.vertices, func(v *vertex) bool { return len(v.untried) > 0 || v.first.guessed })
}

func (s *search) result() Result {
	return Result{
		Steps: s.spent, States: len(s.vertices), Locations: len(s.places), Complete: s.complete(),
		SearchMS: runner.Milliseconds(s.took), Findings: []reporters.Finding{},
	}
}

// goalProblem is the error of a condition that had no answer anywhere, as a misspelt one has not.
func (s *search) goalProblem() error {
	if s.answered || s.root.problem == nil {
		return nil
	}
	problem := engines.AsError(s.root.problem, engines.CodeCondition)
	problem.Message = fmt.Sprintf("%s had no answer in any state: %s", s.goal, problem.Message)
	return problem
}

func (s *search) notReached() error {
	if problem := s.goalProblem(); problem != nil {
		return problem
	}
	failure := engines.Errorf(CodeNotReached, "no way was found to reach %s", s.goal)
	failure.Location, failure.Detail = s.root.place, s.result().Summary()
	for _, met := range s.causes {
		failure.Detail += fmt.Sprintf("\nIn the way, at %s: %s", steps.Quote(met.place), met.message)
	}
	return failure
}

// idle is the error of a search that could do nothing, and so proved nothing.
func (s *search) idle() error {
	if s.root.goal || len(s.vertices) > 1 || s.root.hasMoves() && s.spent > 0 {
		return nil
	}
	return engines.Errorf(CodeNoMoves, "the explorer could make no move at %s", steps.Quote(s.root.place)).
		WithHint("It takes choices, fills inputs and walks to targets. If the game begins another way, put explore in a scenario, after the steps that do that.")
}
