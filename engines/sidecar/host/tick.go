package host

import (
	"fmt"
	"slices"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

// tick is the bots' turn, a step and the end check.
func (m *Match) tick() (err error) {
	if at := slices.IndexFunc(m.Seats, func(seat *Seat) bool { return seat.absence() == "pause" && m.Outcome(seat.Team) == Running }); at >= 0 {
		return wire.Errorf(wire.Paused, "the match is paused until an agent holds %s", m.Seats[at])
	}
	if err := m.letBotsDecide(); err != nil {
		return err
	}
	m.changed("step")
	tick, err := m.host.Tick(m.Tick+1, m.ID, "step")
	if err != nil {
		return err
	}
	m.Tick, m.decided = tick, false
	if err := m.checkEnd(); err != nil {
		return err
	}
	for _, seat := range m.Seats {
		if seat.watched {
			if _, _, err := m.Events(seat); m.survivable(err) != nil {
				return err
			}
		}
	}
	return nil
}

// survivable records bad data as a fault, so that the tick can finish without it.
func (m *Match) survivable(err error) error {
	if wire.CodeOf(err) != wire.BadResult {
		return err
	}
	m.host.blame(err)
	return nil
}

type decision struct {
	*Seat
	observation wire.Raw
	intents     []any
}

// letBotsDecide shows every bot the same moment before any of them moves.
func (m *Match) letBotsDecide() (err error) {
	h, game := m.host, m.host.Manifest
	if m.decided || m.Tick%game.BotPeriod != 0 {
		return nil
	}
	m.decided = true
	var decisions []decision
	for _, seat := range m.Seats {
		if seat.botSource() == "" || m.Outcome(seat.Team) != Running {
			continue
		}
		seen, err := h.Read(game.Observation, m.ID, "observe", seat.Place, seat.decidedAt, game.Sections)
		if seat.decidedAt = m.Tick; err == nil {
			decisions = append(decisions, decision{Seat: seat, observation: seen.Raw})
		} else if m.survivable(err) != nil {
			return err
		}
	}
	for i, turn := range decisions {
		if decisions[i].intents, err = m.think(turn.Seat, turn.observation); err != nil {
			return err
		}
	}
	for _, turn := range decisions {
		for _, intent := range turn.intents {
			if err := m.applyForBot(turn.Seat, intent); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *Match) applyForBot(seat *Seat, intent any) error {
	game := m.host.Manifest
	fields, _ := intent.(wire.Object)
	if kind, _ := fields["kind"].(string); game.IsSignal(kind) {
		m.host.journal.Note(engines.CodeUnsupported, "a bot's team signal was dropped")
		return nil
	}
	if err := game.CheckIntent(seat.Role, intent); err != nil {
		m.host.blame(fmt.Errorf("the bot of %s made an invalid move: %w", seat, err))
		return nil
	}
	_, err := m.apply(seat, intent, seat.botSource())
	return m.survivable(err)
}

func (m *Match) apply(seat *Seat, intent any, source string) (rejection string, err error) {
	m.changed("apply", seat.Place, intent, origin{source})
	return m.host.Apply(m.ID, seat.Place, intent, source)
}

// Unplayable says why a script cannot act for a seat now, or is empty.
func (m *Match) Unplayable(seat *Seat) string {
	switch {
	case m.Outcome(seat.Team) != Running:
		return fmt.Sprintf("the match is over for %s", seat.Team)
	case seat.Controller != Agent:
		return fmt.Sprintf("the controller of %s is %q; list it in the game's seats to play it", seat, seat.Controller)
	}
	return ""
}

// Act applies a script's intent at once. An agent seat that nobody held is held from now on.
func (m *Match) Act(seat *Seat, intent wire.Object) (rejection string, err error) {
	if err := m.Live(); err != nil {
		return "", err
	}
	if reason := m.Unplayable(seat); reason != "" {
		return "", engines.Errorf(engines.CodeChoiceUnavailable, "%s", reason)
	}
	if err := m.host.Manifest.CheckIntent(seat.Role, intent); err != nil {
		return "", engines.Errorf(engines.CodeBadArguments, "%w", err).WithHint("The choice's arguments, which observe lists, say what it takes.")
	}
	if !seat.held {
		seat.held, seat.watched = true, true
		m.pushSeats()
	}
	if m.host.options.Plan.AfterBots {
		if err := m.letBotsDecide(); err != nil {
			return "", err
		}
	}
	return m.apply(seat, intent, Agent)
}
