// Package client is the calling side of a GABP connection.
package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/brewrun/brewrun/engines/gabp/wire"
)

// ErrDropped marks a connection that ended.
var ErrDropped = errors.New("the connection was closed")

// ErrTooLarge marks a request that was not sent because of its size.
var ErrTooLarge = errors.New("the request is too large")

// Conn is one connection. It is safe for concurrent use, and never resends.
type Conn struct {
	stream  io.ReadWriteCloser
	onEvent func(wire.Message)
	writing sync.Mutex

	mu      sync.Mutex
	pending map[string]chan wire.Message
	maxBody int
	err     error
	done    chan struct{}
}

// New takes over a stream. onEvent may be nil; it has returned for every earlier
// event by the time a response is delivered, so it must not block.
func New(stream io.ReadWriteCloser, onEvent func(wire.Message)) *Conn {
	c := &Conn{
		stream: stream, onEvent: onEvent, maxBody: wire.MaxBody,
		pending: map[string]chan wire.Message{}, done: make(chan struct{}),
	}
	go func() { c.end(c.receive()) }()
	return c
}

// Hello authenticates.
func (c *Conn) Hello(ctx context.Context, token string) (wire.Welcome, error) {
	hello := wire.Hello{
		Token: token, BridgeVersion: "1.1.0", Platform: Platform(), LaunchID: uuid.NewString(),
		ClientInfo: &wire.Program{Name: "brewrun"},
	}
	var welcome wire.Welcome
	result, err := c.Request(ctx, wire.MethodHello, hello)
	if err != nil {
		return welcome, err
	}
	if err := json.Unmarshal(result, &welcome); err != nil {
		return welcome, fmt.Errorf("%w: the welcome cannot be read: %w", wire.ErrMalformed, err)
	}
	if limit := welcome.Capabilities.Limits.MaxMessageSize; limit > 0 {
		c.mu.Lock()
		c.maxBody = min(limit, wire.MaxBody)
		c.mu.Unlock()
	}
	return welcome, nil
}

// Platform is this system as a hello names it.
func Platform() string {
	switch runtime.GOOS {
	case "darwin":
		return "macos"
	case "windows":
		return "windows"
	}
	return "linux"
}

// Request returns a method's result. A refusal is a *wire.Error; a connection that
// ended is ErrDropped or wire.ErrMalformed.
func (c *Conn) Request(ctx context.Context, method string, params any) (json.RawMessage, error) {
	id := uuid.NewString()
	body, err := wire.Encode(wire.Outgoing{ID: id, Type: wire.TypeRequest, Method: method, Params: params})
	if err != nil {
		return nil, err
	}
	body = wire.ASCII(body)
	answer := make(chan wire.Message, 1)
	if err := c.expect(ctx, id, answer, len(body)); err != nil {
		return nil, err
	}
	c.send(ctx, wire.Framed(body))

	select {
	case message := <-answer:
		return outcome(message)
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-c.done:
		if len(answer) > 0 {
			return outcome(<-answer)
		}
		return nil, c.Err()
	}
}

// expect registers a request. One that is given up stays registered, so that its late answer is known.
func (c *Conn) expect(ctx context.Context, id string, answer chan wire.Message, size int) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case c.err != nil:
		return c.err
	case size > c.maxBody:
		return fmt.Errorf("%w: %d bytes, where the limit is %d", ErrTooLarge, size, c.maxBody)
	}
	c.pending[id] = answer
	return nil
}

// send ends the connection if the peer stops reading: half a frame cannot be taken back.
func (c *Conn) send(ctx context.Context, frame []byte) {
	const grace = 250 * time.Millisecond
	sent := make(chan struct{})
	defer close(sent)
	defer context.AfterFunc(ctx, func() {
		select {
		case <-sent:
		case <-time.After(grace):
			c.end(fmt.Errorf("%w: the bridge stopped reading", ErrDropped))
		}
	})()
	c.writing.Lock()
	defer c.writing.Unlock()
	if _, err := c.stream.Write(frame); err != nil {
		c.end(fmt.Errorf("%w: %w", ErrDropped, err))
	}
}

func outcome(message wire.Message) (json.RawMessage, error) {
	if message.Error != nil {
		return nil, message.Error
	}
	if message.Result == nil {
		return json.RawMessage("null"), nil
	}
	return message.Result, nil
}

func (c *Conn) receive() error {
	frames := wire.NewReader(c.stream, wire.MaxBody)
	for {
		frame, err := frames.Read()
		switch {
		case errors.Is(err, wire.ErrMalformed):
			return err
		case errors.Is(err, io.EOF):
			return ErrDropped
		case err != nil:
			return fmt.Errorf("%w: %w", ErrDropped, err)
		}
		message, err := wire.Decode(frame.Body)
		if err == nil {
			err = c.deliver(message)
		}
		if err != nil {
			return err
		}
	}
}

func (c *Conn) deliver(message wire.Message) error {
	if message.Type == wire.TypeEvent {
		if c.onEvent != nil {
			c.onEvent(message)
		}
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	answer, asked := c.pending[message.ID]
	switch {
	case message.Type != wire.TypeResponse:
		return fmt.Errorf("%w: a bridge cannot send a message of type %.40q", wire.ErrMalformed, message.Type)
	case !asked && message.Error != nil:
		return fmt.Errorf("%w: the bridge could not read a request: %s", wire.ErrMalformed, message.Error.Message)
	case !asked:
		return fmt.Errorf("%w: the response %.40q answers no request", wire.ErrMalformed, message.ID)
	}
	delete(c.pending, message.ID)
	answer <- message
	return nil
}

func (c *Conn) end(err error) {
	c.mu.Lock()
	first := c.err == nil
	if first {
		c.err = err
		close(c.done)
	}
	c.mu.Unlock()
	if first {
		_ = c.stream.Close()
	}
}

// Err says why the connection ended, or is nil.
func (c *Conn) Err() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.err
}

// Close ends the connection and fails what is pending.
func (c *Conn) Close() { c.end(ErrDropped) }
