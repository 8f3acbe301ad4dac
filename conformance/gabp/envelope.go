package gabp

import (
	"errors"
	"fmt"
	"slices"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/conformance/gabp/shape"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

func envelopeChecks() []check {
	return []check{
		rule("env.base", must, "every message has v, a UUID as its id, and a known type", everyObject(func(m message) error { return shape.Base("", m.fields) })),
		rule("env.id-echo", must, "each request gets one response, with its id", checkIDs),
		rule("env.xor", must, "a response has exactly one of result and error", everyObject(judgeOutcome)),
		rule("env.foreign-keys", must, "a message has only the keys of its type", everyObject(func(m message) error { return shape.OwnKeys(m.fields) })),
		rule("env.error-shape", must, "an error has an integer code and a message", everyObject(func(m message) error {
			return shape.OrNull(shape.Error)("error", m.fields["error"])
		})),
		rule("env.version", must, "a request of another version is refused", inSession(func(p *probe) error {
			reply, err := p.provoke(framed(changed(p.harmless(), "v", "gabp/2")))
			return refusal("a gabp/2 request", reply, err, wire.CodeVersionMismatch, wire.CodeInvalidRequest)
		})),
		rule("env.validate", must, "an invalid request is not served", inSession(checkValidation)),
		rule("env.parse", should, "broken JSON gets the error -32700 or a close", inSession(func(p *probe) error {
			reply, err := p.provoke(wire.Framed([]byte(`{"v":"gabp/1","id":`)))
			if err := refusal("broken JSON", reply, err, wire.CodeParse); err != nil {
				return err
			}
			_, err = p.rejoin()
			return err
		})),
		rule("env.pipeline", should, "16 outstanding requests are all answered", inSession(func(p *probe) error { return p.pipeline(noMethod, nil) })),
	}
}

func judgeOutcome(m message) error {
	if m.fields["type"] != wire.TypeResponse {
		return nil
	}
	err := shape.Outcome(m.fields)
	if _, twin := m.fields["error"]; err != nil && twin && (m.result() == nil || !m.refused()) {
		return conformance.Warnf("%v, one of them null; leave that key out", err)
	}
	return err
}

// harmless is a request that a bridge would serve.
func (s *Subject) harmless() object {
	if s.offers(wire.MethodToolsList) {
		return request(wire.MethodToolsList, nil)
	}
	return request(wire.MethodHello, s.hello())
}

// changed sets a key, or removes it if the value is nil.
func changed(fields object, key string, value any) object {
	if fields[key] = value; value == nil {
		delete(fields, key)
	}
	return fields
}

// refusal requires an error with one of the codes, or a close.
func refusal(what string, reply message, err error, codes ...int) error {
	switch {
	case errors.Is(err, errClosed):
		return nil
	case err != nil:
		return fmt.Errorf("%s got no error: %w", what, err)
	case !reply.refused():
		return fmt.Errorf("%s was served", what)
	case !slices.Contains(codes, reply.code()):
		return fmt.Errorf("%s got the error %d, not %d", what, reply.code(), codes[0])
	}
	return nil
}

// errorCode requires an error with one of the codes, on a connection that stays open.
func (p *probe) errorCode(what, method string, params object, codes ...int) error {
	reply, err := p.ask(method, params)
	if err != nil {
		return err
	}
	return refusal(what, reply, nil, codes...)
}

func checkValidation(p *probe) (err error) {
	for _, invalid := range []struct {
		what    string
		request object
	}{
		{"a request with no id", changed(p.harmless(), "id", nil)},
		{"a request whose id is not a UUID", changed(p.harmless(), "id", "seven")},
		{"a request with an extra key", changed(p.harmless(), "extra", true)},
		{"a request with no version", changed(p.harmless(), "v", nil)},
		{"an event with a method", changed(p.harmless(), "type", wire.TypeEvent)},
		{"a method with no slash", request("no_slash", nil)},
		{"a call of a dotted name", request(wire.MethodToolsCall, toolCall("conformance.notool", nil))},
		{"an acknowledgement with no id", request(wire.MethodAttentionAck, nil)},
	} {
		if served(p.provoke(framed(invalid.request))) {
			return fmt.Errorf("%s was served", invalid.what)
		}
		if p, err = p.rejoin(); err != nil {
			return fmt.Errorf("after %s: %w", invalid.what, err)
		}
	}
	return nil
}
