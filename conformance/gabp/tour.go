package gabp

import (
	"errors"
	"fmt"
	"slices"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

// multibyte has characters of two, three and four bytes.
const multibyte = "Zoë 啤酒 🍺"

// tour is one conversation that draws every kind of message from the bridge. The rules for all messages judge it.
type tour struct {
	requests []object
	received []message
	frames   []conformance.Frame
	// cut is what ended it early.
	cut error
}

func (p *probe) takeTour() *tour {
	if p.tour != nil {
		return p.tour
	}
	t := &tour{}
	visit := func(method string, params object) {
		if t.cut == nil {
			t.requests = append(t.requests, request(method, params))
			p.send(t.requests[len(t.requests)-1])
			_, t.cut = p.response(p.options.Patience)
		}
	}
	visit(wire.MethodHello, p.hello())
	visit(wire.MethodToolsList, nil)
	visit(noMethod, nil)
	visit(wire.MethodToolsCall, toolCall(noTool, nil))
	if len(p.channels()) > 0 {
		visit(wire.MethodSubscribe, object{"channels": p.channels()})
	}
	if echo, named := p.probes[Echo]; named {
		visit(wire.MethodToolsCall, toolCall(echo.Tool, echo.saying(multibyte)))
	}
	if signal, named := p.probes[Signal]; named {
		visit(wire.MethodToolsCall, toolCall(signal.Tool, signal.Args))
	}
	if t.cut == nil {
		t.cut = p.drain()
	}
	t.received, t.frames, p.tour = p.received, slices.Clone(p.transcript), t
	return t
}

// everyMessage judges each message of the tour. A fault wins over a milder finding.
func everyMessage(judge func(message) error) func(*probe) error {
	return func(p *probe) error {
		t := p.takeTour()
		if len(t.received) == 0 {
			return conformance.Skipf("no message could be read: %v", t.cut)
		}
		var mild error
		for _, received := range t.received {
			found := conformance.ResultOf(judge(received)).With(t.exchange(received)...)
			if found.Status == conformance.Fail {
				return found
			}
			if found.Status == conformance.Warning && mild == nil {
				mild = found
			}
		}
		return mild
	}
}

// everyObject leaves a body that is not an object to frame.utf8-out.
func everyObject(judge func(message) error) func(*probe) error {
	return everyMessage(func(received message) error {
		if received.fields == nil {
			return nil
		}
		return judge(received)
	})
}

// exchange is a message after the request that it answers.
func (t *tour) exchange(received message) (frames []conformance.Frame) {
	for _, sent := range t.requests {
		if sent["id"] == received.id() {
			frames = append(frames, conformance.Frame{Sent: true, Data: marshal(sent)})
		}
	}
	return append(frames, received.evidence())
}

// A length that is too short garbles the stream, and one that is too long leaves a reader waiting.
func checkLengths(p *probe) error {
	t := p.takeTour()
	if t.cut == nil {
		return nil
	}
	if !errors.Is(t.cut, wire.ErrMalformed) {
		return conformance.Failf("a whole frame never came: %v", t.cut).With(t.frames...)
	}
	return conformance.Failf("%v", t.cut).With(t.frames...)
}

func checkIDs(p *probe) error {
	t := p.takeTour()
	for _, sent := range t.requests {
		answers := 0
		for _, received := range t.received {
			if !received.isEvent() && received.id() == sent["id"] {
				answers++
			}
		}
		if answers != 1 {
			return conformance.ResultOf(fmt.Errorf("%s got %d responses with its id", sent["method"], answers)).With(t.frames...)
		}
	}
	return nil
}
