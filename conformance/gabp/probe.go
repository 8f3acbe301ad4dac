package gabp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

var (
	errSilent = errors.New("the bridge stayed silent")
	errClosed = errors.New("the bridge closed the connection")
)

const (
	mostReceived      = 100_000
	mostReceivedBytes = 128 << 20
)

// probe is one connection, on which a check may send anything. It lasts for that check.
type probe struct {
	*Subject
	ctx      context.Context
	stream   io.ReadWriteCloser
	arrivals chan message
	// ended says why arrivals was closed, and tail is then the last bytes read.
	ended error
	tail  tail

	received []message
	size     int
	answered map[string]bool
}

type tail struct{ data []byte }

func (t *tail) Write(data []byte) (int, error) {
	const kept = 2 << 10
	t.data = append(t.data, data...)
	t.data = t.data[max(0, len(t.data)-kept):]
	return len(data), nil
}

func newProbe(ctx context.Context, s *Subject, stream io.ReadWriteCloser) *probe {
	p := &probe{Subject: s, ctx: ctx, stream: stream, arrivals: make(chan message, 64), answered: map[string]bool{}}
	s.connections = append(s.connections, stream)
	go p.read()
	return p
}

func (p *probe) read() {
	defer close(p.arrivals)
	for frames := wire.NewReader(io.TeeReader(p.stream, &p.tail), wire.MaxBody); ; {
		frame, err := frames.Read()
		if err != nil {
			if p.ended = errClosed; errors.Is(err, wire.ErrMalformed) {
				p.ended = fmt.Errorf("the bridge sent a %w", err)
			}
			return
		}
		select {
		case p.arrivals <- parse(frame):
		case <-p.ctx.Done():
			p.ended = errSilent
			return
		}
	}
}

func (p *probe) close() { _ = p.stream.Close() }

// write gives up on a bridge that does not read. What became of the bytes shows in the next read.
func (p *probe) write(data []byte) {
	defer time.AfterFunc(p.options.Patience, p.close).Stop()
	_, _ = p.stream.Write(data)
}

func (p *probe) sendBytes(data []byte) {
	shown := data
	if _, body, _ := bytes.Cut(data, []byte("\r\n\r\n")); bytes.Equal(wire.Framed(body), data) {
		shown = body
	}
	p.record(conformance.Frame{Sent: true, Data: shown})
	p.write(data)
}

func (p *probe) send(request object) { p.sendBytes(framed(request)) }

// await returns the first message that is wanted. Those before it stay in received.
func (p *probe) await(patience time.Duration, wanted func(message) bool) (message, error) {
	if p.options.Stdio && len(p.answered) == 0 {
		patience = max(patience, p.options.StartTimeout) // only an answer shows that the game has started
	}
	deadline := time.After(patience)
	for {
		select {
		case next, open := <-p.arrivals:
			if !open {
				if errors.Is(p.ended, wire.ErrMalformed) {
					p.record(conformance.Frame{Data: p.tail.data})
				}
				p.hungUp = p.hungUp || errors.Is(p.ended, errClosed)
				return message{}, p.ended
			}
			if p.size += len(next.Body); len(p.received) >= mostReceived || p.size > mostReceivedBytes {
				return message{}, fmt.Errorf("the bridge sent more than %d messages, or %d MiB, on one connection", mostReceived, mostReceivedBytes>>20)
			}
			p.received = append(p.received, next)
			p.record(next.evidence())
			if next.fields == nil {
				return next, fmt.Errorf("the bridge sent a %w: its body is not a JSON object", wire.ErrMalformed)
			}
			if wanted(next) {
				return next, nil
			}
		case <-deadline:
			return message{}, fmt.Errorf("%w for %s", errSilent, patience)
		case <-p.ctx.Done():
			return message{}, errSilent
		}
	}
}

// response does not insist on an id, so that one fault does not fail every check.
func (p *probe) response(patience time.Duration) (message, error) {
	reply, err := p.await(patience, func(next message) bool { return !next.isEvent() && !p.answered[next.id()] })
	if err == nil && reply.id() != "" {
		p.answered[reply.id()] = true
	}
	return reply, err
}

// responses waits until each request has one with its id.
func (p *probe) responses(requests ...object) error {
	for _, sent := range requests {
		for !p.answered[text(sent, "id")] {
			if _, err := p.response(p.options.Patience); err != nil {
				return fmt.Errorf("the request %s was not answered: %w", sent["id"], err)
			}
		}
	}
	return nil
}

// ask returns the response, which may be a refusal.
func (p *probe) ask(method string, params object) (message, error) {
	p.send(request(method, params))
	reply, err := p.response(p.options.Patience)
	if err != nil {
		err = fmt.Errorf("%s was not answered: %w", method, err)
	}
	return reply, err
}

// get returns the result of a request that has to succeed.
func (p *probe) get(method string, params object) (any, error) {
	reply, err := p.ask(method, params)
	if err == nil && reply.refused() {
		if method == wire.MethodToolsCall {
			method = text(params, "name")
		}
		err = fmt.Errorf("%s was refused: %.200s (error %d)", method, text(reply.fields, "error", "message"), reply.code())
	}
	return reply.result(), err
}

func (p *probe) call(name string, args object) (any, error) {
	return p.get(wire.MethodToolsCall, toolCall(name, args))
}

// provoke sends what a bridge may ignore. It is errSilent if a later request is answered first.
func (p *probe) provoke(data []byte) (message, error) {
	p.sendBytes(data)
	reply, err := p.response(p.options.Patience / 5)
	if !errors.Is(err, errSilent) {
		return reply, err
	}
	later := request(noMethod, nil)
	p.send(later)
	if reply, err = p.response(p.options.Patience); err == nil && reply.id() == later["id"] {
		return message{}, errSilent
	}
	return reply, err
}

// drain takes in what the bridge has still to send because of earlier requests.
func (p *probe) drain() error {
	if _, err := p.ask(noMethod, nil); err != nil {
		return err
	}
	const stragglers = 100 * time.Millisecond
	if _, err := p.await(stragglers, func(message) bool { return false }); !errors.Is(err, errSilent) {
		return err
	}
	return nil
}

// event returns the first event that is wanted, which may have come already.
func (p *probe) event(wanted func(message) bool) (message, error) {
	fits := func(next message) bool { return next.isEvent() && wanted(next) }
	if index := slices.IndexFunc(p.received, fits); index >= 0 {
		return p.received[index], nil
	}
	return p.await(p.options.Patience, fits)
}

// served tells a result from the ways of refusing: an error, a close or silence.
func served(reply message, err error) bool { return err == nil && !reply.refused() }
