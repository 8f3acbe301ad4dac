package gabp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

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

	// blamed says that a check has failed for the exit of this process.
	blamed bool

	// These are of the check in progress. hungUp says that the bridge has closed a connection.
	hungUp      bool
	connections []io.Closer
	transcript  []conformance.Frame
}

func (o Options) open(ctx context.Context, target conformance.Target) (_ *Subject, err error) {
	s := &Subject{options: o, target: target, token: o.Token}
	defer s.hangUp()
	if target.Launch == nil {
		err = s.attach()
	} else if !o.Stdio {
		err = s.launch(ctx)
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
	if s.options.Stdio {
		return engines.Errorf(engines.CodeBadArguments, "--stdio needs a command to launch, not --address")
	}
	if s.address, err = client.ParseAddress(s.target.Address); err != nil {
		return engines.Errorf(engines.CodeBadArguments, "--address: %w", err)
	}
	if s.token == "" {
		return engines.Errorf(engines.CodeBadArguments, "a running bridge needs its token").WithHint("Put it in the environment, as %s.", wire.EnvToken)
	}
	s.target.Conceal(s.token)
	return nil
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
	if s.options.Stdio && len(p.received) == 0 && !errors.Is(err, wire.ErrMalformed) {
		return s.notStarted(fmt.Sprintf("the game did not answer on its standard output: %v", err))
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
	if s.options.Stdio {
		return s.launchOnStdio(ctx)
	}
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
	s.connections, s.transcript, s.hungUp = nil, nil, false
}
