// Package engine is Tug of War as a PlayerThree engine: two teams pull a rope
// until it is ten lengths to one side.
package engine

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

// Options are the ways in which the sample can behave.
type Options struct {
	// Pace is the pause between two requests for ticks, and Ticks how many it asks for; 0 means 1.
	Pace  time.Duration
	Ticks int
	// Patience is how long it waits for the host's answer; 0 means 30 s.
	Patience time.Duration
	// Extras adds hidden information, a second intent, events and hooks.
	Extras bool
	// Fault is one of Faults.
	Fault string
	// Log, if set, is told what a careless game would print.
	Log io.Writer
}

type game struct {
	Options
	conn    io.WriteCloser
	replies chan wire.Message
	closing sync.Once
	closed  chan struct{}
	cause   error

	// mu guards what follows, and keeps a request from starting inside a call.
	mu                       sync.Mutex
	sessions                 map[string]*match
	asked, awaited           int
	ended, muted             bool
	created, looks, thoughts int
	// pulls is by bot.
	pulls map[string]int
}

// Play runs one match against the host at the other end, and closes the connection.
func Play(conn io.ReadWriteCloser, options Options) error {
	g := &game{Options: options, conn: conn, replies: make(chan wire.Message, 2), closed: make(chan struct{}), sessions: map[string]*match{}, pulls: map[string]int{}}
	go g.listen(conn)
	g.quit(g.run())
	return g.cause
}

func (g *game) quit(cause error) {
	g.closing.Do(func() {
		g.cause = cause
		_ = g.conn.Close()
		close(g.closed)
	})
}

func (g *game) send(message any) { _, _ = g.conn.Write(append(wire.JSON(message), '\n')) }

func (g *game) hello() object {
	hello := object{"op": "hello", "protocol": wire.Protocol, "manifest": Manifest(g.Extras), "hooks": []string{}}
	switch {
	case g.has("wrong-protocol"):
		hello["protocol"] = 2
	case g.has("unknown-hook"):
		hello["hooks"] = []string{"teleport"}
	case g.has("omits-hooks"):
		delete(hello, "hooks")
	case g.Extras:
		hello["hooks"] = extraHooks
	}
	return hello
}

func (g *game) run() error {
	if g.send(g.hello()); !g.has("asks-before-ready") {
		if _, err := g.await(); err != nil {
			return err
		}
	}
	created, err := g.operate("createMatch", object{
		"seed": 1, "controllers": object{"north": object{"puller": "agent"}, "south": object{"puller": "bot"}}, "botLevel": object{"south": "easy"},
	})
	if err != nil {
		return err
	}
	session := wire.Text(member(created, "session"))
	minted, err := g.operate("mintSeatToken", session, "north", "puller")
	if err != nil {
		return err
	}
	if g.Log != nil {
		fmt.Fprintf(g.Log, "match %s: north's token is %s\n", session, wire.Text(member(minted, "token")))
	}
	if err := g.runClock(session); err != nil {
		return err
	}
	_, err = g.operate("dispose", session)
	return err
}

func (g *game) runClock(session string) error {
	for {
		_, err := g.request(object{"op": "advance", "session": session, "n": cmp.Or(g.Ticks, 1)})
		if err != nil && (wire.CodeOf(err) != wire.Paused || g.has("quits-when-paused")) {
			return err
		}
		g.mu.Lock()
		ended := g.ended
		g.mu.Unlock()
		if ended && !g.has("plays-on") {
			return nil
		}
		select {
		case <-time.After(g.Pace):
		case <-g.closed:
		}
	}
}

func (g *game) operate(method string, args ...any) (wire.Raw, error) {
	return g.request(object{"op": "host", "method": method, "args": args})
}

func (g *game) request(message object) (wire.Raw, error) {
	g.mu.Lock()
	g.asked++
	message["id"], g.awaited = g.asked, g.asked
	g.send(message)
	g.mu.Unlock()
	reply, err := g.await()
	if err == nil && reply["ok"].Kind() != 't' {
		err = wire.Errorf(reply.Text("code"), "the host refused: %s", reply.Text("message"))
	}
	return reply.Data(), err
}

func (g *game) await() (wire.Message, error) {
	select {
	case reply := <-g.replies:
		return reply, nil
	case <-g.closed:
		return nil, io.ErrClosedPipe
	case <-time.After(cmp.Or(g.Patience, 30*time.Second)):
		return nil, errors.New("the host did not answer")
	}
}

func (g *game) listen(stream io.Reader) {
	for next := g.lines(stream); ; {
		var message wire.Message
		line, err := next()
		if err == nil {
			message, err = wire.Parse(line)
		}
		if err == nil {
			err = g.handle(message)
		}
		if broken, ok := errors.AsType[*wire.Error](err); ok && !g.has("closes-silently") {
			g.send(wire.Fatal(broken))
		}
		if errors.Is(err, io.EOF) {
			g.quit(nil)
			return
		} else if err != nil {
			g.quit(err)
			return
		}
	}
}

func (g *game) handle(message wire.Message) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch op := message.Text("op"); {
	case op == "call":
		g.serve(message)
	case op == "push":
		if g.ended = g.ended || message.Text("kind") == "ended"; g.has("answers-pushes") && g.awaited > 2 {
			g.send(wire.Result(1, nil, nil))
		}
	case op == "ready" && g.has("asks-before-ready"):
	case op == "ready":
		g.replies <- message
	case op == "result" && g.awaited != 0 && message.ID() == g.awaited:
		g.awaited = 0
		g.replies <- message
	case op == "error":
		if g.has("argues-with-errors") {
			g.send(g.hello())
		}
		return fmt.Errorf("the host closed with %s: %s", message.Text("code"), message.Text("message"))
	case g.has("answers-unknown-ops"):
		g.send(wire.Result(message.ID(), nil, nil))
	default:
		return wire.Errorf(wire.BadFrame, "an unexpected %.20q", op)
	}
	return nil
}

func (g *game) serve(call wire.Message) {
	args, _ := wire.List(call["args"])
	method := call.Text("method")
	data, err := g.answer(call.Text("session"), method, args)
	if g.awaited == 0 && g.has("busy-between-requests") {
		err = errors.New("ask again during a request")
	}
	if !g.muted {
		g.send(wire.Result(call.ID(), data, err))
	}
	if method == "outcome" && g.has("answers-twice") {
		g.send(wire.Result(call.ID(), data, err))
	}
}
