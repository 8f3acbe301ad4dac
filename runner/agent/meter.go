package agent

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/host"
)

// An agent is reminded of its budget once this few calls are left.
const fewCalls = 5

// meter is the toolbox as the agent gets it: counted, and closed when the budget is gone.
type meter struct {
	host.Toolbox
	budget     int
	transcript *transcript
	playing    context.Context
	stop       context.CancelCauseFunc

	calls atomic.Int64
	// reached means that the agent has spoken to the server.
	reached atomic.Bool
}

// open starts the count, leaving out brewrun's own look at the game.
func (m *meter) open() { m.calls.Store(0) }

func (m *meter) spent() int { return int(m.calls.Load()) }

func (m *meter) admit(string) *engines.Error {
	if m.playing.Err() == nil && int(m.calls.Add(1)) > m.budget {
		m.stop(engines.Errorf(engines.CodeAgentBudget, "the agent went past its budget of %s", reporters.Count(m.budget, "call")).
			WithHint("Narrow the goal, or raise the budget."))
	}
	if m.playing.Err() != nil {
		return runner.Interruption(m.playing)
	}
	return nil
}

// Call notes refusals here, since what an agent says of its own calls cannot be relied on.
func (m *meter) Call(ctx context.Context, request host.Request) host.Reply {
	reply := m.Toolbox.Call(ctx, request)
	if reply.Error != nil && reply.Error.Code == string(engines.CodeNotAllowed) {
		m.transcript.note(reporters.SaidRefused, request.Tool+": "+reply.Error.Message)
	}
	if left := m.budget - m.spent(); left >= 0 && left <= fewCalls {
		reply.Text += fmt.Sprintf("\nBudget: %s left. File any finding now, and end your turn.", reporters.Count(left, "call"))
	}
	return reply
}
