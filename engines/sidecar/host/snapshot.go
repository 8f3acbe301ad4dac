package host

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

const (
	// Older saves lose their clone, so that the engine's memory is bounded, and load by replay.
	mostClones     = 256
	longestHistory = 500_000
)

// deed is a call that changed a match or a bot. Saves share the history that they have in common.
type deed struct {
	before *deed
	count  int
	method string
	args   []any
	// intents are what a bot answered.
	intents []any
}

var forgotten = &deed{count: longestHistory}

func (d *deed) then(next deed) *deed {
	if next.before, next.count = d, 1; d != nil {
		next.count += d.count
	}
	if next.count >= longestHistory {
		return forgotten
	}
	return &next
}

func (d *deed) inOrder() (deeds []*deed) {
	for ; d != nil; d = d.before {
		deeds = append(deeds, d)
	}
	slices.Reverse(deeds)
	return deeds
}

// Snapshot is a moment of a match.
type Snapshot struct {
	standing
	// clone is a session parked at host, if there is one. Any other host replays.
	host  *Host
	clone string
}

func tooLongToReplay() error {
	return engines.Errorf(engines.CodeLimit, "a match of more than %d moves and ticks cannot be replayed", longestHistory).WithHint("A game with the clone hook is not replayed.")
}

// Save remembers the match, with what every seat sees, so that Load can tell that it is back.
func (m *Match) Save() (*Snapshot, error) {
	h := m.host
	for _, seat := range m.Seats {
		if seat.memory == forgotten {
			return nil, engines.Errorf(engines.CodeLimit, "a match cannot be saved once its bots have seen and said %d MiB, or one has decided %d times", mostBotMemory>>20, longestHistory)
		}
		if _, err := m.Observe(seat); err != nil {
			return nil, err
		}
	}
	saved := &Snapshot{standing: m.copied(), host: h}
	if !h.Hooked("clone") || m.disposed {
		if m.history == forgotten {
			return nil, tooLongToReplay()
		}
		return saved, nil
	}
	saved.clone = h.NewSession()
	if _, err := h.Tick(m.Tick, m.ID, "clone", saved.clone); err != nil {
		return nil, err
	}
	if h.parked = append(h.parked, saved); len(h.parked) <= mostClones {
		return saved, nil
	}
	oldest := h.parked[0]
	_, err := h.Call(oldest.clone, "dispose")
	oldest.clone, h.parked = "", h.parked[1:]
	return saved, err
}

// Load makes a host-owned match at a saved moment, or fails if a seat would see anything else there.
func (h *Host) Load(ctx context.Context, saved *Snapshot) (*Match, error) {
	m := &Match{host: h, standing: saved.copied(), owned: true}
	var err error
	if saved.host == h && saved.clone != "" {
		m.ID = h.NewSession()
		_, err = h.Tick(saved.Tick, saved.clone, "clone", m.ID)
	} else {
		err = m.replay(ctx)
	}
	for i := 0; err == nil && i < len(m.Seats); i++ {
		err = m.reseat(ctx, m.Seats[i])
	}
	return m.unless(err)
}

// unless gives up a match that could not be set up.
func (m *Match) unless(err error) (*Match, error) {
	if err != nil {
		_ = m.Dispose()
		return nil, err
	}
	return m, nil
}

func (m *Match) replay(ctx context.Context) error {
	if m.history == forgotten {
		return tooLongToReplay()
	}
	if _, err := m.open(); err != nil {
		return secondMatch(err)
	}
	for _, done := range m.history.inOrder() {
		m.host.attend()
		if _, err := m.host.Call(m.ID, done.method, done.args...); cmp.Or(err, ctx.Err()) != nil {
			return cmp.Or(err, ctx.Err())
		}
	}
	return nil
}

func secondMatch(err error) error {
	if Refused(err) != "" {
		return engines.Errorf(engines.CodeGameError, "%w", err).WithHint("save, load, restart and the host's clock need a game that can run a second match.")
	}
	return err
}

func (m *Match) reseat(ctx context.Context, seat *Seat) error {
	before := seat.seen.Raw
	seat.seen = nil
	now, err := m.Observe(seat)
	if err != nil {
		return err
	}
	if !bytes.Equal(before, now.Raw) && !bytes.Equal(wire.Canonical(before), wire.Canonical(now.Raw)) {
		failure := engines.Errorf(engines.CodeGameError, "the game cannot return to tick %d: %s sees something else there", m.Tick, seat).
			WithHint("The game needs a faithful clone hook, or must play the same from the same seed and moves.")
		failure.Detail = "Saved:  " + string(before) + "\nLoaded: " + string(now.Raw)
		return failure
	}
	return m.revive(ctx, seat)
}

// Rematch is a way to start the match again as it is seated now, host-owned. A nil seed keeps the one in use.
func (m *Match) Rematch() func(seed *int64) (*Match, error) {
	first := standing{Spec: m.Spec, Home: m.Home, outcomes: map[string]string{}}
	for _, seat := range m.Seats {
		first.Seats = append(first.Seats, &Seat{Place: seat.Place, Controller: seat.Controller, Mandate: seat.Mandate, held: seat.held, watched: seat.watched})
	}
	return func(seed *int64) (*Match, error) {
		if seed != nil && (*seed < 0 || *seed > wire.MaxInteger) {
			return nil, engines.Errorf(engines.CodeBadArguments, "the seed must be from 0 to %d", wire.MaxInteger)
		}
		first.Spec.Seed = cmp.Or(seed, first.Spec.Seed)
		again := &Match{host: m.host, standing: first.copied(), owned: true}
		return again.unless(secondMatch(again.create()))
	}
}
