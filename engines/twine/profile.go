package twine

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"strings"

	"github.com/brewrun/brewrun/engines"
)

// These are the playtest profile: what a game may offer on window.brewrun.

func profileCall(name string, args any) map[string]any {
	return map[string]any{"name": name, "args": args}
}

// NavTo implements engines.Navigator. The clock runs until the game's promise is kept.
func (s *session) NavTo(ctx context.Context, to engines.Destination) (engines.Arrival, error) {
	return resultOf[engines.Arrival](s.act(ctx, "play", profileCall("navTo", to)))
}

// Orbit implements engines.Orbiter. The game's png is base64, or a data URL as a canvas gives.
func (s *session) Orbit(ctx context.Context, shot engines.Shot) ([]byte, error) {
	picture, err := ask[struct{ PNG string }](ctx, s, "ask", profileCall("orbit", shot))
	if err != nil {
		return nil, err
	}
	png, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(picture.PNG, "data:image/png;base64,"))
	if err != nil || len(png) == 0 {
		return nil, engines.Errorf(engines.CodeProtocol, "window.brewrun.orbit must return {png}, in base64 or as a data URL")
	}
	return png, nil
}

// Targets implements engines.TargetLister.
func (s *session) Targets(ctx context.Context) ([]string, error) {
	listed, err := ask[struct{ Targets []string }](ctx, s, "ask", profileCall("targets", struct{}{}))
	if err != nil && engines.AsError(err, engines.CodeInternal).Code == engines.CodeUnsupported {
		return nil, nil
	}
	return listed.Targets, err
}

// Dump implements engines.Dumper.
func (s *session) Dump(ctx context.Context, target, component string) (any, error) {
	dumped, err := ask[json.RawMessage](ctx, s, "ask", profileCall("dump", map[string]string{"target": target, "component": component}))
	if err != nil || len(dumped) == 0 {
		return nil, err
	}
	return engines.DecodeJSON(dumped)
}

// A Twine story that never names window.brewrun is taken not to offer it.
var mayOfferProfile = engines.Pattern(`\bbrewrun\b`)

// Refuses implements engines.Restricted.
func (s *session) Refuses(step string) error {
	if step != "navTo" && step != "orbit" || s.config.Path == "" {
		return nil
	}
	source, err := readStory(string(s.config.Path))
	if err != nil || !bytes.Contains(source, []byte("<tw-passagedata")) || mayOfferProfile().Match(source) {
		return nil
	}
	return engines.Errorf(engines.CodeUnsupported, "this story has no playtest profile (window.brewrun)")
}
