package agent

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/coder/acp-go-sdk"

	"github.com/brewrun/brewrun/reporters"
)

// The values of `permissions`, besides the default.
const (
	allowTools = "tools"
	allowAll   = "all"
)

// Person answers a request for permission. It returns a rejection if ctx ends first.
type Person func(ctx context.Context, question string) acp.PermissionOptionKind

// AtTerminal asks one question at a time. It reads nothing until there is one.
func AtTerminal(in io.Reader, out io.Writer) Person {
	floor := make(chan struct{}, 1)
	answers := sync.OnceValue(func() <-chan string {
		lines := make(chan string)
		go func() {
			defer close(lines)
			for scanner := bufio.NewScanner(in); scanner.Scan(); {
				lines <- strings.ToLower(strings.TrimSpace(scanner.Text()))
			}
		}()
		return lines
	})
	unanswered := false
	return func(ctx context.Context, question string) acp.PermissionOptionKind {
		select {
		case floor <- struct{}{}:
			defer func() { <-floor }()
		case <-ctx.Done():
			return acp.PermissionOptionKindRejectOnce
		}
		// A late answer to a question that was withdrawn must not allow this one.
		for unanswered {
			select {
			case _, unanswered = <-answers():
			default:
				unanswered = false
			}
		}
		_, _ = fmt.Fprintf(out, "\n%s\nAllow it? [y]es, [a]lways, [N]o:\n", reporters.Printable(question))
		select {
		case answer := <-answers():
			switch answer {
			case "y", "yes":
				return acp.PermissionOptionKindAllowOnce
			case "a", "always":
				return acp.PermissionOptionKindAllowAlways
			}
		case <-ctx.Done():
			unanswered = true
		}
		return acp.PermissionOptionKindRejectOnce
	}
}

// The kinds of option that carry out each decision, the best first. None allows more than was decided.
var fallbacks = map[acp.PermissionOptionKind][]acp.PermissionOptionKind{
	acp.PermissionOptionKindAllowOnce:   {acp.PermissionOptionKindAllowOnce},
	acp.PermissionOptionKindAllowAlways: {acp.PermissionOptionKindAllowAlways, acp.PermissionOptionKindAllowOnce},
	acp.PermissionOptionKindRejectOnce:  {acp.PermissionOptionKindRejectOnce, acp.PermissionOptionKindRejectAlways},
}

// RequestPermission implements acp.Client.
func (c *client) RequestPermission(_ context.Context, request acp.RequestPermissionRequest) (acp.RequestPermissionResponse, error) {
	if len(request.Options) == 0 {
		return acp.RequestPermissionResponse{}, acp.NewInvalidParams("a request for permission needs options")
	}
	asked := request.ToolCall
	call := c.merge(asked.ToolCallId, given(asked.Title), given(asked.Kind), given(asked.RawInput))
	decision, by := c.decide(call)
	answer := acp.RequestPermissionResponse{Outcome: acp.NewRequestPermissionOutcomeCancelled()}
	option, found := pick(request.Options, fallbacks[decision])
	if c.playing.Err() != nil {
		return answer, nil
	} else if found {
		answer.Outcome = acp.NewRequestPermissionOutcomeSelected(option)
	}
	allowed := found && decision != acp.PermissionOptionKindRejectOnce
	c.change(asked.ToolCallId, func(known *toolCall) {
		known.permitted, known.told = allowed, !allowed
		c.trusted[call.kind] = c.trusted[call.kind] || decision == acp.PermissionOptionKindAllowAlways
	})
	if c.stoppedAtRefusal.Store(!allowed); !allowed {
		c.transcript.note(reporters.SaidRefused, call.String()+", by "+by)
	} else if !call.ours() {
		c.transcript.note(reporters.SaidAllowed, call.String()+", by "+by)
	}
	return answer, nil
}

func (c *client) decide(call toolCall) (decision acp.PermissionOptionKind, by string) {
	switch {
	case call.ours() || c.policy == allowAll:
		return acp.PermissionOptionKindAllowOnce, "the policy"
	case c.person != nil:
		return c.person(c.playing, redact(c.transcript.mask, fmt.Sprintf("The agent %q wants to use %s", c.transcript.who, call))), "the person at the terminal"
	}
	return acp.PermissionOptionKindRejectOnce, "the policy"
}

// pick goes by kind, since each agent has its own IDs.
func pick(options []acp.PermissionOption, kinds []acp.PermissionOptionKind) (acp.PermissionOptionId, bool) {
	for _, kind := range kinds {
		for _, option := range options {
			if option.Kind == kind {
				return option.OptionId, true
			}
		}
	}
	return "", false
}
