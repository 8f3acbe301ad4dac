package host

import (
	"cmp"
	"context"
	"errors"
	"reflect"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

// mostBotMemory limits what is kept of all that a match's bots have seen and said.
const mostBotMemory = 128 << 20

func (m *Match) createBot(seat *Seat) error {
	h, levels := m.host, m.host.Manifest.Opponents
	bot, args := h.NewBot(), []any{seat.Place, cmp.Or(m.Spec.BotLevel[seat.Team], levels[max(0, len(levels)-2)]), nil}
	_, err := h.Call(bot, "createBot", args...)
	if err == nil {
		seat.bot, seat.memory = bot, seat.memory.then(deed{method: "createBot", args: args})
	}
	return err
}

func (m *Match) initBot(seat *Seat) error {
	var known any
	if m.host.Hooked("matchData") {
		data, err := m.host.MatchData(m.ID, seat.Place)
		if bad, _ := errors.AsType[*wire.Error](err); Refused(err) == wire.BadResult {
			bad.Code = wire.Internal
		}
		if known = data.Raw; err != nil {
			return err
		}
	}
	seat.memory = seat.memory.then(deed{method: "init", args: []any{known}})
	_, err := m.host.Call(seat.bot, "init", known)
	return err
}

func (m *Match) dismissBot(seat *Seat) (err error) {
	if seat.bot != "" {
		_, err = m.host.Call(seat.bot, "dispose")
		seat.bot = ""
	}
	return err
}

// think asks a bot for its intents.
func (m *Match) think(seat *Seat, observation wire.Raw) ([]any, error) {
	intents, err := m.host.List(seat.bot, "think", observation)
	if err != nil || !m.scripted() {
		return intents, err
	}
	seat.memory = seat.memory.then(deed{method: "think", args: []any{observation}, intents: intents})
	if m.botMemory += len(observation) + len(m.host.result.Data()); m.botMemory > mostBotMemory {
		seat.memory, m.history = forgotten, forgotten
	}
	return intents, nil
}

// revive gives a loaded seat the bot that it had. No hook copies one, so a new one is shown all that the old one saw.
func (m *Match) revive(ctx context.Context, seat *Seat) error {
	h := m.host
	for i, done := range seat.memory.inOrder() {
		if h.attend(); i == 0 {
			seat.bot = h.NewBot()
		}
		reply, err := h.Read(nil, seat.bot, done.method, done.args...)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if done.intents != nil && !reflect.DeepEqual(reply.Value, done.intents) {
			failure := engines.Errorf(engines.CodeGameError, "the game cannot return to tick %d: the bot of %s decides otherwise on what it saw before", m.Tick, seat).
				WithHint("A bot must play the same from the same level, match data and observations.")
			failure.Detail = "Before: " + string(wire.JSON(done.intents)) + "\nNow:    " + string(reply.Raw)
			return failure
		}
	}
	return nil
}
