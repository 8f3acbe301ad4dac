package sidecar

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/engines/sidecar/host"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

func (l *link) heldResult() []byte {
	return line(wire.Result(l.held, wire.Object{"tick": l.match.Tick}, nil))
}

func checkBetweenRequests(ctx context.Context, l *link) error {
	l.write(l.heldResult(), l.probe(0))
	return l.answered(ctx)
}

func checkLongestLine(ctx context.Context, l *link) error {
	l.write(l.probe(wire.MaxLine))
	return l.answered(ctx)
}

func checkPieces(ctx context.Context, l *link) error {
	const pieceSize, gap = 16, 5 * time.Millisecond
	for piece := range slices.Chunk(l.probe(0), pieceSize) {
		l.write(piece)
		time.Sleep(gap)
	}
	if err := l.answered(ctx); err != nil {
		return fmt.Errorf("after a call in pieces: %w", err)
	}
	l.write(line(wire.Push(l.match.ID, "seats", l.match.SeatList())), l.probe(0))
	if err := l.answered(ctx); err != nil {
		return fmt.Errorf("after a push and a call in one write: %w", err)
	}
	return nil
}

func checkPause(ctx context.Context, l *link) error {
	l.write(line(wire.Result(l.held, nil, wire.Errorf(wire.Paused, "the match is paused"))))
	if _, err := l.next(ctx, l.CloseTimeout); err != nil && !errors.Is(err, errSilent) {
		return err
	}
	l.write(l.probe(0))
	return l.answered(ctx)
}

func endedPush(session string, spec host.Spec, outcomes map[string]string) []byte {
	return line(wire.Push(session, "ended", wire.Object{"outcomes": outcomes, "ranks": host.Ranks(spec, outcomes, nil)}))
}

func checkEnded(ctx context.Context, l *link) error {
	l.write(endedPush(l.match.ID, l.match.Spec, l.match.Spec.Drawn()), l.heldResult())
	message, err := l.next(ctx, l.CloseTimeout)
	switch {
	case message.Text("op") == "advance" && message.Text("session") == l.match.ID:
		return conformance.Failf("the engine asked for more ticks after ended")
	case errors.Is(err, errSilent) || errors.Is(err, errClosed):
		return nil
	}
	return err
}

func (l *link) refusesOversize(ctx context.Context, data []byte) error {
	l.write(data)
	code, err := l.closes(ctx, l.CallTimeout)
	if err == nil && code != wire.TooLarge {
		return conformance.Warnf("the engine closed, but did not send too_large first")
	}
	return err
}

func checkOversize(ctx context.Context, l *link) error {
	return l.refusesOversize(ctx, l.probe(wire.MaxLine+1))
}

func checkEndlessLine(ctx context.Context, l *link) error {
	return l.refusesOversize(ctx, bytes.TrimSpace(l.probe(wire.MaxLine+1)))
}

func badFrame(text string) func(context.Context, *link) error {
	return func(ctx context.Context, l *link) error {
		l.write([]byte(text + "\n"))
		code, err := l.closes(ctx, l.CallTimeout)
		if err == nil && code != wire.BadFrame {
			return conformance.Failf("the engine closed, but did not send bad_frame first")
		}
		return err
	}
}

// inTurn runs the named parts of a check until one finds something.
func inTurn(ctx context.Context, e *Engine, names []string, parts ...func(context.Context, *Engine) error) error {
	for i, part := range parts {
		if err := part(ctx, e); err != nil {
			return fmt.Errorf("%s: %w", names[i], err)
		}
	}
	return nil
}

func checkBadFrames(ctx context.Context, e *Engine) error {
	return inTurn(ctx, e, []string{"invalid UTF-8", "an array", "an unknown op", "a stray result"},
		raw(badFrame(`{"op":"push","session":"s1","kind":"seats","data":[],"pad":"`+"\xff"+`"}`)),
		raw(badFrame(`[1]`)),
		raw(badFrame(`{"op":"juggle"}`)),
		raw(badFrame(`{"op":"result","id":999999,"ok":true,"data":null}`)),
	)
}

var fatalError = line(wire.Fatal(wire.Errorf(wire.OutOfTurn, "this is a test")))

// hangUp says its last words and ends the engine's input, where the transport can end one direction.
func hangUp(lastWords []byte) func(context.Context, *link) error {
	return func(ctx context.Context, l *link) error {
		if lastWords != nil {
			l.write(lastWords)
		}
		if half, ok := l.tap.Conn.(interface{ CloseWrite() error }); (!ok || half.CloseWrite() != nil) && lastWords == nil {
			return nil
		}
		code, err := l.closes(ctx, l.CloseTimeout)
		if code != "" {
			return conformance.Failf("the engine answered with the error %.40q", code)
		}
		return err
	}
}

func refuseHello(ctx context.Context, e *Engine) error {
	l, err := e.hostless(ctx)
	if err != nil {
		return err
	}
	defer l.close()
	if _, err = l.next(ctx, host.DefaultHelloTimeout); err == nil {
		err = hangUp(fatalError)(ctx, l)
	}
	return l.judged(err)
}

func checkHangingUp(ctx context.Context, e *Engine) error {
	return inTurn(ctx, e, []string{"an error in place of ready", "an error during a match", "the end of input"}, refuseHello, raw(hangUp(fatalError)), raw(hangUp(nil)))
}
