package gabp

import (
	"encoding/json"

	"github.com/google/uuid"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

type object = map[string]any

// noMethod, noTool and noChannel are names that no bridge has.
const (
	noMethod  = "conformance/nomethod"
	noTool    = "conformance/notool"
	noChannel = "conformance/nochannel"
)

// message is a frame that the bridge sent. fields is nil unless its body is a JSON object.
type message struct {
	wire.Frame
	fields object
}

func parse(frame wire.Frame) message {
	parsed := message{Frame: frame}
	_ = json.Unmarshal(frame.Body, &parsed.fields)
	return parsed
}

func (m message) id() string    { return text(m.fields, "id") }
func (m message) isEvent() bool { return m.fields["type"] == wire.TypeEvent }
func (m message) refused() bool { return m.fields["error"] != nil }
func (m message) result() any   { return m.fields["result"] }
func (m message) code() int     { return int(at[float64](m.fields, "error", "code")) }

func (m message) evidence() conformance.Frame { return conformance.Frame{Data: m.Body} }

// at follows keys through objects, and gives the zero value where that leads to no T.
func at[T any](value any, keys ...string) T {
	for _, key := range keys {
		fields, _ := value.(object)
		value = fields[key]
	}
	found, _ := value.(T)
	return found
}

func text(value any, keys ...string) string { return at[string](value, keys...) }

func texts(value any, keys ...string) (found []string) {
	for _, element := range at[[]any](value, keys...) {
		found = append(found, text(element))
	}
	return found
}

func request(method string, params object) object {
	if params == nil {
		params = object{}
	}
	return object{"v": wire.Version, "id": uuid.NewString(), "type": wire.TypeRequest, "method": method, "params": params}
}

func toolCall(name string, args object) object {
	if args == nil {
		args = object{}
	}
	return object{"name": name, "arguments": args}
}

// marshal is given only values that came from JSON, or from literals.
func marshal(value any) []byte {
	data, _ := json.Marshal(value)
	return data
}

// framed escapes to ASCII, so that only the check of raw UTF-8 depends on it.
func framed(request object) []byte { return wire.Framed(wire.ASCII(marshal(request))) }
