package runner

import (
	"cmp"
	"context"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/steps"
)

// checks says what follows a step, besides looking for the game's own errors.
type checks struct {
	// changes reports what an action changed and logged.
	changes    bool
	invariants bool
}

// aftermath checks the game after a step, and returns the failure that best names the cause.
func (p *Player) aftermath(ctx context.Context, record *Outcome, failure *engines.Error, wanted checks) *engines.Error {
	game := p.Game
	p.notePlaces(record)
	usable := func() bool { return game.Broken() == nil && ctx.Err() == nil }
	if p.Trace != nil && wanted.changes && usable() {
		failure = graver(failure, p.bestEffort(ctx, func(ctx context.Context) error { return p.noteChanges(ctx, record) }))
	}
	// Faults come after that reading, so that none which it stirs up is left behind.
	if usable() {
		failure = graver(failure, game.within(ctx, p.stepLimit(), "checking for game errors", func(ctx context.Context) error { return p.checkFaults(ctx, record) }))
	}
	if failure == nil && wanted.invariants && len(p.Rules.Invariants)+len(game.Setup.Game.Invariants) > 0 {
		failure = game.within(ctx, p.stepLimit(), "checking invariants", func(ctx context.Context) error { return p.checkInvariants(ctx, record) })
	}
	if broken := game.Broken(); broken != nil && failure == nil {
		failure = engines.AsError(broken, broken.Code)
	}
	if failure == nil && ctx.Err() != nil {
		failure = Interruption(ctx) // the checks above did not run
	}
	record.Step.Location = game.location
	if failure != nil {
		failure.Location = cmp.Or(failure.Location, game.location)
		failure.Hint = strings.TrimSpace(failure.Hint + " " + blockedHint(game.blocked))
	}
	return failure
}

// graver prefers what the game did on its own to the step's failure, which it often explains.
func graver(step, later *engines.Error) *engines.Error {
	if step == nil || later == nil || step.Code.Fatal() {
		return cmp.Or(step, later)
	}
	if later.Code.Inconclusive() || later.Code == engines.CodeTimeout {
		return step
	}
	if later.Message != step.Message {
		later.Detail = strings.TrimSpace(later.Detail + "\nThe step also failed: " + step.Message)
	}
	return later
}

// bestEffort reads for the report's sake: only a game that is gone or stuck fails it.
func (p *Player) bestEffort(ctx context.Context, read func(context.Context) error) *engines.Error {
	failure := p.Game.within(ctx, p.stepLimit(), "reading the game", read)
	if failure != nil && (failure.Code.Fatal() || failure.Code == engines.CodeTimeout || ctx.Err() != nil) {
		return failure
	}
	return nil
}

func (p *Player) notePlaces(record *Outcome) {
	game := p.Game
	var places []string
	if reader, ok := game.session.(engines.TrailReader); ok {
		places = reader.Trail()
	}
	if view := record.View(); view != nil {
		places = append(places, view.Location)
	}
	if len(places) > 0 {
		game.location = places[len(places)-1]
		game.Stage.coverage.visit(game.Setup, places...)
	}
}

const mostStepLogs = 200

func (p *Player) noteChanges(ctx context.Context, record *Outcome) error {
	game, abilities := p.Game, p.Abilities()
	if reader, ok := steps.Ability[engines.LogReader](abilities, "logs"); ok {
		entries, err := reader.Logs(ctx, game.logCursor)
		if err != nil {
			return err
		}
		for _, entry := range entries[max(0, len(entries)-mostStepLogs):] {
			record.Step.Logs = append(record.Step.Logs, reporters.Log{Level: entry.Level, Message: entry.Message})
			game.logCursor = entry.Seq
		}
	}
	if _, ok := steps.Ability[engines.StateReader](abilities, "dump"); !ok {
		return nil
	}
	state, err := abilities.State(ctx, nil)
	if err != nil {
		return err
	}
	if game.state != nil {
		record.Step.Changes, record.Step.MoreChanges = diffState(game.state, state)
	}
	game.state = state
	return nil
}
