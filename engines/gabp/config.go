// Package gabp plays any game that has a GABP bridge. Bridges with the tools of
// the playtest profile get the ordinary steps; all get `call`.
package gabp

import (
	"regexp"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/gabp/client"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

type engine struct{}

// New returns the engine.
func New() engines.Engine { return engine{} }

func (engine) Names() []string { return []string{"gabp"} }

func (engine) NewConfig() engines.Config {
	return &Config{Attention: attentionFail, ToolInput: "arguments"}
}

// Config is a gabp game's own attributes.
type Config struct {
	Transport    string           `json:"transport,omitempty" doc:"How a launched game is reached: tcp (the default), stdio or pipe."`
	Address      string           `json:"address,omitempty" doc:"Where a running game listens, or a launched one whose address is fixed: 127.0.0.1:PORT, unix:PATH or a Windows named pipe."`
	Token        engines.Secret   `json:"token,omitempty" doc:"The token of a game that makes its own."`
	TokenFile    engines.Path     `json:"token_file,omitempty" doc:"A file that holds that token, such as the game's log."`
	TokenPattern string           `json:"token_pattern,omitempty" doc:"A regular expression whose one group is the token in token_file. The last match counts."`
	Attention    string           `json:"attention,omitempty" doc:"What an error that the game raises does: fail the step, be noted and acknowledged (ack), or only be noted (ignore)."`
	Events       []string         `json:"events,omitempty" doc:"The channels that conditions can read. By default, all that the bridge offers."`
	Seed         *int64           `json:"seed,omitempty" doc:"Restart the game with this seed before play, through playtest/restart."`
	PingTool     string           `json:"ping_tool,omitempty" doc:"A harmless tool that needs the game's main loop, to tell a frozen game from a slow one."`
	Settle       engines.Duration `json:"settle,omitempty" doc:"How long an error may still come after a scenario's last action. By default 250ms, or no time for a bridge with playtest/changed."`
	ToolInput    string           `json:"tool_input,omitempty" doc:"The key that carries a call's input: arguments, or parameters for a bridge that only GABS has driven."`
}

// Check implements engines.Config.
func (c *Config) Check(launched bool) error {
	var problems engines.Problems
	oneOf := func(attribute, value string, allowed ...string) {
		if !slices.Contains(allowed, value) {
			problems.Add(attribute, "%q is not one of %s.", value, strings.Join(allowed, ", "))
		}
	}
	oneOf("attention", c.Attention, attentionFail, attentionAck, attentionIgnore)
	oneOf("tool_input", c.ToolInput, "arguments", "parameters")
	if c.Transport != "" {
		oneOf("transport", c.Transport, wire.TransportTCP, wire.TransportStdio, wire.TransportPipe)
	}
	switch hasToken := c.Token != "" || c.TokenFile != ""; {
	case !launched && c.Address == "":
		problems.Add("address", "A gabp game needs a launch block, or the address and token of a running game.")
	case c.Address != "" && c.Transport != "":
		problems.Add("transport", "The address already says how the game is reached. Remove transport.")
	case !launched && !hasToken:
		problems.Add("token", "Attaching needs the game's token. Set token or token_file, and check that it is not empty.")
	case c.Token != "" && c.TokenFile != "":
		problems.Add("token_file", "Set token or token_file, not both.")
	}
	if _, err := client.ParseAddress(c.Address); c.Address != "" && err != nil {
		problems.Add("address", "%v.", err)
	}
	if pattern, err := regexp.Compile(c.TokenPattern); c.TokenPattern != "" {
		if err != nil || pattern.NumSubexp() != 1 || c.TokenFile == "" {
			problems.Add("token_pattern", "This must be a regular expression with one group, beside a token_file.")
		}
	}
	return problems.Err()
}

// Identity implements engines.Shared.
func (c *Config) Identity(bool) string {
	address, err := client.ParseAddress(c.Address)
	if err != nil {
		return ""
	}
	return "gabp " + address.Name
}

// Prototype implements engines.Config. What a bridge lacks is known only once it runs.
func (c *Config) Prototype() engines.Session { return (*session)(nil) }
