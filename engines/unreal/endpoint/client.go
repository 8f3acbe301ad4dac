// Package endpoint is an MCP client for the Unreal editor plugin's native endpoint, in both of its dialects.
package endpoint

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/brewrun/brewrun/engines"
)

const (
	// MaxReply limits one answer, a screenshot included.
	MaxReply    = 64 << 20
	gatewayTool = "unreal"
	// Naming a version skips the discovery probe of later ones, which the plugin refuses.
	protocolVersion           = "2025-11-25"
	firstBackoff, lastBackoff = 100 * time.Millisecond, 4 * time.Second
	mostRepeats               = 2
)

// ErrNoListener is wrapped by the error of a request that found nobody at the address.
var ErrNoListener = errors.New("nothing answers")

// Args are an action's parameters.
type Args = map[string]any

// Client is one connection to an editor.
type Client struct {
	URL string
	// Token is asked at each connection, since an editor writes its token as it starts.
	Token     func() (string, error)
	Pacer     *Pacer
	PerMinute int

	// Gateway is the dialect, and Server the plugin's name and version. Connect sets them.
	Gateway bool
	Server  string

	mu       sync.Mutex
	session  *mcp.ClientSession
	renewals atomic.Int32
}

// Connect opens a session, and learns the dialect from the tools on offer: versions do not tell.
func (c *Client) Connect(ctx context.Context) error {
	return c.send(ctx, "connecting", true, func(ctx context.Context, session *mcp.ClientSession) error {
		listed, err := session.ListTools(ctx, nil)
		if err != nil {
			return err
		}
		has := func(name string) bool {
			return slices.ContainsFunc(listed.Tools, func(tool *mcp.Tool) bool { return tool.Name == name })
		}
		if c.Gateway = has(gatewayTool); !c.Gateway && !has("control_editor") {
			return engines.Errorf(engines.CodeUnreachable, "the MCP server at %s is not the Unreal plugin: it has no unreal or control_editor tool", c.URL)
		}
		if info := session.InitializeResult().ServerInfo; info != nil {
			c.Server = info.Name + " " + info.Version
		}
		return nil
	})
}

// Close ends the session: the plugin has room for only a few.
func (c *Client) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.session != nil {
		_ = c.session.Close() // an editor that has gone has no session to end
		c.session = nil
	}
}

// Renewed reports whether a stale session was replaced since it was last asked.
func (c *Client) Renewed() bool { return c.renewals.Swap(0) > 0 }

// Read runs an action that is safe to repeat, named as TOOL.ACTION.
func (c *Client) Read(ctx context.Context, action string, args Args) (Reply, error) {
	return c.call(ctx, action, true, c.execute(action, args, nil))
}

// Probe runs an action that only reads, without waiting for the pacer, and reports whether it went unanswered.
func (c *Client) Probe(ctx context.Context, action string) error {
	return c.send(ctx, action, true, func(ctx context.Context, session *mcp.ClientSession) error {
		if c.Gateway {
			c.Pacer.spend(time.Now())
		}
		_, err := session.CallTool(ctx, c.execute(action, nil, nil))
		return err
	})
}

// Act runs an action, and never sends it again once it may have run.
func (c *Client) Act(ctx context.Context, action string, args Args) (Reply, error) {
	return c.ActWithConsent(ctx, action, args, nil)
}

// ActWithConsent is Act with the grant from the action's contract.
func (c *Client) ActWithConsent(ctx context.Context, action string, args Args, grant map[string]any) (Reply, error) {
	return c.call(ctx, action, false, c.execute(action, args, grant))
}

// Contract is what a Gateway says about one action.
type Contract struct {
	InputSchema  struct{ Properties map[string]any }
	ConsentGrant map[string]any
	Runnable     *bool
}

// Describe returns nil for an action that this Gateway lacks, or has switched off.
func (c *Client) Describe(ctx context.Context, action string) (*Contract, error) {
	tool, verb, _ := strings.Cut(action, ".")
	reply, err := c.call(ctx, action, true, &mcp.CallToolParams{Name: gatewayTool, Arguments: Args{"operation": "describe", "tool": tool, "action": verb}})
	contract, err := Decode[*Contract](reply, err)
	if engines.HasCode(err, engines.CodeUnsupported) || contract != nil && contract.Runnable != nil && !*contract.Runnable {
		return nil, nil
	}
	return contract, err
}

