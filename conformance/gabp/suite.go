// Package gabp grades a live GABP bridge: the specification, what its real clients need, and the playtest profile.
package gabp

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

// Options say how to reach the bridge, and what may be done to its game.
type Options struct {
	// Token is a running bridge's.
	Token string
	// Patience is how long an answer may take, and StartTimeout how long a launched game has to listen.
	Patience, StartTimeout time.Duration
	// Probes are harmless tools by role. A bridge can also offer its own, with ProbeTag.
	Probes map[Role]Probe
	// Play allows the actions of the playtest profile.
	Play bool
	// Stdio reaches a launched bridge over its standard streams, so that each connection is a launch.
	Stdio bool
}

type check = conformance.Check[*Subject]

const (
	must    = conformance.Must
	should  = conformance.Should
	interop = conformance.Interop
)

// Suite returns the checks.
func Suite(options Options) conformance.Suite[*Subject] {
	return conformance.Suite[*Subject]{Name: "gabp", Checks: slices.Concat(protocolChecks(), profileChecks()), Open: options.open, Grades: options.grades}
}

func protocolChecks() []check {
	return slices.Concat(frameChecks(), envelopeChecks(), sessionChecks(), networkChecks(), capabilityChecks(),
		toolChecks(), eventChecks(), dataChecks(), attentionChecks(), launchChecks())
}

// rule is a check that gets a new connection on which nothing has been said.
func rule(id string, level conformance.Level, description string, run func(*probe) error) check {
	return check{ID: id, Level: level, Description: description, Timeout: 10 * time.Minute, Run: func(ctx context.Context, s *Subject) error {
		defer s.hangUp()
		if err := s.revive(ctx); err != nil {
			return err
		}
		p, err := s.dial(ctx)
		if err == nil {
			err = run(p)
		}
		return s.conclude(err)
	}}
}

// listening runs unless the bridge is on its standard streams, where it has one client for good.
func listening(run func(*probe) error) func(*probe) error {
	return func(p *probe) error {
		if p.options.Stdio {
			return conformance.Skipf("the bridge is on standard input and output")
		}
		return run(p)
	}
}

// inSession runs after a hello, and only if the bridge advertises the methods.
func inSession(run func(*probe) error, methods ...string) func(*probe) error {
	return func(p *probe) error {
		if p.welcome == nil {
			return conformance.Skipf("the hello fails; see hello.ok")
		}
		for _, method := range methods {
			if !p.offers(method) {
				return conformance.Skipf("the bridge does not advertise %s", method)
			}
		}
		p, err := p.join()
		if err != nil {
			return err
		}
		return run(p)
	}
}

// join says hello. It tries new connections for a while, since a bridge that
// takes one client may not have noticed yet that the last has left.
func (p *probe) join() (*probe, error) {
	for pause := 10 * time.Millisecond; ; pause *= 3 {
		_, err := p.get(wire.MethodHello, p.hello())
		if !errors.Is(err, errClosed) || pause > time.Second || p.options.Stdio {
			return p, err
		}
		time.Sleep(pause)
		if p, err = p.dial(p.ctx); err != nil {
			return nil, err
		}
	}
}

// rejoin leaves, and opens a new session.
func (p *probe) rejoin() (*probe, error) {
	p.close()
	next, err := p.dial(p.ctx)
	if err != nil {
		return nil, err
	}
	return next.join()
}
