package agent

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/coder/acp-go-sdk"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner/host"
)

// client takes what the agent sends.
type client struct {
	unoffered
	transcript *transcript
	policy     string
	person     Person
	// offered is the tools that the role allows.
	offered []host.Tool
	playing context.Context
	stop    context.CancelCauseFunc
	// stoppedAtRefusal means that the agent has done nothing since it was last refused.
	stoppedAtRefusal atomic.Bool

	mu    sync.Mutex
	calls map[acp.ToolCallId]toolCall
	// trusted holds the kinds of tool that a person has allowed for good.
	trusted map[acp.ToolKind]bool
}

func newClient(transcript *transcript, policy string, person Person) *client {
	if policy == allowTools {
		person = nil
	}
	return &client{transcript: transcript, policy: policy, person: person, calls: map[acp.ToolCallId]toolCall{}, trusted: map[acp.ToolKind]bool{}}
}

// toolCall is what the updates about one call add up to.
type toolCall struct {
	// name is its first title, and title its latest.
	name, title, input string
	kind               acp.ToolKind
	permitted, told    bool
}

// The ways in which agents name a tool of the server "brewrun".
var ourTool = regexp.MustCompile(`^(?:(?:mcp__brewrun__|brewrun_|(?:Tool: )?brewrun/|mcp\.brewrun\.)(\w+)|(\w+) \(brewrun MCP Server\))$`)

// ours goes by the kind too, since a shell command's title is whatever the model wrote.
func (t toolCall) ours() bool {
	return ourTool.MatchString(t.name) && cmp.Or(t.kind, acp.ToolKindOther) == acp.ToolKindOther
}

func (t toolCall) String() string {
	if t.ours() {
		return strings.TrimSpace(t.name + " " + t.input)
	}
	return strings.TrimSpace(fmt.Sprintf("%s (%s) %s", t.title, cmp.Or(t.kind, acp.ToolKindOther), t.input))
}

const (
	mostInput = 4096
	// mostToolCalls counts the agent's own tools too, which no budget does.
	mostToolCalls = 10_000
	longestCallID = 1024
)

// change applies an edit to what is known of a call.
func (c *client) change(id acp.ToolCallId, edit func(call *toolCall)) toolCall {
	c.mu.Lock()
	defer c.mu.Unlock()
	call := c.calls[id]
	edit(&call)
	if len(c.calls) < mostToolCalls && len(id) <= longestCallID {
		c.calls[id] = call
	} else {
		c.stop(engines.Errorf(engines.CodeAgent, "the agent told of %d tool calls, or of one whose id is over %d bytes", mostToolCalls, longestCallID))
	}
	return call
}

func (c *client) merge(id acp.ToolCallId, title string, kind acp.ToolKind, input []byte) toolCall {
	title, kind = reporters.Clip(redact(c.transcript.mask, title), mostInput), acp.ToolKind(reporters.Clip(string(kind), mostInput))
	return c.change(id, func(call *toolCall) {
		call.name, call.title, call.kind = cmp.Or(call.name, title), cmp.Or(title, call.title), cmp.Or(kind, call.kind)
		if len(input) > len("null") {
			call.input = reporters.Clip(redact(c.transcript.mask, string(input)), mostInput)
		}
	})
}

func given[T any](patch acp.Patch[T]) T {
	value, _ := patch.Value()
	return value
}

// SessionUpdate implements acp.Client. Updates of other kinds say nothing about the game.
func (c *client) SessionUpdate(_ context.Context, notification acp.SessionNotification) error {
	switch update := notification.Update; {
	case update.AgentMessageChunk != nil && update.AgentMessageChunk.Content.Text != nil:
		c.stoppedAtRefusal.Store(false)
		c.transcript.chunk(reporters.SaidMessage, update.AgentMessageChunk.Content.Text.Text)
	case update.AgentThoughtChunk != nil && update.AgentThoughtChunk.Content.Text != nil:
		c.transcript.chunk(reporters.SaidThought, update.AgentThoughtChunk.Content.Text.Text)
	case update.ToolCall != nil:
		call := update.ToolCall
		c.merge(call.ToolCallId, call.Title, call.Kind, call.RawInput)
		c.progress(call.ToolCallId, call.Status)
	case update.ToolCallUpdate != nil:
		call := update.ToolCallUpdate
		c.merge(call.ToolCallId, given(call.Title), given(call.Kind), given(call.RawInput))
		c.progress(call.ToolCallId, given(call.Status))
	case update.Plan != nil:
		var lines []string
		for _, entry := range update.Plan.Entries {
			lines = append(lines, fmt.Sprintf("[%s] %s", entry.Status, entry.Content))
		}
		c.transcript.note(reporters.SaidPlan, strings.Join(lines, "\n"))
	}
	return nil
}

// The kinds of tool that reach beyond the conversation.
var intrusive = []acp.ToolKind{acp.ToolKindExecute, acp.ToolKindEdit, acp.ToolKindDelete, acp.ToolKindMove, acp.ToolKindFetch}

// progress gives a call one line, when it has ended.
func (c *client) progress(id acp.ToolCallId, status acp.ToolCallStatus) {
	if status != acp.ToolCallStatusCompleted && status != acp.ToolCallStatusFailed {
		return
	}
	var told, trusted bool
	call := c.change(id, func(call *toolCall) { told, call.told, trusted = call.told, true, c.trusted[call.kind] })
	switch tool := ourTool.ReplaceAllString(call.name, "$1$2"); {
	case told:
	case call.ours() && !slices.ContainsFunc(c.offered, func(offered host.Tool) bool { return offered.Name == tool }):
		// Such a call is usually turned down within the agent, so the server never hears of it.
		c.transcript.note(reporters.SaidRefused, tool+": it is not among the role's tools")
	case status == acp.ToolCallStatusFailed:
		c.transcript.note(reporters.SaidTool, call.String()+" [failed]")
	default:
		c.stoppedAtRefusal.Store(false)
		c.transcript.note(reporters.SaidTool, call.String())
	}
	// Asking is up to the agent, so all that can be done about one that does not is to stop it.
	if status == acp.ToolCallStatusCompleted && c.policy != allowAll && !call.permitted && !trusted && slices.Contains(intrusive, call.kind) {
		c.stop(engines.Errorf(engines.CodeAgent, "the agent used %s without permission", reporters.Clip(call.String(), 300)).
			WithHint(`Set the agent up to ask first, or give the step permissions = "all".`))
	}
}
