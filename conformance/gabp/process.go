package gabp

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/gabp/client"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

func (s *Subject) launch(ctx context.Context) (err error) {
	if s.process, err = s.target.Launch(ctx, engines.LaunchOptions{}); err != nil {
		return err
	}
	s.address, s.token, s.blamed = client.Loopback(s.process.Port()), s.process.Token(), false
	timed, cancel := context.WithTimeout(ctx, s.options.StartTimeout)
	defer cancel()
	stream, err := client.Await(timed, s.address, s.process.Exited())
	if err == nil {
		return stream.Close()
	}
	if ctx.Err() != nil {
		return engines.Errorf(engines.CodeInterrupted, "the run was interrupted")
	}
	problem := fmt.Sprintf("the game did not listen on %s within %s", s.address, s.options.StartTimeout)
	if errors.Is(err, client.ErrExited) {
		problem = "the game exited before its bridge listened"
	}
	return s.notStarted(problem).
		WithHint("The bridge must read %s and %s. Otherwise use --stdio, or start it yourself and use --address.", wire.EnvPort, wire.EnvToken)
}

func (s *Subject) notStarted(problem string) *engines.Error {
	failure := engines.Errorf(engines.CodeLaunch, "%s", problem)
	failure.Detail = s.process.LogTail()
	return failure
}

// launchOnStdio ends the last copy of the game, and connects to a new one.
func (s *Subject) launchOnStdio(ctx context.Context) (*probe, error) {
	if s.process != nil {
		if err := s.process.Stop(ctx); err != nil {
			return nil, err
		}
	}
	process, err := s.target.Launch(ctx, engines.LaunchOptions{Stdio: true, Env: map[string]string{wire.EnvTransport: wire.TransportStdio}})
	if err != nil {
		return nil, err
	}
	s.process, s.token = process, process.Token()
	return newProbe(ctx, s, process.Stdio()), nil
}

// exits is false on standard streams, where exiting is how a bridge closes its connection.
func (s *Subject) exits(within time.Duration) bool {
	if s.process == nil || s.options.Stdio {
		return false
	}
	select {
	case <-s.process.Exited():
	case <-time.After(within):
	}
	select {
	case <-s.process.Exited():
		return true
	default:
		return false
	}
}

// revive launches the game again after a check has crashed it.
func (s *Subject) revive(ctx context.Context) error {
	switch {
	case !s.exits(0):
		return nil
	case !s.blamed:
		return s.crashed("after the check before this one")
	}
	return s.launch(ctx)
}

func (s *Subject) crashed(when string) error {
	s.blamed = true
	crash := engines.Errorf(engines.CodeCrashed, "the game exited %s", when)
	crash.Detail = s.process.LogTail()
	return crash
}

// conclude adds the check's frames to what it found, and blames it for a crash.
func (s *Subject) conclude(err error) error {
	result := conformance.ResultOf(err)
	// A dying game's sockets close before its exit is seen.
	var dying time.Duration
	if s.hungUp {
		dying = 250 * time.Millisecond
	} else if result.Status == conformance.Fail {
		dying = 50 * time.Millisecond
	}
	if s.exits(dying) {
		result = conformance.ResultOf(s.crashed("during this check"))
	}
	if result.Status == conformance.Pass {
		return nil
	}
	if result.Status != conformance.Skip && result.Frames == nil {
		result.Frames = s.transcript
	}
	return result
}