func (c *Client) execute(action string, args Args, grant map[string]any) *mcp.CallToolParams {
	tool, verb, _ := strings.Cut(action, ".")
	params := Args{}
	maps.Copy(params, args)
	if !c.Gateway {
		params["action"] = verb
		return &mcp.CallToolParams{Name: tool, Arguments: params}
	}
	envelope := Args{"operation": "execute", "tool": tool, "action": verb, "params": params}
	if grant != nil {
		envelope["consent"] = grant
	}
	return &mcp.CallToolParams{Name: gatewayTool, Arguments: envelope}
}

func (c *Client) call(ctx context.Context, action string, repeatable bool, params *mcp.CallToolParams) (Reply, error) {
	var result *mcp.CallToolResult
	err := c.send(ctx, action, repeatable, func(ctx context.Context, session *mcp.ClientSession) (err error) {
		if c.Gateway {
			err = c.Pacer.Wait(ctx, c.PerMinute)
		}
		if err == nil {
			result, err = session.CallTool(ctx, params)
		}
		return err
	})
	if err != nil {
		return Reply{}, err
	}
	return parse(action, result)
}

// open returns the session, and makes one if there is none.
func (c *Client) open(ctx context.Context) (*mcp.ClientSession, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.session != nil {
		return c.session, nil
	}
	token, err := c.Token()
	if err != nil {
		return nil, err
	}
	wire := &mcp.StreamableClientTransport{Endpoint: c.URL, HTTPClient: httpClient(token), MaxRetries: -1, DisableStandaloneSSE: true, MaxEventSize: 2 * MaxReply}
	c.session, err = mcp.NewClient(&mcp.Implementation{Name: "brewrun", Version: "1"}, nil).Connect(ctx, wire, &mcp.ClientSessionOptions{ProtocolVersion: protocolVersion})
	return c.session, err
}

// send makes a request again only if the plugin turned it away unread, or if it is repeatable.
func (c *Client) send(ctx context.Context, what string, repeatable bool, request func(context.Context, *mcp.ClientSession) error) error {
	backoff, repeats := firstBackoff, 0
	for {
		watched, recorded := withStatus(ctx)
		session, err := c.open(watched)
		if err == nil {
			recorded.Store(statusUnsent)
			err = request(watched, session)
		}
		if _, explained := errors.AsType[*engines.Error](err); err == nil || explained {
			return err
		}
		switch status := int(recorded.Load()); {
		case ctx.Err() != nil:
			return ctx.Err()
		case status == statusNoListener:
			return engines.Errorf(engines.CodeDisconnected, "%s: %w at %s", what, ErrNoListener, c.URL).WithHint("The editor has closed or crashed.")
		case status == statusTooLarge:
			c.Close()
			return engines.Errorf(engines.CodeLimit, "the reply to %s is over %d MiB", what, MaxReply>>20)
		case status == http.StatusUnauthorized:
			return engines.Errorf(engines.CodeUnauthorized, "the editor at %s refused the capability token", c.URL).
				WithHint("Set project to the folder that this editor has open, or set token. A token in the plugin's settings wins over Saved/MCP/capability-token.")
		case status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable:
			if deadline, bounded := ctx.Deadline(); bounded && time.Until(deadline) < 2*backoff || engines.Sleep(ctx, backoff) != nil {
				return engines.Errorf(engines.CodeRateLimited, "%s: the editor kept turning the request away (HTTP %d)", what, status).
					WithHint("Close its other MCP clients, or lower calls_per_minute to the plugin's limit.")
			}
			backoff = min(2*backoff, lastBackoff)
		case repeats >= mostRepeats || session == nil:
			return c.unusable(what, session != nil, err)
		case status == http.StatusNotFound || status == http.StatusBadRequest && strings.Contains(err.Error(), "Invalid or expired session ID"):
			repeats++
			c.renewals.Add(1)
			c.Close()
		case status >= http.StatusMultipleChoices && status < http.StatusInternalServerError:
			return c.unusable(what, true, err)
		default:
			c.Close() // the MCP client gives up on a session after some faults
			if repeats++; !repeatable && status != statusUnsent {
				return engines.Errorf(engines.CodeOutcomeUnknown, "%s may or may not have happened: its reply never came (%w)", what, err).
					WithHint("It was not sent again. Look in the editor's log for the cause.")
			}
		}
	}
}

func (c *Client) unusable(what string, greeted bool, cause error) error {
	if greeted {
		return engines.Errorf(engines.CodeProtocol, "%s got no usable reply: %w", what, cause)
	}
	return engines.Errorf(engines.CodeUnreachable, "what answers at %s is not the Unreal plugin's MCP endpoint: %w", c.URL, cause).
		WithHint("Another program may have its port. Change the plugin's Native MCP Port.")
}
