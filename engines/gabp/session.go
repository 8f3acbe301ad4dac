package gabp

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/gabp/client"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

// session is one game. Its main connection has one call in flight, which is all that Lib.GAB can answer safely.
type session struct {
	config *Config
	// process is nil for an attached game, and address is empty for one on stdio.
	process    engines.Process
	address    client.Address
	token      string
	removePipe func()

	main    atomic.Pointer[client.Conn]
	tools   atomic.Pointer[toolbox]
	welcome wire.Welcome
	inbox   *inbox
	viewer  viewer

	// pushes and pushesAttention say that the bridge keeps the promise of wire.ChannelChanged.
	pushes, pushesAttention bool
	// answered says that the bridge has replied since faults were last collected.
	answered bool
	// caughtUp says that attention has been asked for on this connection, and playing that the game was ready.
	caughtUp, playing bool
	// acted is when the last call that may have changed the game was answered.
	acted time.Time
	// garbled says that a broken frame has been reported, so the next request reconnects.
	garbled bool

	faults []engines.Fault
}

func (s *session) offers(method string) bool {
	return slices.Contains(s.welcome.Capabilities.Methods, method)
}

// request runs a method on the main connection. subject names it in errors.
func (s *session) request(ctx context.Context, subject, method string, params any) (json.RawMessage, error) {
	if s.garbled {
		if err := s.reconnect(ctx); err != nil {
			return nil, err
		}
	}
	result, err := s.main.Load().Request(ctx, method, params)
	s.answered = err == nil
	s.garbled = errors.Is(err, wire.ErrMalformed)
	if err = s.explain(ctx, subject, err); s.garbled {
		// It is a fault too, in case the read that met it was only for the report.
		s.faults = append(s.faults, engines.Fault{Code: engines.CodeProtocol, Message: err.Error()})
	}
	return result, err
}

// ask runs a method and decodes its result.
func (s *session) ask(ctx context.Context, method string, params, into any) error {
	result, err := s.request(ctx, method, method, params)
	if err != nil {
		return err
	}
	return decode(method, result, into)
}

func decode(subject string, result json.RawMessage, into any) error {
	if err := engines.Unmarshal(result, into); err != nil {
		return misshapen(subject, result, err.Error())
	}
	return nil
}

func misshapen(subject string, result json.RawMessage, problem string) error {
	failure := engines.Errorf(engines.CodeProtocol, "the reply to %s has the wrong shape: %s", subject, problem)
	failure.Detail = excerpt(result)
	return failure
}

func excerpt(data []byte) string {
	const length = 2000
	return strings.ToValidUTF8(string(data[:min(len(data), length)]), "")
}

func (s *session) reconnect(ctx context.Context) error {
	if s.address.Name == "" {
		return engines.Errorf(engines.CodeDisconnected, "the game's standard output is unusable after a broken frame")
	}
	stream, err := client.Dial(ctx, s.address)
	if err != nil {
		return s.explain(ctx, "reconnecting", errors.Join(client.ErrDropped, err))
	}
	s.garbled = false
	if err := s.join(ctx, stream); err != nil {
		s.garbled = true
		return err
	}
	return nil
}

// explain gives an error of the client its code.
func (s *session) explain(ctx context.Context, subject string, err error) error {
	if refusal, refused := errors.AsType[*wire.Error](err); refused {
		return s.refused(subject, refusal)
	}
	switch {
	case err == nil || ctx.Err() != nil && errors.Is(err, ctx.Err()):
		return err
	case errors.Is(err, wire.ErrMalformed):
		return engines.Errorf(engines.CodeProtocol, "during %s, the bridge sent a %w", subject, err)
	case errors.Is(err, client.ErrTooLarge):
		return engines.Errorf(engines.CodeBadArguments, "%s: %w", subject, err)
	case !errors.Is(err, client.ErrDropped):
		return engines.Errorf(engines.CodeInternal, "%s: %w", subject, err)
	case s.exits(ctx):
		return s.withLog(engines.Errorf(engines.CodeCrashed, "the game exited during %s", subject))
	}
	return s.withLog(engines.Errorf(engines.CodeDisconnected, "the bridge did not answer %s: %w", subject, err).
		WithHint("The request may have run, so it was not sent again."))
}

func (s *session) refused(subject string, refusal *wire.Error) error {
	failure := engines.Errorf(engines.CodeRejected, "%s failed: %w", subject, refusal)
	if string(refusal.Data) != "null" {
		failure.Detail = excerpt(refusal.Data)
	}
	switch refusal.Code {
	case wire.CodeNoSuchTarget:
		if strings.HasPrefix(subject, profilePrefix) {
			return engines.Errorf(engines.CodeNoSuchTarget, "%s", refusal.Message)
		}
	case wire.CodeInternal, wire.CodeToolFailed:
		// Lib.GAB loses the cause of an exception; the game's log may have it.
		return s.withLog(failure)
	}
	return failure
}

func (s *session) withLog(failure *engines.Error) *engines.Error {
	if s.process != nil {
		failure.Detail = strings.TrimSpace(failure.Detail + "\n" + s.process.LogTail())
	}
	return failure
}

// exits waits a moment, because a dying game's socket closes before its exit is seen.
func (s *session) exits(ctx context.Context) bool {
	if s.process == nil {
		return false
	}
	select {
	case <-s.process.Exited():
	case <-ctx.Done():
	case <-time.After(2 * time.Second):
	}
	select {
	case <-s.process.Exited():
		return true
	default:
		return false
	}
}

// Describe implements engines.Describer.
func (s *session) Describe() map[string]string {
	about := map[string]string{
		"game":     strings.TrimSpace(s.welcome.App.Name + " " + s.welcome.App.Version),
		"protocol": "GABP " + s.welcome.SchemaVersion,
	}
	if s.config.Seed != nil {
		about["seed"] = strconv.FormatInt(*s.config.Seed, 10)
	}
	return about
}

// Close implements engines.Session.
func (s *session) Close(context.Context) error {
	if conn := s.main.Load(); conn != nil {
		conn.Close()
	}
	s.viewer.close()
	s.removePipe()
	return nil
}
