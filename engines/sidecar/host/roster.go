package host

import "github.com/brewrun/brewrun/engines/sidecar/wire"

// This file has the three ways in which an engine is told who sits where.

// SeatList is the data of a seats push.
func (m *Match) SeatList() []wire.Object {
	scopes := []string{"act"}
	for _, pair := range [][2]string{{"policy", "policy"}, {"practice", "practice"}, {"pool", "publish"}, {"chat", "say"}} {
		if control, scope := pair[0], pair[1]; m.host.Manifest.Controls[control] {
			scopes = append(scopes, scope)
		}
	}
	var list []wire.Object
	for _, seat := range m.Seats {
		list = append(list, wire.Object{
			"team": seat.Team, "role": seat.Role, "controller": seat.Controller, "mandate": seat.Mandate,
			"scopes": scopes, "agentActive": seat.present() && m.Outcome(seat.Team) == Running,
		})
	}
	return list
}

func (m *Match) pushSeats() {
	if list := wire.JSON(m.SeatList()); string(list) != m.pushedSeats {
		m.pushedSeats = string(list)
		m.push("seats", list)
	}
}

func (m *Match) cards() []wire.Object {
	var cards []wire.Object
	for _, seat := range m.Seats {
		mode := "held"
		if seat.present() {
			mode = "live"
		} else if seat.botSource() != "" {
			mode = "bot"
		}
		if seat.Controller == Agent {
			cards = append(cards, wire.Object{"seat": seat.Place, "kind": Agent, "aiPlayer": true, "mode": mode, "harness": wire.Object{"label": "brewrun", "verified": false}})
		}
	}
	return cards
}

func (m *Match) readiness() wire.Object {
	var seats []wire.Object
	for _, seat := range m.Seats {
		state := "ready"
		if seat.Controller == "human" {
			state = "waiting"
		} else if seat.absence() != "" {
			state = "absent"
		}
		seats = append(seats, wire.Object{"team": seat.Team, "role": seat.Role, "kind": seat.Controller, "state": state})
	}
	return wire.Object{"mode": "none", "pending": false, "seats": seats}
}
