package gabp

import (
	"errors"
	"fmt"
	"mime"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

const inFlight = 16

func frameChecks() []check {
	return []check{
		rule("frame.length", must, "Content-Length is the body's size in bytes, and headers end in CRLF CRLF", checkLengths),
		rule("frame.type", must, "every frame has Content-Type: application/json", everyMessage(func(m message) error {
			if kind, _, _ := mime.ParseMediaType(m.ContentType); kind != "application/json" {
				return fmt.Errorf("a frame has the Content-Type %q", m.ContentType)
			}
			return nil
		})),
		rule("frame.utf8-out", must, "every body is one JSON object in UTF-8", everyMessage(func(m message) error {
			switch {
			case !utf8.Valid(m.Body):
				return errors.New("a body is not UTF-8")
			case m.fields == nil:
				return errors.New("a body is not one JSON object")
			}
			return nil
		})),
		rule("frame.utf8-in", must, "a request with raw multi-byte text is answered, and so is the next", inSession(checkMultibyte)),
		rule("frame.split", must, "a frame that arrives a byte at a time is answered", inSession(checkSplit)),
		rule("frame.joined", must, "two frames in one write get two answers", inSession(func(p *probe) error {
			first, second := request(noMethod, nil), request(noMethod, nil)
			p.sendBytes(slices.Concat(framed(first), framed(second)))
			return p.responses(first, second)
		})),
		rule("frame.atomic", must, "the answers to calls in flight together do not interleave", inSession(checkAtomic, wire.MethodToolsCall)),
		rule("frame.1mb", should, "a request of 1 MB, or of maxMessageSize, is answered", inSession(func(p *probe) error {
			large := request(noMethod, object{"padding": ""})
			large["params"] = object{"padding": strings.Repeat("x", max(0, p.limit("maxMessageSize", 1_000_000)-len(framed(large))))}
			p.send(large)
			return p.responses(large)
		})),
		rule("frame.bad-header", should, "a length that is not a count gets an error or a close", inSession(checkBadHeaders)),
		rule("frame.no-type", interop, "a frame without Content-Type, as GABS sends it, is answered", inSession(func(p *probe) error {
			p.close()
			p, err := p.dial(p.ctx)
			if err != nil {
				return err
			}
			hello := marshal(request(wire.MethodHello, p.hello()))
			p.sendBytes(fmt.Appendf(nil, "Content-Length: %d\r\n\r\n%s", len(hello), hello))
			if !served(p.response(p.options.Patience)) {
				return errors.New("a hello without Content-Type was not served")
			}
			return nil
		})),
	}
}

func checkMultibyte(p *probe) error {
	raw := request(noMethod, object{"text": multibyte})
	p.sendBytes(wire.Framed(marshal(raw)))
	if err := p.responses(raw); err != nil {
		return fmt.Errorf("%w; Content-Length counts bytes, not characters", err)
	}
	_, err := p.ask(noMethod, nil)
	return err
}

func checkSplit(p *probe) error {
	slow := request(noMethod, nil)
	p.record(conformance.Frame{Sent: true, Data: framed(slow)})
	for piece := range slices.Chunk(framed(slow), 1) {
		p.write(piece)
		time.Sleep(time.Millisecond)
	}
	return p.responses(slow)
}

func checkAtomic(p *probe) error {
	const rounds = 60
	tool, named := p.probes[Sleep]
	if !named {
		tool, named = p.probes[Echo]
	}
	if !named {
		return conformance.Skipf("name a harmless tool that %s, with --%s", Roles[Sleep], Sleep)
	}
	for range rounds {
		if err := p.pipeline(wire.MethodToolsCall, toolCall(tool.Tool, tool.Args)); err != nil {
			return err
		}
	}
	return nil
}

// pipeline sends a request many times in one write, so that the answers fall due together.
func (p *probe) pipeline(method string, params object) error {
	requests := make([]object, p.limit("maxConcurrentRequests", inFlight))
	var frames []byte
	for i := range requests {
		requests[i] = request(method, params)
		frames = append(frames, framed(requests[i])...)
	}
	p.sendBytes(frames)
	return p.responses(requests...)
}

func checkBadHeaders(p *probe) (err error) {
	for _, length := range []string{"many", "-5"} {
		p.sendBytes([]byte("Content-Length: " + length + "\r\nContent-Type: application/json\r\n\r\n{}"))
		if reply, err := p.response(p.options.Patience); !reply.refused() && !errors.Is(err, errClosed) {
			return fmt.Errorf("the length %q got neither an error nor a close", length)
		}
		if p, err = p.rejoin(); err != nil {
			return fmt.Errorf("after the length %q: %w", length, err)
		}
	}
	return nil
}
