// Package unreal plays Unreal games in the editor, through the native MCP
// endpoint of the McpAutomationBridge (EngineWire) plugin.
package unreal

import (
	"net/url"
	"strings"
	"sync"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/editor"
	"github.com/brewrun/brewrun/engines/unreal/endpoint"
)

// engine holds what outlasts a session, by address: the calls made in the last minute, and the latest survey.
type engine struct{ pacers, surveys sync.Map }

// New returns the engine.
func New() engines.Engine { return &engine{} }

func (*engine) Names() []string             { return []string{"unreal"} }
func (e *engine) NewConfig() engines.Config { return &Config{CallsPerMinute: 120, engine: e} }

// Config is an unreal game's own attributes.
type Config struct {
	URL            string                `json:"url,omitempty" doc:"The plugin's endpoint. By default, the one in the project's settings, or else http://127.0.0.1:3000/mcp."`
	Token          engines.Secret        `json:"token,omitempty" doc:"The capability token. By default it is read from the project."`
	Project        engines.Path          `json:"project,omitempty" doc:"The project's folder or .uproject file, where brewrun finds the endpoint, the token and the log."`
	CallsPerMinute int                   `json:"calls_per_minute,omitempty" min:"30" doc:"The plugin's limit on tool calls, which brewrun stays within. The default is 120."`
	CaptureWindow  bool                  `json:"capture_window,omitempty" doc:"Capture the whole editor window, the only picture that shows the game's UI."`
	Consent        []string              `json:"consent,omitempty" doc:"Guarded actions that call may run, such as system_control.execute_python."`
	Watches        editor.Watches[Watch] `json:"watch,omitempty" hcl:"block" doc:"An actor or component that conditions read as state.NAME."`

	engine *engine
}

// Watch names a part of the play world.
type Watch struct {
	Target     string   `json:"target" doc:"An actor's label or name, or PlayerPawn or GameInstance."`
	Component  string   `json:"component,omitempty" doc:"One of the actor's components, by name."`
	Properties []string `json:"properties,omitempty" doc:"The properties to read. The default is those that the game's own classes declare."`
}

// Check implements engines.Config.
func (c *Config) Check(bool) error {
	var problems engines.Problems
	if _, err := endpoint.ParseURL(c.URL); c.URL != "" && err != nil {
		problems.Add("url", "%v.", err)
	}
	for _, action := range c.Consent {
		if !isAction(action) {
			problems.Add("consent", "%q is not an action. Write TOOL.ACTION, such as system_control.execute_python.", action)
		}
	}
	for _, name := range c.Watches.Names() {
		switch watch := c.Watches[name]; {
		case watch.Target == "":
			problems.Add("", "The watch %q needs a target.", name)
		case watch.Target == gameInstance && (len(watch.Properties) == 0 || watch.Component != ""):
			problems.Add("", "The watch %q needs properties and no component, since %s is not an actor.", name, gameInstance)
		}
	}
	return problems.Err()
}

func isAction(name string) bool {
	tool, action, _ := strings.Cut(name, ".")
	return tool != "" && action != ""
}

// Identity implements engines.Shared. Even a launched editor has one port, and opens a project once.
func (c *Config) Identity(bool) string {
	if address, err := c.address(); err == nil {
		return "unreal " + address.Host
	}
	return "unreal " + string(c.Project)
}

func (c *Config) address() (*url.URL, error) {
	if c.URL != "" {
		return endpoint.ParseURL(c.URL)
	}
	return project(c.Project).address()
}

// Prototype implements engines.Config. What a build offers becomes known only once it answers.
func (c *Config) Prototype() engines.Session { return (*Session)(nil) }
