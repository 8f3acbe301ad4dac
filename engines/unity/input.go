package unity

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/unity/bridge"
)

var (
	modifiers = map[string]string{"shift": "shift", "control": "ctrl", "ctrl": "ctrl", "alt": "alt"}
	// keyNames holds the keys that the Input System names differently.
	keyNames = map[string]string{
		"ArrowUp": "UpArrow", "ArrowDown": "DownArrow", "ArrowLeft": "LeftArrow", "ArrowRight": "RightArrow", " ": "Space",
		"`": "Backquote", "'": "Quote", ";": "Semicolon", ",": "Comma", ".": "Period", "/": "Slash", `\`: "Backslash",
		"[": "LeftBracket", "]": "RightBracket", "-": "Minus", "=": "Equals",
	}
)

// Press implements engines.Presser.
func (s *Session) Press(ctx context.Context, stroke engines.Keystroke) error {
	parts := strings.Split(stroke.Key, "+")
	key := parts[len(parts)-1]
	args := bridge.Args{"key": cmp.Or(keyNames[key], key)}
	for _, name := range parts[:len(parts)-1] {
		modifier, known := modifiers[strings.ToLower(name)]
		if !known {
			return engines.Errorf(engines.CodeBadArguments, "%q is not a key that Unity can press", stroke.Key).WithHint("The modifiers are Shift, Control and Alt.")
		}
		args[modifier] = true
	}
	if held := stroke.Duration.Std(); held > 0 {
		args["holdMs"], args["timeoutMs"] = held.Milliseconds(), (held + 10*time.Second).Milliseconds()
	}
	return s.Client.Act(ctx, "play.sendKey", args, nil)
}

// Choose implements engines.Chooser. The label guards against a list that changed since it was seen.
func (s *Session) Choose(ctx context.Context, choice engines.Choice, args map[string]any) error {
	if len(args) > 0 {
		return engines.Errorf(engines.CodeBadArguments, "a Unity choice takes no args")
	}
	return s.Client.Act(ctx, "play.choose", bridge.Args{"label": choice.Label, "target": choice.Target, "number": choice.Number}, nil)
}

// Click implements engines.Clicker.
func (s *Session) Click(ctx context.Context, click engines.Click) error {
	return s.Client.Act(ctx, "play.click", bridge.Args{"text": click.Text, "selector": click.Selector, "exact": click.Exact, "x": click.X, "y": click.Y}, nil)
}

// Advance implements engines.Advancer.
func (s *Session) Advance(ctx context.Context, span engines.Span) error {
	return s.Client.Act(ctx, "play.advance", bridge.Args{"frames": span.Ticks, "seconds": span.Duration.Std().Seconds()}, nil)
}
