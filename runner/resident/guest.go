package resident

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net"
	"os"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/runner/launch"
)

func (c Claim) ask(ctx context.Context, action string) (report Report, err error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", c.Control)
	if err != nil {
		return report, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if err = json.NewEncoder(conn).Encode(request{Secret: c.Secret, Action: action}); err == nil {
		err = json.NewDecoder(conn).Decode(&report)
	}
	return report, err
}

// Report asks the host of a live claim about its game.
func (c Claim) Report(ctx context.Context) (Report, error) {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	report, err := c.ask(ctx, actionReport)
	if err != nil {
		return report, engines.Errorf(engines.CodeUnreachable, "the brewrun process that keeps %q running (%d) does not answer", c.Game, c.HostPID).
			WithHint("End it with: brewrun games kill %s", c.Game)
	}
	return report, nil
}

// End stops the game of a live claim and waits until it is gone. force skips the
// grace period, and also ends a host that no longer answers.
func (c Claim) End(ctx context.Context, force bool) error {
	action := actionStop
	if force {
		action = actionKill
	}
	if _, err := c.Report(ctx); err != nil {
		switch {
		case !c.current():
			return nil
		case force && ctx.Err() == nil:
			return c.killHost(ctx)
		}
		return err
	}
	report, err := c.ask(ctx, action)
	switch {
	case err != nil && c.current():
		return engines.Errorf(engines.CodeUnreachable, "did not see %q stop: %w", c.Game, err)
	case report.Problem != "":
		return engines.Errorf(engines.CodeLaunch, "%s", report.Problem)
	}
	return nil
}

// current reports whether the claim's own host still holds the slot.
func (c Claim) current() bool {
	now := c.Read()
	return now.Live() && now.Secret == c.Secret
}

// killHost leaves the game to the host's watchdog.
func (c Claim) killHost(ctx context.Context) error {
	// Linux works a start time out from the clock, so it can be off by a little.
	const slack = 2000
	host, err := os.FindProcess(c.HostPID)
	if drift := created(c.HostPID) - c.HostCreated; err != nil || max(drift, -drift) > slack {
		return engines.Errorf(engines.CodeLaunch, "process %d cannot be shown to be the one that keeps %q running, so it was left alone", c.HostPID, c.Game)
	}
	if err := host.Kill(); err != nil && !errors.Is(err, os.ErrProcessDone) {
		return err
	}
	return errors.Join(launch.AwaitExit(ctx, c.PIDs), c.Clear())
}

// Guest is a use of a running game. Ending it leaves the game up.
type Guest struct {
	claim  Claim
	leave  context.CancelFunc
	exited chan struct{}
	last   Report
}

var _ engines.Process = (*Guest)(nil)

// Visit stands in for launching the claimed game.
func (c Claim) Visit(options engines.LaunchOptions) (*Guest, error) {
	if !c.current() {
		return nil, engines.Errorf(engines.CodeUnreachable, "the game %q was left running, but has ended since", c.Game).
			WithHint("See how with: brewrun games status %s", c.Game)
	}
	if options.Stdio || !maps.Equal(options.Env, c.Options.Env) {
		return nil, Unshareable(c.Game)
	}
	ctx, leave := context.WithCancel(context.Background())
	g := &Guest{claim: c, leave: leave, exited: make(chan struct{})}
	go func() {
		var err error
		if g.last, err = c.ask(ctx, actionWatch); ctx.Err() != nil {
			return
		}
		if err != nil {
			g.last = c.lastWord()
		}
		close(g.exited)
	}()
	return g, nil
}

func (c Claim) lastWord() Report {
	if now := c.Read(); now.State == Exited {
		return now.Last
	}
	return Report{ExitStatus: "the brewrun process that kept it running has ended"}
}

// Unshareable is the refusal of a game whose connection cannot be made a second time.
func Unshareable(game string) error {
	return engines.Errorf(engines.CodeUnsupported, "the game %q cannot be left running: only the process that starts it can talk to it", game).
		WithHint("Use a TCP transport, or share it with brewrun serve.")
}

// Port implements engines.Process.
func (g *Guest) Port() int { return g.claim.Port }

// Token implements engines.Process.
func (g *Guest) Token() string { return g.claim.Token }

// Stdio implements engines.Process.
func (g *Guest) Stdio() io.ReadWriteCloser { return nil }

// Exited implements engines.Process.
func (g *Guest) Exited() <-chan struct{} { return g.exited }

// ExitStatus says how the game ended. It is valid after Exited.
func (g *Guest) ExitStatus() string { return g.last.ExitStatus }

// LogTail implements engines.Process.
func (g *Guest) LogTail() string {
	select {
	case <-g.exited:
		return g.last.Log
	default:
		report, _ := g.claim.Report(context.Background())
		return report.Log
	}
}

// ScriptErrors returns the errors that the game has printed since anyone last asked.
func (g *Guest) ScriptErrors() []engines.Fault {
	ctx, cancel := context.WithTimeout(context.Background(), answerTimeout)
	defer cancel()
	report, err := g.claim.ask(ctx, actionErrors)
	if err != nil && g.claim.current() {
		return []engines.Fault{{Code: engines.CodeUnreachable, Message: "the brewrun process that keeps the game running does not answer, so its script errors are unknown"}}
	}
	return report.ScriptErrors
}

// Stop ends the visit.
func (g *Guest) Stop(context.Context) error {
	g.leave()
	return nil
}

// Kill also ends only the visit: the game is not the guest's to end.
func (g *Guest) Kill(ctx context.Context) error { return g.Stop(ctx) }
