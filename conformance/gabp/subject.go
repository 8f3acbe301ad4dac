package gabp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/gabp/client"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

// Subject is the bridge being graded.
type Subject struct {
	options Options
	target  conformance.Target
	// process is nil for a bridge that was already running.
	process conformance.Process
	address client.Address
	token   string

	// welcome is nil if the first hello failed.
	welcome any
	tools   []any
	probes  map[Role]Probe
	tour    *tour

	// connections and transcript are those of the check in progress.
	connections []io.Closer
	transcript  []conformance.Frame
}

func (o Options) open(ctx context.Context, target conformance.Target) (_ *Subject, err error) {
	s := &Subject{options: o, target: target, token: o.Token}
	defer s.hangUp()
	if target.Launch != nil {
		err = s.launch(ctx)
	} else {
		err = s.attach()
	}
	if err == nil {
		err = s.survey(ctx)
	}
	if err != nil {
		return nil, err
	}
	return s, s.findProbes()
}

func (s *Subject) attach() (err error) {
	if s.address, err = client.ParseAddress(s.target.Address); err != nil {
		return engines.Errorf(engines.CodeBadArguments, "--address: %w", err)
	}
	if s.token == "" {
		return engines.Errorf(engines.CodeBadArguments, "a running bridge needs its token").WithHint("Put it in the environment, as %s.", wire.EnvToken)
	}
	s.target.Conceal(s.token)
	return nil
}

func (s *Subject) launch(ctx context.Context) (err error) {
	if s.process, err = s.target.Launch(ctx, engines.LaunchOptions{}); err != nil {
		return err
	}
	s.address, s.token = client.Loopback(s.process.Port()), s.process.Token()
	timed, cancel := context.WithTimeout(ctx, s.options.StartTimeout)
	defer cancel()
	stream, err := client.Await(timed, s.address, s.process.Exited())
	if err == nil {
		return stream.Close()
	}
	if ctx.Err() != nil {
		return engines.Errorf(engines.CodeInterrupted, "the run was interrupted")
	}
	failure := engines.Errorf(engines.CodeLaunch, "the game did not listen on %s within %s", s.address, s.options.StartTimeout)
	if errors.Is(err, client.ErrExited) {
		failure.Message = "the game exited before its bridge listened"
	}
	failure.Detail = s.process.LogTail()
	return failure.WithHint("The bridge must read %s and %s. Otherwise start it yourself, and use --address.", wire.EnvPort, wire.EnvToken)
}

// survey learns what the bridge offers. What goes wrong here is for the checks to report.
func (s *Subject) survey(ctx context.Context) error {
	p, err := s.dial(ctx)
	if err != nil {
		return err
	}
	if p, err = p.join(); p == nil {
		return err
	}
	var reply message
	if len(p.received) > 0 {
		reply = p.received[len(p.received)-1]
	}
	if s.process == nil && slices.Contains([]int{wire.CodeAuthFailed, wire.LibGABAuthFailed}, reply.code()) {
		return engines.Errorf(engines.CodeUnreachable, "the bridge refused the token in %s", wire.EnvToken)
	}
	if err == nil {
		s.welcome = reply.result()
		listed, _ := p.get(wire.MethodToolsList, nil)
		s.tools = at[[]any](listed, "tools")
	}
	return nil
}

func (s *Subject) hello() object {
	return object{"token": s.token, "bridgeVersion": "1.1.0", "platform": client.Platform(), "launchId": uuid.NewString()}
}

func (s *Subject) methods() []string  { return texts(s.welcome, "capabilities", "methods") }
func (s *Subject) channels() []string { return texts(s.welcome, "capabilities", "events") }

func (s *Subject) offers(method string) bool { return slices.Contains(s.methods(), method) }

// limit is wanted, or less if the bridge states a lower limit of that name.
func (s *Subject) limit(name string, wanted int) int {
	if stated := at[float64](s.welcome, "capabilities", "limits", name); stated >= 1 && stated < float64(wanted) {
		return int(stated)
	}
	return wanted
}

// tool is a descriptor, or nil.
func (s *Subject) tool(name string) any {
	for _, listed := range s.tools {
		if text(listed, "name") == name {
			return listed
		}
	}
	return nil
}

func (s *Subject) dial(ctx context.Context) (*probe, error) {
	stream, err := client.Dial(ctx, s.address)
	switch {
	case err == nil:
		return newProbe(ctx, s, stream), nil
	case s.process == nil:
		return nil, engines.Errorf(engines.CodeUnreachable, "nothing answers at %s: %w", s.address, err)
	}
	return nil, fmt.Errorf("the bridge no longer listens: %w", err)
}

func (s *Subject) record(frame conformance.Frame) {
	const kept = 200
	s.transcript = append(s.transcript[max(0, len(s.transcript)+1-kept):], frame)
}

func (s *Subject) hangUp() {
	for _, connection := range s.connections {
		_ = connection.Close()
	}
	s.connections, s.transcript = nil, nil
}

func (s *Subject) exits(within time.Duration) bool {
	if s.process == nil {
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
	if s.exits(0) {
		return s.launch(ctx)
	}
	return nil
}

// conclude adds the check's frames to what it found, and blames it for a crash.
func (s *Subject) conclude(err error) error {
	result := conformance.ResultOf(err)
	// A dying game's sockets close before its exit is seen.
	var dying time.Duration
	if result.Status == conformance.Fail {
		dying = 50 * time.Millisecond
	}
	if s.exits(dying) {
		crash := engines.Errorf(engines.CodeCrashed, "the game exited during this check")
		crash.Detail = s.process.LogTail()
		result = conformance.ResultOf(crash)
	}
	if result.Status == conformance.Pass {
		return nil
	}
	if result.Status != conformance.Skip && result.Frames == nil {
		result.Frames = s.transcript
	}
	return result
}
