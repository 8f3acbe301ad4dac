package runner

import (
	"context"
	"errors"
	"os"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/runner/launch"
	"github.com/brewrun/brewrun/runner/resident"
)

// supervised is a process that this brewrun launched, or a visit to one that was left running.
type supervised interface {
	engines.Process
	ExitStatus() string
	Stop(ctx context.Context) error
	Kill(ctx context.Context) error
}

// SlotOf is where a game is recorded while it is left running.
func SlotOf(game *hcl.Game) resident.Slot { return resident.SlotOf(game.File(), game.Name) }

// JoinGame is NewGame, except that it plays a copy that was left running with the same
// settings and build, if there is one. That copy counts as attached, and Close leaves it up.
func (s *Stage) JoinGame(setup *hcl.Setup) *Game {
	setup, claim := withResident(setup)
	game := s.NewGame(setup)
	game.resident = claim
	return game
}

// LeftRunning reports whether JoinGame would play a copy that was left running.
func LeftRunning(setup *hcl.Setup) bool {
	_, claim := withResident(setup)
	return claim != nil
}

func withResident(setup *hcl.Setup) (*hcl.Setup, *resident.Claim) {
	if setup.Launch == nil {
		return setup, nil
	}
	claim := SlotOf(setup.Game).Read()
	if claim.State != resident.Running || claim.Fingerprint != resident.Fingerprint(*setup.Launch, claim.Since) {
		return setup, nil
	}
	joined := *setup
	joined.Running = claim.Identity()
	return &joined, &claim
}

func (g *Game) startProcess(ctx context.Context, options engines.LaunchOptions) (supervised, error) {
	if g.launched = options; g.resident != nil {
		return g.resident.Visit(options)
	}
	return launch.Start(ctx, *g.Setup.Launch, options)
}

// refuseSecondCopy keeps a game that can run only once from waiting for a copy that nothing will stop.
func (g *Game) refuseSecondCopy() *engines.Error {
	declared := g.Setup.Game
	if g.Setup.Launch == nil || g.resident != nil || declared.Instances != 1 && g.Setup.Identity() == "" {
		return nil
	}
	if claim := SlotOf(declared).Read(); !claim.Live() || claim.HostPID == os.Getpid() {
		return nil
	}
	return engines.Errorf(engines.CodeLaunch, "a fresh copy of %q is needed, but it can run only once and was left running", declared.Name).
		WithHint("That copy may have another profile, other inputs or an older build. End it with: brewrun games stop %s", declared.Name)
}

// Host starts a game, calls ready once others can play it, and keeps it running
// until it exits, someone stops it or ctx ends.
func (s *Stage) Host(ctx context.Context, setup *hcl.Setup, ready func()) error {
	host, ctx, err := resident.Occupy(ctx, SlotOf(setup.Game), *setup.Launch, s.Mask.Text)
	if err != nil {
		return err
	}
	game := s.NewGame(setup)
	if err = game.leaveRunning(ctx, host); err == nil {
		ready()
		select {
		case <-ctx.Done():
		case <-game.process.Exited():
		}
	}
	exited := err == nil && ctx.Err() == nil
	return errors.Join(err, host.Vacate(exited, game.Close(ctx, false)))
}

// leaveRunning starts the game and hangs up, since many bridges take one client at a time.
func (g *Game) leaveRunning(ctx context.Context, host *resident.Host) error {
	const name = "games start"
	if failure := g.NewPlayer(name, nil).Start(ctx).Err; failure != nil {
		return failure
	}
	process, launched := g.process.(*launch.Process)
	if !launched || g.launched.Stdio {
		return resident.Unshareable(g.Setup.Game.Name)
	}
	err := g.session.Close(ctx)
	g.session = nil
	if err = errors.Join(err, host.Publish(process, g.launched)); err != nil {
		return err
	}
	// Joining once shows that the game takes a second connection.
	guest := g.Stage.JoinGame(g.Setup)
	defer guest.Close(ctx, false)
	if guest.resident == nil {
		return engines.Errorf(engines.CodeLaunch, "the program of %q changed while it was starting", g.Setup.Game.Name)
	}
	if failure := guest.NewPlayer(name, nil).Start(ctx).Err; failure != nil {
		return failure
	}
	return nil
}
