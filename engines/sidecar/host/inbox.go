package host

import (
	"errors"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

// inbox is what the engine has sent. A call reads its own result, since passing
// each through another goroutine would double its cost; other waits read in the background.
type inbox struct {
	lines    *wire.Reader
	arrivals chan arrival
	// listening is true while a background read has yet to be received.
	listening bool

	hello wire.Message
	// awaited is the id of the call in flight, until its result is here.
	awaited int
	result  wire.Message
	// waiting is a request not yet taken, and answering is true until it is answered.
	waiting   *request
	answering bool
}

type request struct {
	wire.Message
	arrived time.Time
}

type arrival struct {
	wire.Message
	err error
}

func (h *Host) read() arrival {
	message, err := h.lines.Message()
	return arrival{message, err}
}

func (h *Host) listen() <-chan arrival {
	if !h.listening {
		h.listening = true
		h.running.Go(func() { h.arrivals <- h.read() })
	}
	return h.arrivals
}

// receiveNext waits for a line, or for the connection to be closed.
func (h *Host) receiveNext() {
	if h.listening {
		h.receive(<-h.arrivals)
	} else {
		h.receive(h.read())
	}
}

func (h *Host) receive(next arrival) {
	if h.listening = false; next.err == nil {
		next.err = h.route(next.Message)
	}
	if rule, broken := errors.AsType[*wire.Error](next.err); broken {
		h.violated(rule)
	} else if next.err != nil {
		h.end(engines.Errorf(engines.CodeDisconnected, "the game closed the connection"), nil)
	}
}

func (h *Host) route(message wire.Message) error {
	switch op := message.Text("op"); op {
	case "result":
		if h.awaited == 0 || message.ID() != h.awaited {
			return wire.Errorf(wire.BadFrame, "a result has the id %.20s, which no call is waiting on", string(message["id"]))
		}
		if ok := message["ok"].Kind(); ok != 't' && ok != 'f' {
			return wire.Errorf(wire.BadFrame, "a result has no boolean ok")
		}
		h.awaited, h.result = 0, message
	case "host", "advance":
		switch {
		case h.hello == nil:
			return wire.Errorf(wire.OutOfTurn, "a request came before hello")
		case message.ID() == 0:
			return wire.Errorf(wire.BadFrame, "a request's id is not a positive integer")
		case h.answering:
			return wire.Errorf(wire.OutOfTurn, "a request came while another was unanswered")
		}
		h.answering, h.waiting = true, &request{message, time.Now()}
	case "hello":
		if h.hello != nil {
			return wire.Errorf(wire.OutOfTurn, "hello came twice")
		}
		h.hello = message
	case "error":
		h.end(engines.Errorf(engines.CodeViolation, "the game ended the connection: %w", failureIn(message, "it reports")), nil)
	default:
		return wire.Errorf(wire.BadFrame, "the op %.40q is not one that an engine sends", op)
	}
	return nil
}

// takeWaiting serves a request that has come in, and reports whether one had.
func (h *Host) takeWaiting() bool {
	asked := h.waiting
	if h.waiting = nil; asked != nil {
		h.take(*asked)
	}
	return asked != nil
}
