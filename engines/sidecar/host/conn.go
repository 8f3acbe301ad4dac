package host

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sidecar/manifest"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

type request struct {
	wire.Message
	arrived time.Time
}

// read never waits for the other goroutine, so the engine can always write.
func (h *Host) read() {
	lines := wire.NewReader(h.conn)
	for greeted := false; h.Err() == nil; greeted = true {
		message, err := lines.Message()
		if err == nil {
			err = h.route(message, greeted)
		}
		if rule, broken := errors.AsType[*wire.Error](err); broken {
			h.violated(rule)
		} else if err != nil {
			h.end(engines.Errorf(engines.CodeDisconnected, "the game closed the connection"), nil)
		}
	}
}

func (h *Host) route(message wire.Message, greeted bool) error {
	switch op := message.Text("op"); op {
	case "result":
		if id := message.ID(); id == 0 || !h.awaited.CompareAndSwap(int64(id), 0) {
			return wire.Errorf(wire.BadFrame, "a result has the id %.20s, which no call is waiting on", string(message["id"]))
		}
		if ok := message["ok"].Kind(); ok != 't' && ok != 'f' {
			return wire.Errorf(wire.BadFrame, "a result has no boolean ok")
		}
		h.results <- message
	case "host", "advance":
		switch {
		case !greeted:
			return wire.Errorf(wire.OutOfTurn, "a request came before hello")
		case message.ID() == 0:
			return wire.Errorf(wire.BadFrame, "a request's id is not a positive integer")
		case h.answering.Swap(true):
			return wire.Errorf(wire.OutOfTurn, "a request came while another was unanswered")
		}
		h.requests <- request{message, time.Now()}
	case "hello":
		if greeted {
			return wire.Errorf(wire.OutOfTurn, "hello came twice")
		}
		h.hello <- message
	case "error":
		h.end(engines.Errorf(engines.CodeViolation, "the game ended the connection: %w", failureIn(message, "it reports")), nil)
	default:
		return wire.Errorf(wire.BadFrame, "the op %.40q is not one that an engine sends", op)
	}
	return nil
}

var codePattern = regexp.MustCompile(`^[a-z][a-z0-9_]{0,47}$`)

func failureIn(message wire.Message, subject string) *wire.Error {
	failure := wire.Errorf(message.Text("code"), "%s", subject)
	if !codePattern.MatchString(failure.Code) {
		failure.Code = wire.EngineError
	}
	if text := message.Text("message"); text != "" {
		// Cutting it short here could leave part of a token, which nothing would mask.
		failure.Message += ": " + text
	}
	return failure
}

func (h *Host) greet() {
	select {
	case hello := <-h.hello:
		var refusal *wire.Error
		if h.Manifest, h.hooks, refusal = ReadHello(hello); refusal != nil {
			h.violated(refusal)
			return
		}
		h.tell(wire.Object{"op": "ready", "surfaceHash": h.Manifest.Hash})
	case <-time.After(h.options.HelloTimeout):
		h.violated(wire.Errorf(wire.OutOfTurn, "no hello came within %s of connecting", h.options.HelloTimeout))
	case <-h.dead:
	}
}

// ReadHello checks a hello, and returns the manifest and the hooks that it declares.
func ReadHello(hello wire.Message) (*manifest.Manifest, []string, *wire.Error) {
	if version, _ := wire.Integer(hello["protocol"]); version != wire.Protocol {
		return nil, nil, wire.Errorf(wire.OutOfTurn, "hello names protocol %.20q, and brewrun speaks %d", string(hello["protocol"]), wire.Protocol)
	}
	listed, isList := wire.List(hello["hooks"])
	if hello["hooks"] != nil && !isList {
		return nil, nil, wire.Errorf(wire.OutOfTurn, "hooks is not an array")
	}
	var hooks []string
	for _, entry := range listed {
		hook := wire.Text(entry)
		if !slices.Contains(wire.Hooks, hook) || slices.Contains(hooks, hook) {
			return nil, nil, wire.Errorf(wire.OutOfTurn, "the hook %.40s is unknown or repeated", string(entry))
		}
		hooks = append(hooks, hook)
	}
	declared, err := manifest.Parse(hello["manifest"])
	if err != nil {
		return nil, nil, wire.Errorf(wire.InvalidManifest, "%v", err)
	}
	if slices.Contains(hooks, "matchData") != (declared.MatchData != nil) {
		return nil, nil, wire.Errorf(wire.InvalidManifest, "the matchData hook and the manifest's matchData must come together")
	}
	return declared, hooks, nil
}

// Hooked reports whether the engine declared a hook. Any goroutine may ask, once a job has run.
func (h *Host) Hooked(hook string) bool { return slices.Contains(h.hooks, hook) }

// write starts the deadline, which the caller stops.
func (h *Host) write(line []byte, doing string) {
	h.doing.Store(&doing)
	h.deadline.Reset(h.options.CallTimeout)
	if h.Err() == nil {
		// After a failed write the reader finds the reason, which may be the engine's own error.
		_, _ = h.conn.Write(line)
	}
}

// tell sends what needs no answer.
func (h *Host) tell(message any) {
	line, err := wire.Encode(message)
	if err != nil {
		h.violated(wire.Errorf(wire.TooLarge, "what it asked for does not fit in a line"))
		return
	}
	h.write(line, "or read")
	h.deadline.Stop()
}

// Call makes one call, and checks nothing about its data. A failed one returns a *wire.Error with the engine's code.
func (h *Host) Call(session, method string, args ...any) (wire.Raw, error) {
	line, err := wire.Encode(wire.NewCall(h.calls+1, session, method, args...))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", method, err)
	}
	h.calls++
	h.awaited.Store(int64(h.calls))
	h.write(line, method)
	defer h.deadline.Stop()
	var result wire.Message
	select {
	case result = <-h.results:
	case <-h.dead:
		return nil, h.cause
	}
	if result["ok"].Kind() == 'f' {
		return nil, failureIn(result, "the game failed "+method)
	}
	return result.Data(), nil
}

// NewSession names a match.
func (h *Host) NewSession() string {
	h.sessions++
	return fmt.Sprint("s", h.sessions)
}

// NewBot names a bot.
func (h *Host) NewBot() string {
	h.bots++
	return fmt.Sprint("b", h.bots)
}
