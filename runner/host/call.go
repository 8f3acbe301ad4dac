package host

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/steps"
)

// Toolbox is what a transport serves: an agent of this process, or of a host elsewhere.
type Toolbox interface {
	Menu(ctx context.Context) (Menu, error)
	Call(ctx context.Context, request Request) Reply
}

// Request is one call of a tool.
type Request struct {
	Tool string
	// Args are plain values; see engines.DecodeJSON.
	Args map[string]any
	// Queued is called once the call has its place among the agent's calls on that game.
	Queued   func()
	Progress func(text string)
}

// DecodeArgs reads a request's arguments.
func DecodeArgs(data []byte) (map[string]any, error) {
	if len(data) == 0 {
		return nil, nil
	}
	value, err := engines.DecodeJSON(data)
	args, isObject := value.(map[string]any)
	if err != nil {
		return nil, engines.Errorf(engines.CodeBadArguments, "the arguments must be a JSON object: %w", err)
	} else if !isObject && value != nil {
		return nil, engines.Errorf(engines.CodeBadArguments, "the arguments must be a JSON object")
	}
	return args, nil
}

// Reply is a tool's answer. Its Text is complete by itself.
type Reply struct {
	Text   string  `json:"text"`
	Images []Image `json:"images,omitempty"`
	// Result is a step's own.
	Result any              `json:"result,omitempty"`
	Error  *reporters.Error `json:"error,omitempty"`
	// Job is set while the work goes on, and More when the text does. The job tool takes either.
	Job  string `json:"job,omitempty"`
	More string `json:"more,omitempty"`
	// Lease is a handle. With Waiting, its turn has not come yet.
	Lease   string `json:"lease,omitempty"`
	Waiting bool   `json:"waiting,omitempty"`
	// Reloaded means that the campaign was edited, so the menu may have changed.
	Reloaded bool `json:"reloaded,omitempty"`
}

// Image is a picture that fits a model's eyes.
type Image struct {
	MIME string `json:"mime"`
	Data []byte `json:"data"`
}

// Failed is the reply that reports an error.
func Failed(failure *engines.Error) Reply {
	reported := runner.ReportedError(failure, nil)
	return Reply{Text: explain(reported), Error: reported}
}

func explain(failure *reporters.Error) string {
	return strings.ReplaceAll(strings.TrimSpace(failure.Explain()), "\n\n", "\n")
}

func said(format string, args ...any) Reply { return Reply{Text: fmt.Sprintf(format, args...)} }

// call is a request on its way through the host.
type call struct {
	*Agent
	edition edition
	// role is nil for an owner.
	role  *hcl.Lease
	given map[string]any
	// declared and table are set for a tool that is about one game.
	declared *hcl.Game
	table    *table
	progress func(text string)
	// notes follow the reply's text.
	notes []string
}

func (c *call) note(format string, args ...any) {
	c.notes = append(c.notes, fmt.Sprintf(format, args...))
}

// work is a checked call, ready to run.
type work struct {
	run func(ctx context.Context) Reply
	// ordered waits for the agent's earlier calls on the game.
	ordered bool
	// urgent cancels them first.
	urgent bool
}

// Call runs a tool. It answers within the host's patience, with a job if the work takes longer.
func (a *Agent) Call(ctx context.Context, request Request) Reply {
	job, failure := a.submit(request)
	if request.Queued != nil {
		request.Queued()
	}
	if failure != nil {
		return a.host.masked(Failed(failure))
	}
	return a.host.await(ctx, job, request.Progress)
}

func (a *Agent) submit(request Request) (*job, *engines.Error) {
	c := &call{Agent: a, edition: a.host.source.current(), given: map[string]any{}}
	maps.Copy(c.given, request.Args)
	name, failure := c.unwrap(request.Tool)
	if failure != nil {
		return nil, failure
	}
	if name == jobTool.name {
		return c.findJob()
	}
	if a.admit != nil {
		if failure := a.admit(name); failure != nil {
			return nil, failure
		}
	}
	if handle := c.take("lease"); handle != "" {
		if c.Agent, failure = a.host.holderOf(handle); failure != nil {
			return nil, failure
		}
	}
	c.role = c.Agent.role(c.edition)
	prepared, failure := c.prepare(name)
	if failure != nil {
		if len(c.edition.problems) > 0 {
			failure.Detail = staleNote(c.edition)
		}
		return nil, failure
	}
	return a.host.start(c, name, prepared)
}

// take removes an argument that is the host's rather than the tool's.
func (c *call) take(name string) string {
	value := c.given[name]
	if delete(c.given, name); value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

func (c *call) prepare(name string) (work, *engines.Error) {
	var names []string
	for _, own := range ownTools() {
		if names = append(names, own.name); own.name != name {
			continue
		}
		if !own.offered(c) {
			return work{}, c.forbidden(name)
		}
		return own.prepare(c)
	}
	for _, def := range c.host.steps() {
		if names = append(names, def.Name); def.Name == name {
			return c.prepareStep(def)
		}
	}
	return work{}, engines.Errorf(engines.CodeBadArguments, "there is no tool %q", name).WithHint("%s", steps.Suggest(name, names))
}

func (c *call) forbidden(what string) *engines.Error {
	if c.role == nil {
		return engines.Errorf(engines.CodeNotAllowed, "%s is not offered here", what)
	}
	return engines.Errorf(engines.CodeNotAllowed, "the role %q does not allow %s", c.role.Name, what).WithHint("%s", c.role.Allow.Describe())
}

// aim settles which game the call is about.
func (c *call) aim() (failure *engines.Error) {
	if c.declared, failure = c.pickGame(c.edition, c.take("game")); failure == nil {
		c.table, failure = c.host.tableOf(c.declared)
	}
	return failure
}

func (h *Host) masked(reply Reply) Reply {
	reply.Text = strings.TrimSpace(h.options.Mask.Text(reply.Text))
	return reply
}
