package host

import (
	"cmp"
	"maps"
	"slices"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

const mostSeats = 1024

// Match is the host's side of one match session.
type Match struct {
	ID string
	standing

	host *Host
	// owned is true of a match that the engine did not ask for: it needs no advance, and gets no pushes.
	owned bool
	// gated is true once the engine has asked for the played match's first ticks.
	gated               bool
	announced, disposed bool
	pushedSeats         string
}

// standing is all that the host knows of a match, and what a snapshot keeps.
type standing struct {
	Spec  Spec
	Tick  int
	Seats []*Seat
	// Home names the seat that a script looks from.
	Home string
	// outcomes holds each team's first final outcome. Ranks is nil until all have one.
	outcomes map[string]string
	Ranks    map[string]int

	forfeited []string
	// decided is true once the bots have had their turn in this tick.
	decided bool
	history *deed
	// botMemory is the size of all that its bots have seen and said.
	botMemory int
}

func (s standing) copied() standing {
	s.Seats, s.outcomes, s.forfeited = slices.Clone(s.Seats), maps.Clone(s.outcomes), slices.Clone(s.forfeited)
	for i, seat := range s.Seats {
		clone := *seat
		clone.events, clone.bot = slices.Clone(seat.events), ""
		s.Seats[i] = &clone
	}
	return s
}

// Over reports whether every team's outcome is final.
func (s *standing) Over() bool { return s.Ranks != nil }

// Outcome is a team's, as of the last end check.
func (s *standing) Outcome(team string) string { return cmp.Or(s.outcomes[team], Running) }

// Outcomes are those of every team.
func (s *standing) Outcomes() map[string]string {
	all := map[string]string{}
	for _, team := range s.Spec.Teams {
		all[team] = s.Outcome(team)
	}
	return all
}

func (h *Host) seated(spec Spec) (*Match, error) {
	spec, err := spec.settled(h.Manifest)
	if err != nil {
		return nil, err
	}
	m := &Match{host: h, standing: standing{Spec: spec, outcomes: map[string]string{}}}
	for _, team := range spec.Teams {
		for _, role := range h.Manifest.Roles {
			mandate := wire.Object{"autonomy": "autonomous", "directive": h.Manifest.Directive.Default(), "whenAbsent": "policy"}
			m.Seats = append(m.Seats, &Seat{Place: Place{team, role}, Controller: cmp.Or(spec.Controllers[team][role], Bot), Mandate: mandate})
		}
	}
	return m, nil
}

// planned seats the engine's match as the script wants it.
func (h *Host) planned(spec Spec, plan *Plan) (*Match, error) {
	m, err := h.seated(spec.overridden(plan.Match))
	if err != nil {
		return nil, err
	}
	held := plan.Seats
	if at := slices.IndexFunc(m.Seats, func(seat *Seat) bool { return seat.Controller == Agent }); at >= 0 {
		m.Home = m.Seats[at].String()
	}
	if len(held) > 0 {
		m.Home = held[0]
	}
	if m.Home = cmp.Or(plan.Seat, m.Home); held == nil && m.Home != "" {
		held = []string{m.Home}
	}
	for _, name := range held {
		seat, err := m.Seat(name)
		if err != nil {
			return nil, err
		}
		seat.Controller, seat.held, seat.watched = Agent, true, true
	}
	home, err := m.Seat(cmp.Or(m.Home, m.Seats[0].String()))
	if err == nil {
		m.Home, home.watched = home.String(), true
	}
	return m, err
}

// create opens the session, and sets up its seats.
func (m *Match) create() (err error) {
	if m.Tick, err = m.open(); err != nil {
		return err
	}
	for _, seat := range m.Seats {
		if err := m.setUp(seat); err != nil {
			return err
		}
	}
	return nil
}

func (m *Match) open() (tick int, err error) {
	h := m.host
	m.ID = h.NewSession()
	if tick, err = h.Tick(0, m.ID, "create", m.Spec.Creation()); err == nil && h.Manifest.Signals && h.Hooked("signalLimits") {
		_, err = h.Call(m.ID, "signalLimits")
	}
	return tick, err
}

// Dispose ends the session and its bots. What was last seen of it can still be read.
func (m *Match) Dispose() error {
	if m.disposed {
		return nil
	}
	m.disposed = true
	delete(m.host.matches, m.ID)
	_, err := m.host.Call(m.ID, "dispose")
	for _, seat := range m.Seats {
		err = cmp.Or(err, m.dismissBot(seat))
	}
	return err
}

// Live fails for a match that can no longer be asked anything.
func (m *Match) Live() error {
	if m.disposed {
		return engines.Errorf(engines.CodeGameError, "the game disposed of the match at tick %d", m.Tick)
	}
	return nil
}

// Owned reports whether brewrun made the match, rather than the engine.
func (m *Match) Owned() bool { return m.owned }

// scripted reports whether a script looks at the match, and so may save it.
func (m *Match) scripted() bool { return m.Home != "" }

// changed notes a call that alters the match, so that it can be replayed.
func (m *Match) changed(method string, args ...any) {
	if m.scripted() {
		m.history = m.history.then(deed{method: method, args: args})
	}
	for _, seat := range m.Seats {
		seat.seen, seat.heard = nil, false
	}
}

func (m *Match) push(kind string, data any) {
	if !m.owned && !m.disposed {
		m.host.tell(wire.Push(m.ID, kind, data))
	}
}

// announce is put off for the played match, since an engine disposes of one that has ended.
func (m *Match) announce() {
	if m.Over() && !m.announced {
		m.announced = true
		m.push("ended", wire.Object{"outcomes": m.outcomes, "ranks": m.Ranks})
	}
}
