package host

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/lease"
	"github.com/brewrun/brewrun/runner/proof"
	"github.com/brewrun/brewrun/steps"
)

// table is one game of the campaign. Its lease outlasts the copies that are started and stopped.
type table struct {
	host  *Host
	name  string
	lease *lease.Lease
	// identity is that of a game that other processes may play too.
	identity string

	// playing is held, under a turn, while the copy is played, started or stopped.
	playing sync.Mutex

	mu sync.Mutex
	// copy is the latest, which may have been stopped. Changing it needs both locks.
	copy *gameCopy
}

// gameCopy is a game from its start to its stop, which the report shows as one scenario.
type gameCopy struct {
	game  *runner.Game
	trace *runner.Trace
	began time.Time
	// actions counts the steps that were not reads, those of joined scenarios included.
	actions atomic.Int64

	// The table's lock guards the rest; writing needs its playing lock too.
	running bool
	// broken means that it crashed or froze.
	broken  bool
	journal journal
	route   proof.Route
	// last is who played the latest step.
	last *Agent
	// failure is the first fault in the game, or else what first spoilt the session, and evidence what was collected then.
	failure  *engines.Error
	evidence []reporters.Evidence
}

func sharedIdentity(game *runner.Game) string {
	if game.Setup.Attached() {
		return game.Setup.Identity()
	}
	return ""
}

func (h *Host) tableOf(declared *hcl.Game) (*table, *engines.Error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	known := h.tables[declared.Name]
	if known != nil && (h.lent || known.running() != nil) {
		return known, nil
	}
	stage, failure := h.openStage()
	if failure != nil {
		return nil, failure
	}
	setup, failure := h.setup(declared, "", nil)
	if failure != nil {
		return nil, failure
	}
	// An edit, or a copy that was left running, may have changed who else plays it.
	probe := stage.JoinGame(setup)
	if known == nil || known.identity != sharedIdentity(probe) && known.lease.Status().Holder == nil {
		h.tables[declared.Name] = &table{host: h, name: declared.Name, lease: probe.Lease, identity: sharedIdentity(probe)}
	}
	return h.tables[declared.Name], nil
}

func (t *table) running() *gameCopy {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.copy != nil && t.copy.running {
		return t.copy
	}
	return nil
}

// open makes a copy that has yet to be started. The caller holds t.playing.
func (t *table) open(setup *hcl.Setup) (*gameCopy, *engines.Error) {
	stage := t.host.stage
	game := stage.JoinGame(setup)
	if sharedIdentity(game) != t.identity {
		game = stage.NewGame(setup)
	}
	if identity := sharedIdentity(game); identity != "" && identity != t.identity {
		return nil, engines.Errorf(engines.CodeBadArguments, "those settings name another running game than the one whose lease you hold").
			WithHint("After an edit, release the lease first. For a profile with its own address, start the server with --profile.")
	}
	game.Lease = t.lease
	scenario := reporters.Scenario{Name: "session on " + t.name, Campaign: setup.Game.Campaign.Name, Game: t.name, Engine: setup.Game.Engine, Profile: setup.Profile}
	if scenario.ID = reporters.Slug(t.name); t.host.nth("copy "+scenario.ID) > 1 {
		scenario.Repeat = t.host.nth("again "+scenario.ID) + 1
		scenario.ID += fmt.Sprintf(".%d", scenario.Repeat)
	}
	stage.Output.Emit(reporters.Event{Type: reporters.RunStarted, Start: &reporters.Start{Scenarios: []reporters.Scenario{scenario}}})
	opened := &gameCopy{game: game, trace: &runner.Trace{Output: stage.Output, Scenario: scenario.ID, Attempt: 1}, began: time.Now(), running: true}
	opened.journal.observe = func(call steps.Call, outcome runner.Outcome) { opened.route.Observe(call, outcome) }
	opened.trace.Emit(reporters.Event{Type: reporters.AttemptStarted})
	t.mu.Lock()
	defer t.mu.Unlock()
	t.copy = opened
	return opened, nil
}

// lookLast keeps a fault that came after the last step, as an agent may idle long before it stops.
// The caller holds t.playing, and nobody else plays the game.
func (t *table) lookLast(ctx context.Context, patient bool) {
	played := t.running()
	if played == nil || played.failure != nil {
		return
	}
	if late := played.game.FaultSinceLastStep(ctx, patient); spoils(late) {
		t.mu.Lock()
		defer t.mu.Unlock()
		played.failure = late
	}
}

// close ends the table's game as the host stops.
func (t *table) close(ctx context.Context) error {
	t.playing.Lock()
	defer t.playing.Unlock()
	if t.identity == "" {
		t.lookLast(ctx, false)
	} else if turn, err := t.lease.Acquire(context.WithoutCancel(ctx), lease.Terms{Holder: "host", Wait: time.Millisecond}); err == nil {
		t.lookLast(ctx, false)
		turn.Release()
	}
	return t.retire(ctx, false)
}

// retire stops the running copy, if there is one, and closes its scenario. The caller holds t.playing.
func (t *table) retire(ctx context.Context, force bool) error {
	played := t.running()
	if played == nil {
		return nil
	}
	failure := cmp.Or(played.failure, played.game.Broken())
	outcome := reporters.Outcome{
		Status: runner.StatusOf(failure), Error: runner.ReportedError(failure, nil), Evidence: played.evidence,
		DurationMS: runner.Milliseconds(time.Since(played.began)), Properties: played.game.Properties(),
	}
	err := played.game.Close(ctx, force)
	played.trace.Emit(reporters.Event{Type: reporters.AttemptFinished, Outcome: &outcome})
	t.mu.Lock()
	defer t.mu.Unlock()
	played.running = false
	return err
}

// spoils reports whether a failure keeps a session from passing. Besides faults, these leave the game unjudged.
func spoils(failure *engines.Error) bool {
	return proof.IsFault(failure) || failure != nil && slices.Contains([]engines.Code{engines.CodeUnreachable, engines.CodeUnauthorized, engines.CodeInternal}, failure.Code)
}
