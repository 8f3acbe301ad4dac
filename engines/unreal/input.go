package unreal

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/unreal/endpoint"
)

const framesPerSecond = 60

// keyNames holds the keys that Unreal names differently.
var keyNames = map[string]string{
	"ArrowUp": "Up", "ArrowDown": "Down", "ArrowLeft": "Left", "ArrowRight": "Right", " ": "SpaceBar", "Space": "SpaceBar",
	"Shift": "LeftShift", "Control": "LeftControl", "Alt": "LeftAlt", "Meta": "LeftCommand",
	"0": "Zero", "1": "One", "2": "Two", "3": "Three", "4": "Four", "5": "Five", "6": "Six", "7": "Seven", "8": "Eight", "9": "Nine",
	"`": "Tilde", "'": "Apostrophe", ";": "Semicolon", ",": "Comma", ".": "Period", "/": "Slash", `\`: "Backslash",
	"[": "LeftBracket", "]": "RightBracket", "-": "Hyphen", "=": "Equals",
}

// Press implements engines.Presser. An asset path, such as /Game/Input/IA_Jump, triggers that input action.
func (s *Session) Press(ctx context.Context, stroke engines.Keystroke) (err error) {
	if strings.Contains(strings.ToLower(stroke.Key), "escape") && !isAsset(stroke.Key) {
		return engines.Errorf(engines.CodeBadArguments, "the editor takes Escape as its key for ending the game").WithHint("Press the input action that it is bound to, by its asset path.")
	}
	// Outside play, a key would be typed into the editor.
	if err := s.mustBePlaying(ctx); err != nil {
		return err
	}
	if isAsset(stroke.Key) {
		return s.trigger(ctx, stroke)
	}
	var pressed endpoint.Reply
	for key := range strings.SplitSeq(stroke.Key, "+") {
		key = cmp.Or(keyNames[key], key)
		defer func() { err = cmp.Or(err, s.undo(ctx, actionInput, endpoint.Args{"type": "key_up", "key": key})) }()
		if pressed, err = s.act(ctx, actionInput, endpoint.Args{"type": "key_down", "key": key}); err != nil {
			return err
		}
	}
	if pressed.Data["handledByPIE"] == false {
		return engines.Errorf(engines.CodeRejected, "nothing in the game took the key %q", stroke.Key).
			WithHint("With Enhanced Input, give the input action's asset path as the key, such as /Game/Input/IA_Jump.")
	}
	return s.hold(ctx, stroke.Duration)
}

func isAsset(key string) bool { return len(key) > 1 && key[0] == '/' }

func (s *Session) trigger(ctx context.Context, stroke engines.Keystroke) error {
	if !s.offers(actionInput, "holdSeconds") {
		return engines.Errorf(engines.CodeUnsupported, "this build of the plugin cannot trigger an input action").WithHint(updateHint)
	}
	args := endpoint.Args{"type": "key_tap", "inputAction": stroke.Key}
	if stroke.Duration > 0 {
		args["holdSeconds"] = stroke.Duration.Std().Seconds()
	}
	reply, err := s.act(ctx, actionInput, args)
	if err != nil {
		return err
	}
	if reply.Data["injectedAction"] == nil {
		return engines.Errorf(engines.CodeNoSuchTarget, "the game was not given the input action %s", stroke.Key)
	}
	return s.hold(ctx, stroke.Duration)
}

func (s *Session) hold(ctx context.Context, duration engines.Duration) error {
	if duration == 0 || s.Refuses("advance") != nil {
		return engines.Sleep(ctx, duration.Std())
	}
	return s.Advance(ctx, engines.Span{Duration: duration})
}

// Advance implements engines.Advancer, by stepping frames of a fixed length. The game then runs on in real time.
func (s *Session) Advance(ctx context.Context, span engines.Span) (err error) {
	const fixFrames = "control_editor.set_fixed_delta_time"
	if _, err := s.act(ctx, actionPause, nil); err != nil {
		return err
	}
	defer func() {
		unfixed, resumed := s.undo(ctx, fixFrames, endpoint.Args{"deltaTime": 0}), s.undo(ctx, actionResume, nil)
		if errors.Is(resumed, endpoint.Refusal("GAME_PAUSED")) {
			resumed = nil // the editor's pause is lifted; a pause menu is the game's business
		}
		err = cmp.Or(err, unfixed, resumed)
	}()
	if _, err := s.act(ctx, fixFrames, endpoint.Args{"deltaTime": 1.0 / framesPerSecond}); err != nil {
		return err
	}
	for left := cmp.Or(span.Ticks, int(math.Ceil(span.Duration.Std().Seconds()*framesPerSecond))); left > 0; {
		stepped, err := endpoint.Decode[struct{ Steps int }](s.act(ctx, actionStep, endpoint.Args{"steps": left}))
		if err != nil {
			return err
		}
		if stepped.Steps < 1 {
			return engines.Errorf(engines.CodeRejected, "the editor stepped no frame, with %d to go", left)
		}
		left -= stepped.Steps
	}
	return nil
}
