// Package unity plays Unity games through a stock Gamebrew bridge, or through
// brewrun's own package, whose extensions it uses when they are there.
package unity

import (
	"cmp"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/editor"
	"github.com/brewrun/brewrun/engines/unity/bridge"
)

type engine struct{}

// New returns the engine.
func New() engines.Engine { return engine{} }

func (engine) Names() []string           { return []string{"unity"} }
func (engine) NewConfig() engines.Config { return &Config{} }

// Config is a unity game's own attributes.
type Config struct {
	URL          string                `json:"url,omitempty" doc:"The bridge's address. By default, the one that the project names, or else http://127.0.0.1:8787."`
	Token        engines.Secret        `json:"token,omitempty" doc:"The bridge's token. By default it is read from the project."`
	Project      engines.Path          `json:"project,omitempty" doc:"The Unity project's folder, through which brewrun finds the token and switches the bridge on."`
	Dispatcher   string                `json:"dispatcher,omitempty" doc:"The address of a Gamebrew dispatcher, to take turns with the agents that use it."`
	InstantWalks bool                  `json:"instant_walks,omitempty" doc:"Walk within one frame. It is fast, but nothing on the way gets to react."`
	DropUnsaved  bool                  `json:"drop_unsaved,omitempty" doc:"Let scene open a scene in an attached Editor with Gamebrew, which drops unsaved edits without asking."`
	Watches      editor.Watches[Watch] `json:"watch,omitempty" hcl:"block" doc:"An object or component that conditions read as state.NAME."`
}

// Watch names a part of the scene.
type Watch struct {
	Target    string `json:"target,omitempty" doc:"The object, by its path in the scene."`
	Component string `json:"component,omitempty" doc:"One component. Without it, all of the object's own scripts; without a target, the only one in the game."`
}

// Check implements engines.Config.
func (c *Config) Check(launched bool) error {
	var problems engines.Problems
	for _, address := range [][2]string{{"url", c.URL}, {"dispatcher", c.Dispatcher}} {
		if _, err := bridge.ParseURL(address[1]); address[1] != "" && err != nil {
			problems.Add(address[0], "%v.", err)
		}
	}
	if launched && c.Token != "" {
		problems.Add("token", "A launched game is given a new token in %s. Remove token.", envToken)
	}
	if launched && c.Dispatcher != "" {
		problems.Add("dispatcher", "A dispatcher shares an Editor that is already running. Remove it or the launch block.")
	}
	for _, name := range c.Watches.Names() {
		if c.Watches[name] == (Watch{}) {
			problems.Add("", "The watch %q needs a target, a component or both.", name)
		}
	}
	return problems.Err()
}

// Identity implements engines.Shared.
func (c *Config) Identity(launched bool) string {
	switch {
	case !launched || c.URL != "":
		address, _ := bridge.ParseURL(cmp.Or(c.Dispatcher, c.Address()))
		return "unity " + address
	case c.Project != "":
		return "unity " + string(c.Project) // Unity opens a project once
	}
	return ""
}

// Address is where a bridge that is attached to listens, or empty if the project names a bad one.
func (c *Config) Address() string {
	address, _ := bridge.ParseURL(cmp.Or(c.URL, project(c.Project).announcement().URL, bridge.DefaultURL))
	return address
}

// Prototype implements engines.Config. Which bridge it is becomes known only once it answers.
func (c *Config) Prototype() engines.Session { return (*Session)(nil) }
