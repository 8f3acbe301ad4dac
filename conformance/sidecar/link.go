package sidecar

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/engines/sidecar/host"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

// link is one connection to one copy of the engine.
type link struct {
	*Engine
	tap     *tap
	process conformance.Process

	host     *host.Host
	match    *host.Match
	startErr error
	// held is the id of the advance that was held when the tap was diverted.
	held int
}

// hostless connects with the tap diverted from the first line on.
func (e *Engine) hostless(ctx context.Context) (*link, error) {
	l, err := e.connect(ctx)
	if err == nil {
		l.tap.divert()
		go l.tap.pump()
	}
	return l, err
}

func (l *link) close() {
	close(l.tap.gone)
	_ = l.tap.Conn.Close()
	if l.host != nil {
		l.host.Close(context.Background())
	}
	if l.process != nil {
		_ = l.process.Stop(context.Background())
	}
}

// The rest of this file is for a diverted tap.

// probeID is far from the ids of the host's own calls.
const probeID = 999_999

func line(message any) []byte { return append(wire.JSON(message), '\n') }

// write sends the pieces as one write. An engine may close before it has read them.
func (l *link) write(pieces ...[]byte) {
	for _, piece := range pieces {
		l.tap.record(true, piece)
	}
	_ = l.tap.SetWriteDeadline(time.Now().Add(l.CallTimeout))
	_, _ = l.tap.Conn.Write(bytes.Join(pieces, nil))
}

var (
	errClosed = errors.New("the engine closed the connection")
	errSilent = errors.New("the engine sent nothing in time")
)

func (l *link) next(ctx context.Context, patience time.Duration) (wire.Message, error) {
	select {
	case received, open := <-l.tap.lines:
		if !open {
			return nil, errClosed
		}
		return wire.Parse(received)
	case <-time.After(patience):
		return nil, errSilent
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// probe is a harmless call, padded with an unknown member to a size, if that is not 0.
func probe(session, team string, size int) []byte {
	call := wire.Object{"op": "call", "id": probeID, "session": session, "method": "outcome", "args": []string{team}}
	if size > 0 {
		call["pad"] = ""
		call["pad"] = strings.Repeat("x", size-len(wire.JSON(call)))
	}
	return line(call)
}

func (l *link) probe(size int) []byte { return probe(l.match.ID, l.match.Spec.Teams[0], size) }

// answered waits for the probe's result. A request may cross it.
func (l *link) answered(ctx context.Context) error {
	message, err := l.next(ctx, l.CallTimeout)
	if op := message.Text("op"); op == "advance" || op == "host" {
		message, err = l.next(ctx, l.CallTimeout)
	}
	switch {
	case err != nil:
		return fmt.Errorf("the call was not answered: %w", err)
	case message.Text("op") != "result" || message.ID() != probeID:
		return conformance.Failf("the call's result was due, but the engine sent %s %s", message.Text("op"), cmp.Or(message.Text("code"), string(message["id"])))
	case message["ok"].Kind() != 't':
		return conformance.Failf("the call failed with %s", message.Text("code"))
	}
	return nil
}

// closes waits for the engine to close, and returns the code of the one error that it may send first.
func (l *link) closes(ctx context.Context, patience time.Duration) (code string, _ error) {
	for {
		message, err := l.next(ctx, patience)
		switch {
		case errors.Is(err, errClosed):
			return code, nil
		case errors.Is(err, errSilent):
			return "", conformance.Failf("the engine did not close within %s", patience)
		case err != nil:
			return "", err
		case message.Text("op") != "error" || code != "":
			return "", conformance.Failf("the engine sent a %.20q instead of closing", message.Text("op"))
		}
		code = cmp.Or(message.Text("code"), "no code")
	}
}
