package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/brewrun/brewrun/runner/host"
)

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

// ServeStreams serves one client, as over stdio, until it hangs up or ctx ends.
func ServeStreams(ctx context.Context, toolbox host.Toolbox, version string, in io.Reader, out io.Writer) error {
	s, err := newServer(ctx, toolbox, version)
	if err != nil {
		return err
	}
	streams := &sdk.IOTransport{Reader: io.NopCloser(in), Writer: unclosed{out}, MaxLineLength: LargestRequest}
	ordered := &inOrder{transport: streams, gate: make(chan struct{}, 1), hungUp: make(chan struct{})}
	s.queued = func() { ordered.pass(nil) }
	session, err := s.Connect(ctx, ordered, nil)
	if err != nil {
		return err
	}
	// The session waits for calls under way, which the caller is about to cancel.
	ended := make(chan error, 1)
	go func() { ended <- session.Wait() }()
	select {
	case err = <-ended:
	case <-ordered.hungUp:
		err = ordered.err
	case <-ctx.Done():
	}
	if err == nil || errors.Is(err, io.EOF) {
		return nil
	}
	return fmt.Errorf("cannot take the client's message, which must be JSON-RPC of at most %d MiB: %w", LargestRequest>>20, err)
}

// inOrder holds each call back until the one before has its place in the host's
// queue. The SDK gives every call a goroutine, so they could otherwise overtake.
type inOrder struct {
	transport sdk.Transport
	sdk.Connection
	// gate is full while a call is on its way to the queue.
	gate chan struct{}
	// hungUp is closed once reading has failed with err.
	hungUp chan struct{}
	err    error

	mu      sync.Mutex
	passing *jsonrpc.ID
}

func (o *inOrder) Connect(ctx context.Context) (_ sdk.Connection, err error) {
	o.Connection, err = o.transport.Connect(ctx)
	return o, err
}

func (o *inOrder) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := o.Connection.Read(ctx)
	if err != nil {
		o.err = err
		close(o.hungUp)
	}
	if request, ok := message.(*jsonrpc.Request); ok && request.Method == "tools/call" && request.IsCall() {
		o.gate <- struct{}{}
		o.mu.Lock()
		defer o.mu.Unlock()
		o.passing = &request.ID
	}
	return message, err
}

// Write opens the gate for a call that was answered without reaching the host.
func (o *inOrder) Write(ctx context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok {
		o.pass(&response.ID)
	}
	return o.Connection.Write(ctx, message)
}

// pass opens the gate if the call in it has this ID, or whichever it has if id is nil.
func (o *inOrder) pass(id *jsonrpc.ID) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.passing != nil && (id == nil || *id == *o.passing || !id.IsValid()) {
		o.passing = nil
		<-o.gate
	}
}
