package explore

import (
	"context"
	"slices"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/steps"
)

const (
	saveSlot  = "brewrun explore"
	mostNotes = 50
)

// rig is one worker's game, and its ways of getting to a node.
type rig struct {
	*explorer
	player *runner.Player
	// lasting means that the game cannot be replaced by a new one, and owned that the rig must close it.
	lasting, owned bool
	// at is nil when the game is anywhere else than at a node.
	at    *node
	notes []reporters.Note
	// stray is the first fault that it met, in whatever it was doing.
	stray      *fault
	properties map[string]string
}

func (r *rig) close(ctx context.Context) error {
	if !r.owned {
		return nil
	}
	player := r.player
	r.player, r.owned, r.at = nil, false, nil
	defer player.Release()
	return player.Game.Close(ctx, false)
}

// can reports whether the game can do a step, and the role allows it.
func (r *rig) can(step string) bool {
	def := r.stage.Steps.Find(step)
	return r.player.Abilities().RefusesStep(def) == nil && (r.role == nil || r.role.Allow.Offers(def))
}

func (r *rig) do(ctx context.Context, step string, given map[string]any) runner.Outcome {
	call, err := r.call(step, given)
	if err != nil {
		return runner.Outcome{Err: engines.AsError(err, engines.CodeInternal)}
	}
	return r.run(ctx, call)
}

func (r *rig) run(ctx context.Context, call steps.Call) runner.Outcome {
	return r.witness(r.player.Do(ctx, call))
}

// witness keeps an outcome's notes, and any fault in it that might otherwise go unreported.
func (r *rig) witness(outcome runner.Outcome) runner.Outcome {
	if faults, _ := judge(outcome); r.stray == nil && len(faults) > 0 {
		r.stray = &faults[0]
	}
	for _, note := range outcome.Step.Notes {
		if len(r.notes) < mostNotes && (note.Excused || note.Code != string(engines.CodeBrokenLink)) && !slices.Contains(r.notes, note) {
			r.notes = append(r.notes, note)
		}
	}
	return outcome
}

func (r *rig) alive() bool { return r.player != nil && r.player.Game.Broken() == nil }

// resets reports whether a game that lasts can be brought back to its start.
func (r *rig) resets() bool { return r.can("restart") || r.hasResetSteps() }

func (r *rig) hasResetSteps() bool { return r.setup.Game.Reset != nil }

func (r *rig) canReturn(root *node) bool {
	return !r.lasting || r.alive() && (r.resets() || root.snapshot != nil)
}

// start opens a game that nobody has played, and returns the faults of its start-up.
func (r *rig) start(ctx context.Context) ([]fault, error) {
	if err := r.close(ctx); err != nil {
		return nil, err
	}
	game := r.stage.JoinGame(r.setup)
	r.player, r.owned, r.lasting = game.NewPlayer(r.driver.Name, nil), true, game.Setup.Attached()
	r.player.Scope, r.player.Rules, r.player.Patience, r.player.Unrecorded = r.driver.Scope, r.driver.Rules, 0, true
	if failure := r.player.Take(ctx, nil); failure != nil {
		return nil, failure
	}
	outcome := r.witness(r.player.Start(ctx))
	r.properties = game.Properties()
	return judge(outcome)
}

// afresh brings the game to its start. A quick one may be the game's own restart rather than a new game.
func (r *rig) afresh(ctx context.Context, quick bool) (faults []fault, err error) {
	r.at = nil
	if r.player == nil || !r.lasting && (!quick || !r.alive() || !r.can("restart")) {
		if faults, err = r.start(ctx); err != nil || !r.lasting || !r.alive() {
			return faults, err
		}
	}
	switch {
	case !r.alive():
		return nil, errGone
	case r.lasting && r.hasResetSteps():
		if failure := r.player.Reset(ctx); failure != nil {
			return nil, failure.Error
		}
		return faults, nil
	case r.can("restart"):
		more, err := judge(r.do(ctx, "restart", nil))
		return append(faults, more...), err
	}
	return faults, nil
}

var errGone = engines.Errorf(engines.CodeUnreachable, "the game has ended, and it cannot be started again from here")

// begin brings the game to where the search begins, and returns the faults on the way.
func (r *rig) begin(ctx context.Context) ([]fault, error) {
	faults, err := r.afresh(ctx, true)
	if err != nil || !r.alive() {
		return faults, err
	}
	r.player.Patience = runner.DefaultPatience
	defer func() { r.player.Patience = 0 }()
	for _, call := range r.prelude {
		outcome := r.run(ctx, call)
		more, err := judge(outcome)
		if err != nil {
			return nil, err
		}
		if outcome.Err != nil && len(more) == 0 {
			return nil, engines.Errorf(outcome.Err.Code, "the steps before explore did not work twice: %s: %s", call.Summary(), outcome.Err.Message)
		}
		faults = append(faults, more...)
	}
	return faults, nil
}

// goTo puts the game at a node, by the nearest snapshot or else by replay. It reports false if the game went another way.
func (r *rig) goTo(ctx context.Context, to *node) (bool, error) {
	if !r.alive() {
		r.at = nil
		if _, err := r.afresh(ctx, false); err != nil || !r.alive() {
			return false, err
		}
		if len(r.prelude) == 0 && !r.lasting {
			r.at = to.root()
		}
	}
	from := to
	for from != r.at && from.snapshot == nil && from.parent != nil {
		from = from.parent
	}
	if from != r.at && !r.load(ctx, from) {
		if r.lasting && (!r.alive() || !r.resets()) {
			return false, nil
		}
		if _, err := r.begin(ctx); err != nil || !r.alive() {
			return false, err
		}
		from = to.root()
	}
	r.at = nil
	for _, again := range to.movesFrom(from) {
		outcome := r.do(ctx, again.step, again.given)
		if faults, err := judge(outcome); err != nil || outcome.Err != nil && (len(faults) == 0 || !r.alive()) {
			return false, err
		}
	}
	r.at = to
	return true, nil
}

func (r *rig) load(ctx context.Context, at *node) bool {
	if r.at = nil; at.snapshot == nil {
		return false
	}
	r.player.Memory().PutSave(saveSlot, at.snapshot)
	defer r.player.Memory().TakeSave(saveSlot)
	view := r.do(ctx, "load", map[string]any{"name": saveSlot}).View()
	return view != nil && view.Location == at.place
}

// save makes the node that the game is at quick to return to.
func (r *rig) save(ctx context.Context) {
	if r.at != nil && r.at.snapshot == nil && r.can("save") && r.can("load") {
		r.do(ctx, "save", map[string]any{"name": saveSlot})
		r.at.snapshot = r.player.Memory().TakeSave(saveSlot)
	}
}
