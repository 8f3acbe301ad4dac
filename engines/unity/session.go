package unity

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/unity/bridge"
)

// Hello is how brewrun's package introduces itself.
type Hello struct {
	Version      string         `json:"version"`
	UnityVersion string         `json:"unityVersion"`
	Project      string         `json:"project"`
	Editor       bool           `json:"editor"`
	Reloads      int            `json:"reloads"`
	Verbs        []engines.Tool `json:"verbs"`
	Seams        []string       `json:"seams"`
}

// Session is one Editor or player.
type Session struct {
	Client *bridge.Client
	// Hello is nil for stock Gamebrew.
	Hello *Hello

	config   *Config
	console  *console
	launched bool
	// draws means that Gamebrew has been seen to draw a new frame.
	draws  bool
	latest latestHierarchy
}

func (s *Session) stock() bool { return s.Hello == nil }

func (s *Session) inEditor() bool { return s.stock() || s.Hello.Editor }

// Close implements engines.Session. An attached Editor is left as it is.
func (s *Session) Close(ctx context.Context) error { return s.Client.Turn.Release(ctx) }

// needs lists the steps that not every bridge can do.
var needs = map[string]struct {
	verb    string
	inStock bool
	remedy  string
}{
	"choose":  {verb: "play.choose"},
	"click":   {verb: "play.click"},
	"advance": {verb: "play.advance"},
	"press":   {"play.sendKey", true, "Add the Input System package to the project, and make it an active input handler."},
	"tests":   {"editor.runTests", true, "Tests run in the Editor, with the Test Framework package."},
}

// Refuses implements engines.Restricted.
func (s *Session) Refuses(step string) error {
	need, limited := needs[step]
	switch {
	case s == nil:
		return nil
	case step == "scene" && s.stock() && !s.launched && !s.config.DropUnsaved:
		return engines.Errorf(engines.CodeUnsupported, "a stock Gamebrew bridge drops unsaved edits when it opens a scene, and cannot tell whether there are any").
			WithHint("Set drop_unsaved = true in the game if nobody edits in this Editor, or install brewrun's Unity package.")
	case !limited || s.stock() && need.inStock:
		return nil
	case s.stock():
		return engines.Errorf(engines.CodeUnsupported, "a stock Gamebrew bridge cannot do %s", step).
			WithHint("Install brewrun's Unity package in its place, or build the step from your own verbs with a bind block.")
	case !slices.ContainsFunc(s.Hello.Verbs, func(verb engines.Tool) bool { return verb.Name == need.verb }):
		return engines.Errorf(engines.CodeUnsupported, "this bridge cannot do %s: it has no %s", step, need.verb).WithHint("%s", need.remedy)
	}
	return nil
}

// Describe implements engines.Describer.
func (s *Session) Describe() map[string]string {
	if s.stock() {
		return map[string]string{"bridge": "Gamebrew"}
	}
	return map[string]string{"bridge": "brewrun " + s.Hello.Version, "unity": s.Hello.UnityVersion}
}

// Ping implements engines.Pinger. Unlike ping, this verb needs the main thread.
func (s *Session) Ping(ctx context.Context) error {
	return s.Client.Read(ctx, "editor.getBridgeStatus", nil, nil)
}

// Settle implements engines.Settler. brewrun's package answers an action only once the game has drawn on.
func (s *Session) Settle(ctx context.Context) error {
	if s.stock() {
		if err := engines.Sleep(ctx, engines.SettleTime); err != nil {
			return err
		}
	}
	return s.Ping(ctx)
}

// Tools implements engines.ToolLister.
func (s *Session) Tools(context.Context) ([]engines.Tool, error) {
	if s.stock() {
		return nil, engines.Errorf(engines.CodeUnsupported, "a stock Gamebrew bridge does not list its verbs")
	}
	return s.Hello.Verbs, nil
}

// aboutMode reports whether the verb stops or pauses the game on purpose, or is how its caller follows that.
func aboutMode(verb string, args map[string]any) bool {
	if verb == "editor.executeMenuItem" {
		item, _ := args["path"].(string)
		return strings.HasPrefix(item, "Edit/")
	}
	return verb == "editor.setPlayMode" || verb == "editor.getPlayMode" || verb == "editor.runTests"
}

// Call implements engines.Caller.
func (s *Session) Call(ctx context.Context, name string, args map[string]any) (any, error) {
	if aboutMode(name, args) {
		s.console.running = false
	}
	var data json.RawMessage
	if err := s.Client.Act(ctx, name, args, &data); err != nil {
		return nil, err
	}
	reply, err := engines.DecodeJSON(data)
	if fields, _ := reply.(map[string]any); fields["arrived"] == false && fields["status"] != "aimed" && fields["walking"] != true &&
		(name == "play.navTo" || name == "play.viewObject") {
		return nil, engines.Errorf(engines.CodeNotArrived, "%s did not arrive: %s", name, data)
	}
	return reply, err
}
