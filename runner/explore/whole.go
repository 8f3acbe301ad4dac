package explore

import (
	"context"
	"encoding/json"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner"
)

// Scenario is the scenario as which Whole is reported.
func Scenario(setup *hcl.Setup, name string) reporters.Scenario {
	game := setup.Game
	scenario := reporters.Scenario{Name: name, Campaign: game.Campaign.Name, Game: game.Name, Engine: game.Engine, Profile: setup.Profile}
	scenario.ID = reporters.Slug(scenario.Title())
	return scenario
}

// Whole explores a game from its start. Unlike a scenario, it takes a fault at start-up as one more finding.
func Whole(ctx context.Context, stage *runner.Stage, setup *hcl.Setup, scenario reporters.Scenario, args Args) {
	began := time.Now()
	trace := &runner.Trace{Output: stage.Output, Scenario: scenario.ID, Attempt: 1}
	trace.Emit(reporters.Event{Type: reporters.AttemptStarted})
	// The driver's own game is never started.
	game := stage.NewGame(setup)
	defer func() { _ = game.Close(ctx, true) }()
	e := newExplorer(game.NewPlayer(scenario.Title(), trace), args)
	switch {
	case setup.Identity() != "" || runner.LeftRunning(setup):
		e.hire(1)
	case setup.Game.Instances > 0:
		e.hire(min(stage.Workers, setup.Game.Instances))
	default:
		e.hire(stage.Workers)
	}
	result, _, err := e.run(ctx, &node{})
	var failure *engines.Error
	if ctx.Err() != nil {
		failure = runner.Interruption(ctx)
	} else if err != nil {
		failure = engines.AsError(err, engines.CodeInternal)
	}
	if failure != nil && failure.Code == CodeFaultsFound {
		failure.Detail = "" // the findings are listed beside it
	}
	step := reporters.Step{
		Index: 1, Step: stepName, Summary: stepName + " " + args.Describe(), DurationMS: runner.Milliseconds(time.Since(began)),
		Status: runner.StatusOf(failure), Error: runner.ReportedError(failure, nil), Notes: e.notes(),
	}
	step.Args, _ = json.Marshal(args)
	step.Result, _ = json.Marshal(result)
	if result.States > 0 {
		step.Notes = append([]reporters.Note{{Code: "explored", Message: result.Summary()}}, step.Notes...)
	}
	trace.Emit(reporters.Event{Type: reporters.StepFinished, Step: &step})
	outcome := reporters.Outcome{Status: step.Status, DurationMS: step.DurationMS, Error: step.Error, Properties: e.rigs[0].properties}
	trace.Emit(reporters.Event{Type: reporters.AttemptFinished, Outcome: &outcome})
}
