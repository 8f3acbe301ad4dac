package twine

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"

	"github.com/brewrun/brewrun/engines"
)

// The bits of DevTools' modifiers field.
var modifierBits = map[string]int64{"alt": 1, "control": 2, "ctrl": 2, "meta": 4, "cmd": 4, "shift": shiftBit}

const shiftBit = 8

// namedKeys finds a key by its DOM name or code, in lower case.
var namedKeys = sync.OnceValue(func() map[string]*kb.Key {
	keys := map[string]*kb.Key{}
	for _, character := range slices.Backward(slices.Sorted(maps.Keys(kb.Keys))) {
		if key := kb.Keys[character]; !key.Shift && key.Code != "" {
			keys[strings.ToLower(key.Code)], keys[strings.ToLower(key.Key)] = key, key
		}
	}
	for alias, name := range map[string]string{"up": "arrowup", "down": "arrowdown", "left": "arrowleft", "right": "arrowright", "esc": "escape", "return": "enter"} {
		keys[alias] = keys[name]
	}
	return keys
})

func keyDown(combination string) (input.DispatchKeyEventParams, error) {
	event := input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown}
	name := combination
	for {
		modifier, rest, _ := strings.Cut(name, "+")
		bit := modifierBits[strings.ToLower(modifier)]
		if bit == 0 || rest == "" {
			break
		}
		event.Modifiers |= bit
		name = rest
	}
	key := namedKeys()[strings.ToLower(name)]
	if utf8.RuneCountInString(name) == 1 {
		if event.Modifiers&shiftBit != 0 {
			name = strings.ToUpper(name)
		}
		character, _ := utf8.DecodeRuneInString(name)
		if key = kb.Keys[character]; key == nil {
			key = &kb.Key{Key: name, Text: name}
		}
	}
	if key == nil {
		return event, engines.Errorf(engines.CodeBadArguments, "there is no key named %q", name).
			WithHint(`Use a character, or a name such as "Enter", "Space" or "ArrowUp". %s`,
				engines.DidYouMean(strings.ToLower(name), slices.Collect(maps.Keys(namedKeys()))))
	}
	if key.Shift {
		event.Modifiers |= shiftBit
	}
	event.Key, event.Code, event.WindowsVirtualKeyCode = key.Key, key.Code, key.Windows
	if event.Modifiers&^shiftBit == 0 && (key.Print || key.Code == "") {
		event.Text = key.Text
	}
	return event, nil
}

// Press implements engines.Presser.
func (s *session) Press(ctx context.Context, key engines.Keystroke) error {
	down, err := keyDown(key.Key)
	if err != nil {
		return err
	}
	up := down
	up.Type, up.Text = input.DispatchKeyEventTypeKeyUp, ""
	// A game that polls the keyboard must find the key down for at least a frame.
	hold := max(key.Duration.Std(), tick).Milliseconds()
	_, err = s.record(ctx, func(ctx context.Context, s *session) (reply, error) {
		held, err := s.device(ctx, hold, input.DispatchKeyEvent.Method, down)
		if err != nil {
			return held, err
		}
		released, err := s.device(ctx, 0, input.DispatchKeyEvent.Method, up)
		released.Entered = released.Entered || held.Entered
		return released, err
	})
	return err
}

// Click implements engines.Clicker.
func (s *session) Click(ctx context.Context, click engines.Click) error {
	if click.X == nil || click.Y == nil {
		_, err := s.act(ctx, "click", click.Locator)
		return err
	}
	size := s.config.Viewport
	if *click.X < 0 || *click.Y < 0 || *click.X >= float64(size.Width) || *click.Y >= float64(size.Height) {
		return engines.Errorf(engines.CodeBadArguments, "(%v, %v) is outside the %d by %d viewport", *click.X, *click.Y, size.Width, size.Height)
	}
	moved := input.DispatchMouseEventParams{Type: input.DispatchMouseEventTypeMouseMoved, X: *click.X, Y: *click.Y}
	pressed := moved
	pressed.Type, pressed.Button, pressed.Buttons, pressed.ClickCount = input.DispatchMouseEventTypeMousePressed, input.MouseButtonLeft, 1, 1
	released := pressed
	released.Type, released.Buttons = input.DispatchMouseEventTypeMouseReleased, 0
	_, err := s.record(ctx, func(ctx context.Context, s *session) (reply, error) {
		s.tab.Load().pointed = true
		return s.device(ctx, 0, input.DispatchMouseEvent.Method, moved, pressed, released)
	})
	return err
}

// device sends real input events, then runs the clock for hold milliseconds, or settles.
func (s *session) device(ctx context.Context, hold int64, method string, events ...any) (reply, error) {
	if answer, err := s.call(ctx, "beforeInput", nil); err != nil {
		return answer, err
	}
	for _, event := range events {
		if _, err := send(ctx, s.tab.Load(), cdp.Command[any, cdp.Empty]{Method: method}, event); err != nil {
			s.known.readAt = time.Time{}
			s.tab.Load().spoiled.Store(true)
			return reply{}, err
		}
	}
	return s.call(ctx, "afterInput", map[string]any{"hold": hold})
}
