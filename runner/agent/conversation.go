package agent

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/coder/acp-go-sdk"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/steps"
)

const (
	protocolVersion = 1
	authRequired    = -32000
	startTimeout    = 2 * time.Minute
	settingTimeout  = 30 * time.Second
	// Some agents end their turn at a refusal. They are asked to go on this many times.
	mostNudges = 3
	nudge      = "That was refused, and will be again. Go on towards the goal with the brewrun tools alone."
)

// conversation is the client's side of one ACP session.
type conversation struct {
	*turn
	connection *acp.ClientSideConnection
	playing    context.Context
	session    acp.NewSessionResponse
}

// hold opens a session and prompts it. The prompt outlives playing, so that a cancelled agent can answer.
func (c *conversation) hold(ctx context.Context, server *server, prompt string) error {
	if err := c.open(server); err != nil {
		return err
	}
	for _, setting := range [][2]string{{"model", c.Model}, {"mode", c.Mode}, {"thought_level", c.Thinking}} {
		if err := c.set(setting[0], setting[1]); err != nil {
			return err
		}
	}
	id := c.session.SessionId
	defer context.AfterFunc(c.playing, func() { _ = c.connection.Cancel(ctx, acp.CancelNotification{SessionId: id}) })()
	for nudges := 0; c.playing.Err() == nil; nudges++ {
		c.transcript.note(reporters.SaidPrompt, prompt)
		reply, err := c.connection.Prompt(ctx, acp.PromptRequest{SessionId: id, Prompt: []acp.ContentBlock{acp.TextBlock(prompt)}})
		switch {
		case err != nil:
			return agentError("its turn", err)
		case reply.StopReason != acp.StopReasonEndTurn:
			return engines.Errorf(engines.CodeAgent, "the agent stopped short, giving the reason %q", reply.StopReason)
		case !c.client.stoppedAtRefusal.Swap(false):
			return nil
		case nudges == mostNudges:
			return engines.Errorf(engines.CodeAgent, "the agent kept stopping at tools that it may not use").WithHint("See its transcript, and the step's `permissions`.")
		}
		prompt = nudge
	}
	return nil
}

func (c *conversation) open(server *server) error {
	ctx, cancel := context.WithTimeout(c.playing, startTimeout)
	defer cancel()
	hello, err := c.connection.Initialize(ctx, acp.InitializeRequest{
		ProtocolVersion: protocolVersion, ClientInfo: &acp.Implementation{Name: serverName, Version: c.driver.Game.Stage.Version},
	})
	if err != nil {
		return agentError("its start", err)
	}
	if hello.ProtocolVersion != protocolVersion {
		return engines.Errorf(engines.CodeAgent, "the agent speaks version %d of ACP, and brewrun speaks version %d", hello.ProtocolVersion, protocolVersion)
	}
	if hello.AgentInfo != nil {
		c.agentName = strings.TrimSpace(hello.AgentInfo.Name + " " + hello.AgentInfo.Version)
	}
	entry, err := server.entry(hello.AgentCapabilities.McpCapabilities.Http)
	if err != nil {
		return err
	}
	c.session, err = c.connection.NewSession(ctx, acp.NewSessionRequest{Cwd: c.driver.Game.Setup.Game.Campaign.Dir, McpServers: []acp.McpServer{entry}})
	return agentError("its new session", err)
}

// set chooses among the values that the agent offers in a category.
func (c *conversation) set(category, value string) error {
	if value == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(c.playing, settingTimeout)
	defer cancel()
	var offered []string
	for _, option := range c.session.ConfigOptions {
		if option.Select == nil || option.Select.Category == nil || string(*option.Select.Category) != category {
			continue
		}
		if offered = append(offered, valuesOf(option.Select.Options)...); slices.Contains(offered, value) {
			reply, err := c.connection.SetSessionConfigOption(ctx, acp.SetSessionConfigOptionRequest{
				ValueId: &acp.SetSessionConfigOptionValueId{SessionId: c.session.SessionId, ConfigId: option.Select.Id, Value: acp.SessionConfigValueId(value)},
			})
			// Another model may have other thought levels.
			c.session.ConfigOptions = reply.ConfigOptions
			return agentError("choosing the "+category, err)
		}
	}
	if modes := c.session.Modes; modes != nil && category == "mode" {
		for _, mode := range modes.AvailableModes {
			if offered = append(offered, string(mode.Id)); string(mode.Id) == value {
				_, err := c.connection.SetSessionMode(ctx, acp.SetSessionModeRequest{SessionId: c.session.SessionId, ModeId: mode.Id})
				return agentError("choosing the mode", err)
			}
		}
	}
	slices.Sort(offered)
	return engines.Errorf(engines.CodeBadArguments, "the agent offers no %s %q", strings.ReplaceAll(category, "_", " "), value).
		WithHint("%s", steps.Suggest(value, slices.Compact(offered)))
}

func valuesOf(options acp.SessionConfigSelectOptions) (values []string) {
	var all []acp.SessionConfigSelectOption
	if options.Ungrouped != nil {
		all = *options.Ungrouped
	} else if options.Grouped != nil {
		for _, group := range *options.Grouped {
			all = append(all, group.Options...)
		}
	}
	for _, option := range all {
		values = append(values, string(option.Value))
	}
	return values
}

func agentError(during string, err error) error {
	if err == nil {
		return nil
	}
	answer, ok := errors.AsType[*acp.RequestError](err)
	if !ok {
		return engines.Errorf(engines.CodeAgent, "the agent failed during %s: %v", during, err)
	}
	failure := engines.Errorf(engines.CodeAgent, "the agent failed during %s: %s", during, cmp.Or(strings.TrimSpace(answer.Message+" "+string(answer.Data)), "no reason given"))
	if answer.Code == authRequired {
		failure.Hint = "Log in with the agent's own command first, or give its API key in `env`."
	}
	return failure
}
