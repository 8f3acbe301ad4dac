package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/runner/host"
)

// A handle is a secret, so it never goes in arguments.
const leaseVariable = "BREWRUN_LEASE"

func (a *app) stepCommand() *cobra.Command {
	var identity host.Identity
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "step NAME [KEY=VALUE…]",
		Short: "Run one step or tool on the shared host that `brewrun serve` runs",
		Long: "Run one step or tool on the shared host. Lists and objects are written as JSON.\n\n" +
			"Exit codes: 0 passed; 1 the step failed; 2 bad usage, or not allowed; 3 no host or game, or not your turn.",
		Example: "  brewrun step observe\n  export " + leaseVariable + "=$(brewrun step lease action=acquire)\n" +
			"  brewrun step choose label=Open\n  brewrun step lease action=release",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, words []string) error {
			identity.Name = cmp.Or(identity.Name, identity.Seat, "shell")
			client, err := findHost(nil, identity)
			if err != nil {
				return err
			}
			a.mask.Add(client.Token)
			schema, err := a.schemaOf(cmd.Context(), client, words[0])
			if err != nil {
				return err
			}
			request, err := shellRequest(words[0], schema, words[1:])
			if err != nil {
				return err
			}
			return a.printReply(callToEnd(cmd.Context(), client, request), asJSON)
		},
	}
	registerIdentity(cmd, &identity)
	cmd.Flags().StringVar(&identity.Role, "role", "", "act under the lease block `NAME`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the answer as JSON")
	return cmd
}

// schemaOf asks the host only about its own tools, since its whole menu costs more than most steps.
func (a *app) schemaOf(ctx context.Context, toolbox host.Toolbox, tool string) (map[string]any, error) {
	if def := a.steps.Find(tool); def != nil {
		return def.Schema(), nil
	}
	menu, err := toolbox.Menu(ctx)
	if at := slices.IndexFunc(menu.Tools, func(listed host.Tool) bool { return listed.Name == tool }); at >= 0 {
		return menu.Tools[at].Schema, nil
	}
	return nil, err
}

// shellRequest reads each value as JSON, unless the tool takes text there or it is not JSON.
func shellRequest(tool string, schema map[string]any, assignments []string) (host.Request, error) {
	request := host.Request{Tool: tool, Args: map[string]any{"lease": os.Getenv(leaseVariable)}}
	properties, _ := schema["properties"].(map[string]any)
	for i, assignment := range assignments {
		name, text, ok := strings.Cut(assignment, "=")
		if _, twice := request.Args[name]; name == "lease" {
			return request, fmt.Errorf("put the handle in %s, since other users can see arguments", leaseVariable)
		} else if !ok || twice {
			return request, fmt.Errorf("argument %d is not KEY=VALUE, or repeats a key", i+1)
		}
		request.Args[name] = text
		if property, typed := properties[name].(map[string]any); typed && property["type"] != "string" && json.Valid([]byte(text)) {
			request.Args[name] = json.RawMessage(text)
		}
	}
	return request, nil
}

// callToEnd follows a call through its jobs, pages and waits, since a shell has no time limit.
func callToEnd(ctx context.Context, toolbox host.Toolbox, request host.Request) host.Reply {
	job := func(id string) host.Reply {
		return toolbox.Call(ctx, host.Request{Tool: "job", Args: map[string]any{"id": id}})
	}
	reply := toolbox.Call(ctx, request)
	for {
		switch {
		case reply.Job != "":
			reply = job(reply.Job)
		case reply.Waiting && request.Args["wait"] == nil:
			request.Args["lease"] = reply.Lease
			reply = toolbox.Call(ctx, request)
		case reply.More != "":
			rest := job(reply.More)
			reply.Text = reply.Text[:strings.LastIndex(reply.Text, host.MoreNotice)] + rest.Text
			reply.More, reply.Error = rest.More, cmp.Or(reply.Error, rest.Error)
		case reply.Waiting:
			toolbox.Call(ctx, host.Request{Tool: "lease", Args: map[string]any{"action": "release", "lease": reply.Lease}})
			reason, _, _ := strings.Cut(reply.Text, "\n")
			return host.Failed(engines.Errorf(engines.CodeLease, "gave up waiting. %s", reason))
		default:
			return reply
		}
	}
}

func (a *app) printReply(reply host.Reply, asJSON bool) error {
	code := exitPassed
	if reply.Error != nil {
		code = exitCodeOf(engines.Code(reply.Error.Code))
	}
	switch reply.Images = nil; {
	case asJSON:
		return cmp.Or(a.printJSON(reply), error(code))
	case reply.Error != nil:
		a.say(a.stderr, reply.Text+"\n")
	case reply.Lease != "":
		granted, _, _ := strings.Cut(reply.Text, "\n")
		a.say(a.stderr, granted+" Keep the handle in "+leaseVariable+".\n")
		a.say(a.stdout, reply.Lease+"\n")
	default:
		a.say(a.stdout, reply.Text+"\n")
	}
	return code
}
