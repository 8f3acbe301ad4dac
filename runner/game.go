package runner

import (
	"context"
	"errors"
	"maps"
	"strconv"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/runner/lease"
	"github.com/brewrun/brewrun/runner/resident"
	"github.com/brewrun/brewrun/steps"
)

const closeTimeout = 10 * time.Second

// Game is one copy of a game, from before it starts until it is closed. Its
// players take turns by its lease, which also guards its other fields.
type Game struct {
	Stage *Stage
	Setup *hcl.Setup
	Lease *lease.Lease

	session engines.Session
	process supervised
	// resident is the claim of a game that was left running; launched is what the engine asked of the launch.
	resident *resident.Claim
	launched engines.LaunchOptions
	// claim keeps others from launching a game that can exist only once.
	claim *lease.Handle
	// exited ends when the launched process does.
	exited     context.Context
	markExited context.CancelFunc
	// broken is why the session can no longer be used.
	broken *engines.Error
	// stalled means that it was started here, and did not come up in time.
	stalled bool

	memory    steps.Memory
	played    Played
	location  string
	state     map[string]any
	logCursor int
	blocked   []string
}

// NewGame prepares a game. Player.Start starts it, and it must then be closed.
func (s *Stage) NewGame(setup *hcl.Setup) *Game {
	game := &Game{Stage: s, Setup: setup, Lease: lease.New("")}
	if setup.Attached() {
		game.Lease = s.leaseFor(setup.Identity())
	}
	game.exited, game.markExited = context.WithCancel(context.Background())
	return game
}

// Session is nil until the game has started. Steps go through a Player; this is for abilities such as engines.Spectator.
func (g *Game) Session() engines.Session { return g.session }

// Broken says why the game can no longer be played, or returns nil.
func (g *Game) Broken() *engines.Error {
	if g.broken == nil && g.hasExited() {
		g.broken = g.crash()
	}
	return g.broken
}

// Properties describe what was played, for reports.
func (g *Game) Properties() map[string]string {
	properties := map[string]string{}
	if seeded, ok := g.Setup.Config.(engines.Seeded); ok {
		properties["seed"] = strconv.FormatInt(seeded.GameSeed(), 10)
	}
	if g.resident != nil {
		properties["running since"] = g.resident.Since.Format(time.RFC3339)
	}
	if describer, ok := g.session.(engines.Describer); ok {
		maps.Copy(properties, describer.Describe())
	}
	return properties
}

func (g *Game) open(ctx context.Context) error {
	start := engines.Start{Game: g.Setup.Game.Name, Profile: g.Setup.Profile, Headed: g.Stage.Headed, Conceal: g.Stage.Mask.Add}
	if g.Setup.Launch != nil {
		start.Launcher = launcher{g}
	}
	session, err := g.Setup.Config.Open(ctx, start)
	if err == nil {
		g.session = session
		g.Stage.opened(g)
	}
	return err
}

type launcher struct{ game *Game }

func (l launcher) Launch(ctx context.Context, options engines.LaunchOptions) (engines.Process, error) {
	process, err := l.game.startProcess(ctx, options)
	if err != nil {
		return nil, err
	}
	l.game.Stage.Mask.Add(process.Token())
	l.game.process = process
	go func() {
		select {
		case <-process.Exited():
			l.game.markExited()
		case <-l.game.exited.Done():
		}
	}()
	return process, nil
}

func (g *Game) hasExited() bool {
	if g.process == nil {
		return false
	}
	select {
	case <-g.process.Exited():
		return true
	default:
		return false
	}
}

// Close ends the game and everything that it started, even if ctx has ended. force skips the grace period.
func (g *Game) Close(ctx context.Context, force bool) error {
	ctx = context.WithoutCancel(ctx)
	defer g.markExited()
	g.Stage.closed(g)
	var errs []error
	if g.session != nil {
		closing, cancel := context.WithTimeout(ctx, closeTimeout)
		defer cancel()
		// A session that has lost its game has nothing to add.
		if err := recovered(func() error { return g.session.Close(closing) }); g.Broken() == nil {
			errs = append(errs, err)
		}
	}
	switch {
	case g.process == nil:
	case force || g.broken != nil:
		errs = append(errs, g.process.Kill(ctx))
	default:
		errs = append(errs, g.process.Stop(ctx))
	}
	if g.claim != nil {
		g.claim.Release()
	}
	g.broken = engines.Errorf(engines.CodeUnreachable, "the game has been stopped")
	return errors.Join(errs...)
}
