package host

import (
	"slices"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sidecar/manifest"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

// This file has the calls whose answers are checked. A wrong one is a bad_result.

// The outcomes of a team.
const (
	Win     = "win"
	Draw    = "draw"
	Loss    = "loss"
	Running = "running"
)

const largestMatchData = 128 << 10

// Place is a seat as the wire names it.
type Place struct {
	Team string `json:"team"`
	Role string `json:"role"`
}

func (p Place) String() string { return p.Team + "/" + p.Role }

// Output is checked data, as it came and as a plain value.
type Output struct {
	Raw   wire.Raw
	Value any
}

func badResult(method string, data wire.Raw, wanted string) error {
	return wire.Errorf(wire.BadResult, "%s gave %.80s, but must give %s", method, string(data), wanted)
}

// Read makes a call whose data must fit a schema, if there is one.
func (h *Host) Read(schema *manifest.Node, session, method string, args ...any) (Output, error) {
	data, err := h.Call(session, method, args...)
	if err != nil {
		return Output{}, err
	}
	value, err := engines.DecodeJSON(data)
	if err == nil && schema != nil {
		err = schema.Validate(method, value)
	}
	if err != nil {
		return Output{}, wire.Errorf(wire.BadResult, "%v", err)
	}
	return Output{data, value}, nil
}

// Tick makes a call that answers with a tick, which must be at least least.
func (h *Host) Tick(least int, session, method string, args ...any) (int, error) {
	data, err := h.Call(session, method, args...)
	if err != nil {
		return 0, err
	}
	members, _ := wire.Parse(data)
	if tick, ok := wire.Integer(members["tick"]); ok && tick >= least {
		return tick, nil
	}
	return 0, badResult(method, data, "a tick of at least "+string(wire.JSON(least)))
}

// Outcome asks how a team stands.
func (h *Host) Outcome(session, team string) (string, error) {
	data, err := h.Call(session, "outcome", team)
	outcome := wire.Text(data)
	if err == nil && outcome != Running && outcome != Win && outcome != Loss && outcome != Draw {
		err = badResult("outcome", data, "win, loss, draw or running")
	}
	return outcome, err
}

// Rank asks for a team's place.
func (h *Host) Rank(session, team string) (int, error) {
	data, err := h.Call(session, "rank", team)
	place, _ := wire.Integer(data)
	if err == nil && place < 1 {
		err = badResult("rank", data, "a place from 1")
	}
	return place, err
}

// MatchData asks for what a seat knows from the start.
func (h *Host) MatchData(session string, seat Place) (Output, error) {
	data, err := h.Read(h.Manifest.MatchData, session, "matchData", seat)
	if len(data.Raw) > largestMatchData && len(wire.Canonical(data.Raw)) > largestMatchData {
		return Output{}, wire.Errorf(wire.BadResult, "matchData is larger than %d bytes", largestMatchData)
	}
	return data, err
}

// Apply sends a valid intent, and returns the game's code if it rejects it.
func (h *Host) Apply(session string, seat Place, intent any, source string) (rejection string, err error) {
	data, err := h.Call(session, "apply", seat, intent, origin{source})
	if err != nil {
		return "", err
	}
	verdict, _ := wire.Parse(data)
	switch ok, code := verdict["ok"].Kind(), verdict.Text("code"); {
	case ok == 't':
		return "", nil
	case ok == 'f' && slices.Contains(h.Manifest.Errors, code):
		return code, nil
	}
	return "", badResult("apply", data, "ok, or a code among the manifest's errors")
}

type origin struct {
	Source string `json:"source"`
}

// List makes a call that answers with an array.
func (h *Host) List(session, method string, args ...any) ([]any, error) {
	output, err := h.Read(nil, session, method, args...)
	list, isList := output.Value.([]any)
	if err == nil && !isList {
		err = badResult(method, output.Raw, "an array")
	}
	return list, err
}

// Event is one of the game's events.
type Event struct {
	Tick  int
	Kind  string
	Value map[string]any
}

// Events asks what a seat has seen happen after a tick.
func (h *Host) Events(session string, seat Place, since int) ([]Event, error) {
	list, err := h.List(session, "events", seat, since)
	events, least := make([]Event, len(list)), since+1
	for i, value := range list {
		if err := h.Manifest.Event.Validate("event", value); err != nil {
			return nil, wire.Errorf(wire.BadResult, "%v", err)
		}
		fields := value.(map[string]any)
		if events[i] = (Event{fields["tick"].(int), fields["kind"].(string), fields}); events[i].Tick < least {
			return nil, wire.Errorf(wire.BadResult, "events after tick %d include one of tick %d that is too old or out of order", since, events[i].Tick)
		}
		least = events[i].Tick
	}
	return events, err
}
