package sandbox

import (
	"errors"
	"fmt"
	"image"
	"strconv"
	"strings"
	"time"

	"github.com/brewrun/brewrun/engines"
)

func parseTicks(duration string) (int, error) {
	var parsed engines.Duration
	err := parsed.UnmarshalText([]byte(duration))
	return int(parsed.Std() / (time.Second / ticksPerSecond)), err
}

type advanceArgs struct {
	Ticks    uint32 `json:"ticks,omitempty" jsonschema:"Sixtieths of a second."`
	Duration string `json:"duration,omitempty" jsonschema:"Game time, such as 2s."`
}

func (g *game) advance(args advanceArgs) (err error) {
	ticks := int(args.Ticks)
	if args.Duration != "" {
		if ticks, err = parseTicks(args.Duration); err != nil {
			return err
		}
	}
	g.Ticks += ticks
	return nil
}

var directions = map[string]float64{"forward": 0, "right": 90, "back": 180, "left": 270}

type moveArgs struct {
	Direction string `json:"direction" jsonschema:"forward, back, left or right."`
	Duration  string `json:"duration" jsonschema:"Game time, such as 500ms."`
}

type moved struct {
	Position engines.Vector `json:"position"`
}

func (g *game) move(args moveArgs) (moved, error) {
	angle, known := directions[args.Direction]
	if !known {
		return moved{}, fmt.Errorf("%q is not forward, back, left or right", args.Direction)
	}
	ticks, err := parseTicks(args.Duration)
	if err == nil {
		g.walk(angle, ticks)
	}
	return moved{engines.Vector(g.At)}, err
}

func (g *game) look(gaze engines.Gaze) error {
	if gaze.Target != "" {
		target, err := find(gaze.Target)
		if err != nil {
			return err
		}
		g.face(target.focus())
	}
	if gaze.Yaw != nil {
		g.Yaw = *gaze.Yaw
	}
	if gaze.Pitch != nil {
		g.Pitch = min(max(*gaze.Pitch, -90), 90)
	}
	return nil
}

type pressArgs struct {
	Key      string `json:"key" jsonschema:"W, A, S or D to walk, E or a digit to choose, Escape to stop talking."`
	Duration string `json:"duration,omitempty" jsonschema:"How long it is held."`
}

func (g *game) press(args pressArgs) error {
	key := strings.ToLower(args.Key)
	walks := map[string]string{"w": "forward", "a": "left", "s": "back", "d": "right"}
	number, notNumber := strconv.Atoi(key)
	switch {
	case walks[key] != "":
		if args.Duration == "" {
			args.Duration = "100ms"
		}
		_, err := g.move(moveArgs{walks[key], args.Duration})
		return err
	case key == "e":
		return g.choose(chooseArgs{1})
	case notNumber == nil:
		return g.choose(chooseArgs{number})
	case key == "escape":
		g.stepTo(g.At)
		return nil
	}
	return fmt.Errorf("the key %q does nothing: there are W, A, S, D, E, the digits and Escape", args.Key)
}

type clickArgs struct {
	Text  string   `json:"text,omitempty" jsonschema:"A button's label, or a part of it."`
	Exact bool     `json:"exact,omitempty"`
	X     *float64 `json:"x,omitempty" jsonschema:"Pixels from the left of a capture."`
	Y     *float64 `json:"y,omitempty" jsonschema:"Pixels from its top."`
}

func (g *game) click(args clickArgs) error {
	offered := g.actions()
	var hits []int
	for i, candidate := range offered {
		var hit bool
		switch {
		case args.X != nil && args.Y != nil:
			hit = image.Pt(int(*args.X), int(*args.Y)).In(button(i, len(offered)))
		case args.Text == "":
			return errors.New("give text, or x and y")
		default:
			hit = candidate.label == args.Text || !args.Exact && strings.Contains(strings.ToLower(candidate.label), strings.ToLower(args.Text))
		}
		if hit {
			hits = append(hits, i+1)
		}
	}
	if len(hits) != 1 {
		return fmt.Errorf("the click matches %d buttons, not one", len(hits))
	}
	return g.choose(chooseArgs{hits[0]})
}
