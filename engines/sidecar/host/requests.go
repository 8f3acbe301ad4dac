package host

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"slices"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

const (
	mostTicks   = 10_000
	mostMatches = 1000
)

// CodeRefused is the code of a note about a request that the host turned down.
const CodeRefused engines.Code = "request-refused"

// take answers a request, or holds it.
func (h *Host) take(asked request) {
	if asked.Text("op") == "advance" {
		h.advance(asked)
		return
	}
	args, _ := wire.List(asked.Message["args"])
	// The script may not have finished looking at the match.
	if m := h.played; asked.Text("method") == "dispose" && m != nil && m.gated && !m.disposed && len(args) == 1 && wire.Text(args[0]) == m.ID {
		h.hold(asked, 0)
		return
	}
	h.operate(asked)
}

func (h *Host) reply(asked request, data any, err error) {
	subject := cmp.Or(asked.Text("method"), "advance")
	switch code := wire.CodeOf(err); code {
	case "", wire.Paused, wire.Over:
	case wire.Invalid, wire.UnknownMethod, wire.UnknownSession, wire.ModeUnavailable:
		h.journal.Note(CodeRefused, fmt.Sprintf("the game's %.60s was refused: %v", subject, err))
	default:
		h.blame(fmt.Errorf("the game's %.60s failed: %w", subject, err))
	}
	h.answering = false
	h.tell(wire.Result(asked.ID(), data, err))
}

func (h *Host) match(session string) (*Match, error) {
	if m := h.matches[session]; m != nil {
		return m, nil
	}
	return nil, wire.Errorf(wire.UnknownSession, "there is no match %.40q", session)
}

func (h *Host) advance(asked request) {
	m, err := h.match(asked.Text("session"))
	ticks, _ := wire.Integer(asked.Message["n"])
	switch {
	case err != nil:
	case ticks < 1 || ticks > mostTicks:
		err = wire.Errorf(wire.Invalid, "n must be a whole number from 1 to %d", mostTicks)
	case m.announced:
		err = wire.Errorf(wire.Over, "the match has ended")
	case m == h.played:
		m.gated = true
		h.hold(asked, ticks)
		return
	}
	if err != nil {
		h.reply(asked, nil, err)
		return
	}
	for ; ticks > 0 && err == nil && !m.Over(); ticks-- {
		err = m.tick()
	}
	m.announce()
	h.reply(asked, wire.Object{"tick": m.Tick}, err)
}

// operations are those on an existing match, with how many arguments follow the session.
var operations = map[string]int{"mintSeatToken": 2, "seats": 0, "cards": 0, "readiness": 0, "setController": 3, "setMandate": 3, "end": 1, "forfeit": 1, "dispose": 0}

func (h *Host) operate(asked request) {
	data, err := h.perform(asked.Text("method"), asked.Message["args"])
	// A game that is told there will be no match exits, and that would hide the reason.
	if h.failedPlan == nil {
		h.reply(asked, data, err)
	}
}

func (h *Host) perform(method string, list wire.Raw) (any, error) {
	args, isList := wire.List(list)
	wanted, known := operations[method]
	switch {
	case !known && method != "createMatch":
		return nil, wire.Errorf(wire.UnknownMethod, "there is no such operation")
	case list != nil && !isList:
		return nil, wire.Errorf(wire.Invalid, "args is not an array")
	case !known:
		return h.createMatch(args)
	}
	args = append(args, make([]wire.Raw, max(0, wanted+1-len(args)))...)
	m, err := h.match(wire.Text(args[0]))
	if err != nil {
		return nil, err
	}
	defer func() {
		if method == "end" || method == "forfeit" {
			m.announce()
		}
	}()
	switch method {
	case "seats":
		return m.SeatList(), nil
	case "cards":
		return m.cards(), nil
	case "readiness":
		return m.readiness(), nil
	case "end":
		declared, _ := engines.DecodeJSON(args[1])
		return m.End(declared)
	case "forfeit":
		return nil, m.Forfeit(wire.Text(args[1]))
	case "dispose":
		return nil, m.Dispose()
	}
	return m.performOnSeat(method, Place{wire.Text(args[1]), wire.Text(args[2])}, args[3:])
}

func (m *Match) performOnSeat(method string, place Place, args []wire.Raw) (any, error) {
	at := slices.IndexFunc(m.Seats, func(seat *Seat) bool { return seat.Place == place })
	switch {
	case at < 0:
		return nil, wire.Errorf(wire.Invalid, "the match has no seat %.100s", place)
	case method == "setController":
		return nil, m.SetController(m.Seats[at], wire.Text(args[0]))
	case method == "setMandate":
		mandate, _ := engines.DecodeJSON(args[0])
		return nil, m.SetMandate(m.Seats[at], mandate)
	}
	token := NewToken()
	if conceal := m.host.options.Conceal; conceal != nil {
		conceal(token)
	}
	m.pushSeats()
	return wire.Object{"token": token}, nil
}

// NewToken makes a seat token. Engines insist on one, but it opens nothing in brewrun.
func NewToken() string {
	for random := make([]byte, 24); ; {
		_, _ = rand.Read(random)
		if token := base64.RawURLEncoding.EncodeToString(random); token[0] != '-' && token[0] != '_' {
			return token
		}
	}
}

func (h *Host) createMatch(args []wire.Raw) (any, error) {
	var spec Spec
	if len(args) > 0 {
		if err := wire.Decode(args[0], &spec); err != nil {
			return nil, wire.Errorf(wire.Invalid, "it takes an object of seed, options, teams, alliances, controllers and botLevel: %v", err)
		}
	}
	if len(h.matches) >= mostMatches {
		return nil, wire.Errorf(wire.Invalid, "at most %d matches run at once", mostMatches)
	}
	wanted := h.options.Plan != nil && (h.played == nil || h.played.disposed && !h.played.gated)
	m, err := h.seated(spec)
	if wanted && (err == nil || wire.CodeOf(err) == wire.ModeUnavailable) {
		if m, err = h.planned(spec, h.options.Plan); err != nil {
			err = engines.Errorf(engines.CodeBadArguments, "the game block does not fit this game: %w", err).WithHint("Check its seat, seats and match.")
		}
	}
	if err == nil {
		err = m.create()
	}
	if err != nil {
		if wanted {
			h.failedPlan = fmt.Errorf("the match could not be created: %w", err)
		}
		return nil, err
	}
	if h.matches[m.ID] = m; wanted {
		h.played = m
	}
	return wire.Object{"session": m.ID, "tick": m.Tick}, nil
}
