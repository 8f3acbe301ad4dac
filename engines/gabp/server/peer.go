package server

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/brewrun/brewrun/engines/gabp/wire"
)

// peer is one client.
type peer struct {
	stream  io.ReadWriteCloser
	writing sync.Mutex
	// authenticated belongs to the goroutine that reads, and subscribed to Server.mu.
	authenticated bool
	subscribed    map[string]bool
}

// ServeStream answers one client until it leaves, sends a broken frame, or ctx ends.
func (s *Server) ServeStream(ctx context.Context, stream io.ReadWriteCloser) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = stream.Close() })

	from := &peer{stream: stream, subscribed: map[string]bool{}}
	if !s.admit(from) {
		return
	}
	defer s.dismiss(from)

	frames := wire.NewReader(stream, maxMessage)
	inFlight := make(chan struct{}, maxInFlight)
	for {
		frame, err := frames.Read()
		if err != nil {
			return
		}
		request, err := parseRequest(frame.Body)
		handle := s.methods[request.Method]
		switch {
		case err != nil:
		case !from.authenticated && request.Method != wire.MethodHello:
			err = wire.Errorf(wire.CodeAuthRequired, "send %s first", wire.MethodHello)
		case handle == nil:
			err = wire.Errorf(wire.CodeMethodNotFound, "there is no method %.80q", request.Method)
		}
		if err != nil {
			from.respond(request.ID, nil, err)
			continue
		}
		answer := func() {
			result, err := handle(ctx, from, request.Params)
			from.respond(request.ID, result, err)
		}
		if request.Method != wire.MethodToolsCall {
			answer()
			continue
		}
		inFlight <- struct{}{}
		go func() {
			answer()
			<-inFlight
		}()
	}
}

func (s *Server) admit(from *peer) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.peers) >= maxConnections {
		return false
	}
	s.peers[from] = true
	return true
}

func (s *Server) dismiss(from *peer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.peers, from)
}

// parseRequest is strict. What it returns always has an id that can be answered.
func parseRequest(body []byte) (wire.Message, error) {
	request := wire.Message{ID: uuid.Nil.String()}
	var fields map[string]json.RawMessage
	if !utf8.Valid(body) || json.Unmarshal(body, &fields) != nil {
		return request, wire.Errorf(wire.CodeParse, "the body is not a JSON object in UTF-8")
	}
	take := func(key string) (text string) {
		_ = json.Unmarshal(fields[key], &text)
		delete(fields, key)
		return text
	}
	id, version, kind := take("id"), take("v"), take("type")
	if !isUUID(id) {
		return request, wire.Errorf(wire.CodeInvalidRequest, "id must be a UUID")
	}
	request.ID, request.Method, request.Params = id, take("method"), fields["params"]
	delete(fields, "params")
	switch {
	case version != wire.Version:
		return request, wire.Errorf(wire.CodeVersionMismatch, "v must be %q", wire.Version)
	case kind != wire.TypeRequest || len(fields) > 0:
		return request, wire.Errorf(wire.CodeInvalidRequest, "a request has the type %q, and only the keys v, id, type, method and params", wire.TypeRequest)
	case !wire.Name.MatchString(request.Method):
		return request, wire.Errorf(wire.CodeInvalidRequest, "method must be a name such as tools/list")
	case request.Params != nil && request.Params[0] != '{':
		return request, wire.Errorf(wire.CodeInvalidRequest, "params must be an object")
	}
	return request, nil
}

func (p *peer) respond(id string, result any, err error) {
	if err == nil {
		if err = p.send(wire.Outgoing{ID: id, Type: wire.TypeResponse, Result: orNull(result)}); err == nil {
			return
		}
	}
	refusal, known := errors.AsType[*wire.Error](err)
	if !known {
		refusal = wire.Errorf(wire.CodeInternal, "%v", err)
	}
	_ = p.send(wire.Outgoing{ID: id, Type: wire.TypeResponse, Error: refusal})
}

// send fails only on a message that is not JSON. A client that does not read is dropped.
func (p *peer) send(message wire.Outgoing) error {
	const patience = 10 * time.Second
	body, err := wire.Encode(message)
	if err != nil {
		return err
	}
	p.writing.Lock()
	defer p.writing.Unlock()
	if socket, ok := p.stream.(interface{ SetWriteDeadline(time.Time) error }); ok {
		_ = socket.SetWriteDeadline(time.Now().Add(patience))
	}
	if _, err := p.stream.Write(wire.Framed(body)); err != nil {
		_ = p.stream.Close()
	}
	return nil
}
