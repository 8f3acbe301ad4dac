package host

import (
	"cmp"
	"slices"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sidecar/manifest"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

const mostEvents = 1000

// Seat is one role of one team.
type Seat struct {
	Place
	Controller string
	Mandate    wire.Object

	// held is true of a seat that a script plays. Its agent is always present.
	held bool
	// watched is true of a seat whose events are collected after every tick.
	watched   bool
	bot       string
	decidedAt int
	// memory is every call that the bot has had, from which another can be made like it.
	memory *deed

	// seen and heard hold until the match changes.
	seen  *Output
	heard bool
	// events are the latest, as of the tick heardAt; dropped counts those before them.
	events           []Event
	heardAt, dropped int
}

func (s *Seat) present() bool { return s.held && s.Controller == Agent }

// absence is what happens to an agent's seat while nobody holds it, and otherwise empty.
func (s *Seat) absence() any {
	if s.Controller != Agent || s.held {
		return ""
	}
	return s.Mandate["whenAbsent"]
}

// botSource is how a bot's intents for the seat are marked, or empty if no bot plays it.
func (s *Seat) botSource() string {
	switch absence := s.absence(); {
	case s.Controller == Bot:
		return "bot"
	case absence == "policy" || absence == "bot":
		return "fallback"
	}
	return ""
}

// Seat finds a seat by "team/role", or by its team or role where that is enough.
func (s *standing) Seat(name string) (*Seat, error) {
	var found []*Seat
	for _, seat := range s.Seats {
		if name == seat.Team || name == seat.Role || name == seat.String() {
			found = append(found, seat)
		}
	}
	if len(found) == 1 {
		return found[0], nil
	}
	var names []string
	for _, seat := range s.Seats {
		names = append(names, seat.String())
	}
	return nil, engines.Errorf(engines.CodeBadArguments, "%w", unknown(wire.Invalid, "seat", name, names))
}

func (m *Match) setUp(seat *Seat) error {
	seat.decidedAt = m.Tick
	if err := m.dismissBot(seat); err != nil {
		return err
	}
	if seat.memory = nil; seat.Controller != Bot && seat.Controller != Agent {
		return m.tellSeatInfo(seat)
	}
	if err := m.createBot(seat); err != nil {
		return err
	}
	if err := m.tellSeatInfo(seat); err != nil {
		return err
	}
	return m.initBot(seat)
}

func (m *Match) tellSeatInfo(seat *Seat) error {
	return m.change("setSeatInfo", seat.Place, wire.Object{"controller": seat.Controller, "mandate": seat.Mandate})
}

func (m *Match) change(method string, args ...any) error {
	m.changed(method, args...)
	_, err := m.host.Call(m.ID, method, args...)
	return err
}

// SetController hands a seat over.
func (m *Match) SetController(seat *Seat, controller string) error {
	if err := checkController(controller, wire.Invalid); err != nil {
		return err
	}
	seat.Controller = controller
	defer m.pushSeats()
	return m.setUp(seat)
}

// SetMandate changes what a seat's agent is asked to do.
func (m *Match) SetMandate(seat *Seat, mandate any) error {
	game, absences := m.host.Manifest, []string{"policy", "bot", "hold"}
	if game.Controls["pausable"] {
		absences = append(absences, "pause")
	}
	schema := manifest.Object(
		manifest.Field{Name: "autonomy", Node: manifest.Enum("autonomous", "supervised")},
		manifest.Field{Name: "directive", Node: game.Directive},
		manifest.Field{Name: "limits", Node: manifest.Optional(cmp.Or(game.Limits, manifest.Object()))},
		manifest.Field{Name: "whenAbsent", Node: manifest.Enum(absences...)},
	)
	if err := schema.Validate("mandate", mandate); err != nil {
		return wire.Errorf(wire.Invalid, "%v", err)
	}
	seat.Mandate = mandate.(wire.Object)
	return m.tellSeatInfo(seat)
}

// Observe returns what a seat sees, with its role's usual sections in full.
func (m *Match) Observe(seat *Seat) (Output, error) {
	if seat.seen == nil {
		seen, err := m.ObserveDetail(seat, "")
		if err != nil {
			return seen, err
		}
		seat.seen = &seen
	}
	return *seat.seen, nil
}

// ObserveDetail is Observe with one more section in full.
func (m *Match) ObserveDetail(seat *Seat, section string) (Output, error) {
	game := m.host.Manifest
	detail := slices.DeleteFunc(slices.Clone(game.Sections), func(name string) bool {
		return name != section && !slices.Contains(game.Details[seat.Role], name)
	})
	return m.Read(game.Observation, "observe", seat.Place, 0, detail)
}

// Read makes a checked call that changes nothing.
func (m *Match) Read(schema *manifest.Node, method string, args ...any) (Output, error) {
	if err := m.Live(); err != nil {
		return Output{}, err
	}
	return m.host.Read(schema, m.ID, method, args...)
}

// Events returns the latest that a seat has seen, and how many came before them.
func (m *Match) Events(seat *Seat) (events []Event, earlier int, err error) {
	if seat.heard || m.disposed {
		return seat.events, seat.dropped, nil
	}
	if seat.heardAt == 0 {
		if seat.events, err = m.openingEvents(seat); err != nil {
			return nil, 0, err
		}
		seat.dropped = 0
	}
	// An intent can add events to a tick that was already asked about.
	since := max(0, seat.heardAt-1)
	fresh, err := m.host.Events(m.ID, seat.Place, since)
	if err != nil {
		return nil, 0, err
	}
	for known := len(seat.events) - 1; known >= 0 && seat.events[known].Tick > since; known-- {
		if len(fresh) > 0 && fresh[0].Tick <= seat.events[len(seat.events)-1].Tick {
			fresh = fresh[1:]
		}
	}
	seat.events = append(seat.events, fresh...)
	surplus := max(0, len(seat.events)-mostEvents)
	seat.events, seat.dropped, seat.heardAt, seat.heard = seat.events[surplus:], seat.dropped+surplus, m.Tick, true
	return seat.events, seat.dropped, nil
}

// openingEvents are those of tick 0. They are asked for apart, as PlayerThree's own sidecar
// never names a tick before it, and an engine may not take one.
func (m *Match) openingEvents(seat *Seat) ([]Event, error) {
	events, err := m.host.Events(m.ID, seat.Place, -1)
	if err != nil && wire.CodeOf(err) != wire.BadResult && m.host.Err() == nil {
		m.host.journal.Note(engines.CodeUnsupported, "the game would not list the events of tick 0")
		return nil, nil
	}
	return slices.DeleteFunc(events, func(event Event) bool { return event.Tick > 0 }), err
}
