package host

import (
	"fmt"
	"slices"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sidecar/manifest"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

var codePattern = engines.Pattern(`^[a-z][a-z0-9_]{0,47}$`)

func failureIn(message wire.Message, subject string) *wire.Error {
	failure := wire.Errorf(message.Text("code"), "%s", subject)
	if !codePattern().MatchString(failure.Code) {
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
	case first := <-h.listen():
		if h.receive(first); h.hello == nil {
			return
		}
		var refusal *wire.Error
		if h.Manifest, h.hooks, refusal = ReadHello(h.hello); refusal != nil {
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

// A longer write may block until the engine has finished one of its own.
const bufferedWrite = 4 << 10

// write starts a wait, which the caller ends.
func (h *Host) write(line []byte, owed string) {
	h.wait.Store(&wait{time.Now(), owed})
	if len(line) > bufferedWrite {
		h.listen()
	}
	if h.Err() == nil {
		// After a failed write a read finds the reason, which may be the engine's own error.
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
	h.write(line, "read what it was sent")
	h.wait.Store(nil)
}

// Call makes one call, and checks nothing about its data. A failed one returns a *wire.Error with the engine's code.
func (h *Host) Call(session, method string, args ...any) (wire.Raw, error) {
	line, err := wire.Encode(wire.NewCall(h.calls+1, session, method, args...))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", method, err)
	}
	h.calls++
	h.awaited = h.calls
	h.write(line, "answer "+method)
	for h.awaited != 0 && h.Err() == nil {
		h.receiveNext()
	}
	if h.wait.Store(nil); h.awaited != 0 {
		return nil, h.cause
	}
	result := h.result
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
