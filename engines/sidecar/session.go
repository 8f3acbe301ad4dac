package sidecar

import (
	"cmp"
	"context"
	"maps"
	"math"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sidecar/host"
)

// game is what the seats of one connection share. Only the host's jobs touch it.
type game struct {
	host    *host.Host
	match   *host.Match
	rematch func(seed *int64) (*host.Match, error)
	// seed is also read for reports, outside any job.
	seed atomic.Int64
	// names finds seats outside any job. Every match of a game has the same ones.
	names *host.Match
}

func (g *game) begin(ctx context.Context, hostClock bool) error {
	match, err := g.host.Begin(ctx)
	if err != nil {
		return err
	}
	g.rematch, g.names = match.Rematch(), match
	if hostClock {
		return g.moveTo(g.rematch(nil))
	}
	return g.moveTo(match, nil)
}

// moveTo plays on in another match. The game's own is left waiting.
func (g *game) moveTo(match *host.Match, err error) error {
	if err != nil {
		return err
	}
	left := g.match
	g.match = match
	g.seed.Store(*match.Spec.Seed)
	if left != nil && left.Owned() {
		return left.Dispose()
	}
	return nil
}

// session is the game as its owner, or as one seat, sees it.
type session struct {
	*game
	// seat is empty for the owner, who looks from the match's home seat and may see hidden state.
	seat string
	// teams are those that the campaign lists, which is all that the prototype knows of seats.
	teams []string
}

// ask runs a job for the session's seat.
func ask[T any](ctx context.Context, s *session, job func(m *host.Match, seat *host.Seat) (T, error)) (T, error) {
	value, err := host.Do(ctx, s.host, func() (none T, _ error) {
		seat, err := s.match.Seat(cmp.Or(s.seat, s.match.Home))
		if err != nil {
			return none, err
		}
		return job(s.match, seat)
	})
	return value, host.Explain(err)
}

func (s *session) act(ctx context.Context, job func(m *host.Match, seat *host.Seat) error) error {
	_, err := ask(ctx, s, func(m *host.Match, seat *host.Seat) (any, error) { return nil, job(m, seat) })
	return err
}

// Seat implements engines.Seated.
func (s *session) Seat(name string) (engines.Session, error) {
	if s.game == nil {
		return &session{seat: name}, vetSeat(name, s.teams)
	}
	seat, err := s.names.Seat(name)
	if err != nil {
		return nil, err
	}
	return &session{game: s.game, seat: seat.String()}, nil
}

// Refuses implements engines.Restricted.
func (s *session) Refuses(step string) error {
	if s.seat != "" && (step == "save" || step == "load" || step == "restart") {
		return engines.Errorf(engines.CodeNotAllowed, "%s is for the whole match, so no one seat may do it", step)
	}
	return nil
}

// Close implements engines.Session.
func (s *session) Close(ctx context.Context) error {
	s.host.Close(ctx)
	return nil
}

// Describe implements engines.Describer.
func (s *session) Describe() map[string]string {
	declared := s.host.Manifest
	return map[string]string{"title": declared.Title, "version": declared.Version, "manifest": declared.Hash, "seed": strconv.FormatInt(s.seed.Load(), 10)}
}

// Faults implements engines.FaultReporter.
func (s *session) Faults(ctx context.Context) ([]engines.Fault, error) {
	return host.Do(ctx, s.host, func() ([]engines.Fault, error) { return s.host.Faults(), s.host.Err() })
}

// Ping implements engines.Pinger. Even a refusal shows that the game is answering.
func (s *session) Ping(ctx context.Context) error {
	return s.act(ctx, func(m *host.Match, seat *host.Seat) error {
		_, _ = s.host.Outcome(m.ID, seat.Team)
		return s.host.Err()
	})
}

// Settle implements engines.Settler. Reads are answered from the last tick, so they do not show that the game still runs.
func (s *session) Settle(ctx context.Context) error { return s.Ping(ctx) }

// TickRate implements engines.Ticker.
func (s *session) TickRate() float64 { return s.host.Manifest.TickRate }

// Advance implements engines.Advancer.
func (s *session) Advance(ctx context.Context, span engines.Span) error {
	ticks := span.Ticks
	if ticks == 0 {
		const roundingSlack = 1e-9
		ticks = max(1, int(math.Ceil(span.Duration.Std().Seconds()*s.TickRate()-roundingSlack)))
	}
	return s.act(ctx, func(m *host.Match, _ *host.Seat) error {
		if m.Over() {
			return engines.Errorf(engines.CodeRejected, "no time can pass: the match ended at tick %d", m.Tick)
		}
		return m.Advance(ctx, ticks)
	})
}

// Skip implements engines.Skipper.
func (s *session) Skip(ctx context.Context) (time.Duration, bool, error) {
	elapsed, err := ask(ctx, s, func(m *host.Match, _ *host.Seat) (time.Duration, error) {
		if m.Over() {
			return 0, nil
		}
		return time.Duration(float64(time.Second) / s.TickRate()), m.Advance(ctx, 1)
	})
	return elapsed, elapsed > 0, err
}

// Choose implements engines.Chooser.
func (s *session) Choose(ctx context.Context, choice engines.Choice, args map[string]any) error {
	if _, given := args["kind"]; given {
		return engines.Errorf(engines.CodeBadArguments, `args cannot have a "kind": the label is the intent's kind`)
	}
	intent := map[string]any{"kind": choice.Label}
	maps.Copy(intent, args)
	return s.act(ctx, func(m *host.Match, seat *host.Seat) error {
		rejection, err := m.Act(seat, intent)
		if rejection != "" {
			return engines.Errorf(engines.CodeRejected, "the game rejected %s: %w", choice.Label, engines.Rejection(rejection))
		}
		return err
	})
}

// Save implements engines.Snapshotter.
func (s *session) Save(ctx context.Context) (engines.Snapshot, error) {
	return ask(ctx, s, func(m *host.Match, _ *host.Seat) (engines.Snapshot, error) { return m.Save() })
}

// Load implements engines.Snapshotter.
func (s *session) Load(ctx context.Context, saved engines.Snapshot) error {
	return s.act(ctx, func(*host.Match, *host.Seat) error { return s.moveTo(s.host.Load(ctx, saved.(*host.Snapshot))) })
}

// Restart implements engines.Restarter.
func (s *session) Restart(ctx context.Context, seed *int64) error {
	return s.act(ctx, func(*host.Match, *host.Seat) error { return s.moveTo(s.rematch(seed)) })
}
