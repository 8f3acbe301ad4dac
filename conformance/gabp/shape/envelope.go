package shape

import (
	"errors"
	"maps"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/brewrun/brewrun/engines/gabp/wire"
)

var (
	// Name is the name of a method, a tool or a channel.
	Name = is("a lower-case name such as door/open", wire.Name.MatchString)
	id   = is("a UUID", func(text string) bool { return len(text) == len(uuid.Nil.String()) && uuid.Validate(text) == nil })
	date = is("an RFC 3339 time", func(text string) bool {
		_, err := time.Parse(time.RFC3339, text)
		return err == nil
	})

	base = Fields{"v": OneOf(wire.Version), "id": id, "type": OneOf(wire.TypeRequest, wire.TypeResponse, wire.TypeEvent)}
	// Base is what every message has.
	Base = Open(base)
	// Error is a response's error.
	Error = Closed(Fields{"code": Integer, "message": Filled, "data?": Any})

	// The published envelope forbids an event's timestamp, which the event's own schema and examples have.
	envelopes = map[string]Fields{
		wire.TypeRequest:  based(Fields{"method": Name, "params?": Map}),
		wire.TypeResponse: based(Fields{"result?": Any, "error?": Error}),
		wire.TypeEvent:    based(Fields{"channel": Filled, "seq": AtLeast(0), "payload": Any, "timestamp?": date}),
	}
)

func based(fields Fields) Fields {
	maps.Copy(fields, base)
	return fields
}

// OwnKeys finds a key that does not belong in a message of its type.
func OwnKeys(message map[string]any) error {
	kind, _ := message["type"].(string)
	if envelopes[kind] == nil {
		return nil
	}
	return Only(envelopes[kind])("", message)
}

// Outcome requires a response to have a result or an error, and not both.
func Outcome(response map[string]any) error {
	_, succeeded := response["result"]
	_, failed := response["error"]
	switch {
	case succeeded && failed:
		return errors.New("the response has both result and error")
	case !succeeded && !failed:
		return errors.New("the response has neither result nor error")
	}
	return nil
}

// Message judges an envelope, and then what it carries. answers is the method of a response's request, if that is known.
func Message(value any, answers string) error {
	if err := Base("", value); err != nil {
		return err
	}
	message := value.(map[string]any)
	kind := message["type"].(string)
	if err := Closed(envelopes[kind])("", message); err != nil {
		return err
	}
	switch kind {
	case wire.TypeRequest:
		given, present := message["params"]
		if !present {
			given = map[string]any{}
		}
		return shapeOf(params, message["method"].(string))("params", given)
	case wire.TypeEvent:
		if strings.HasPrefix(message["channel"].(string), "attention/") {
			return Attention("payload", message["payload"])
		}
		return nil
	}
	if err := Outcome(message); err != nil || message["error"] != nil {
		return err
	}
	return Result(answers, message["result"])
}

// Result judges the result of a method. One that the specification leaves open always fits.
func Result(method string, value any) error { return shapeOf(results, method)("result", value) }

func shapeOf(shapes map[string]Shape, method string) Shape {
	if shape, known := shapes[method]; known {
		return shape
	}
	return Any
}
