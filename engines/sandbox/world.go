package sandbox

import (
	"fmt"
	"maps"
	"slices"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sandbox/render"
)

// world is all that can change. Its JSON is a saved game.
type world struct {
	Seed       int64
	Ticks      int
	At         render.Vec
	Yaw, Pitch float64
	Health     int
	Inventory  []string
	// Said is the last thing that happened, or the brewer's line while Talking.
	Said string

	Talking, ChestOpen, Tasted, KeyInWell, DoorOpen, YeastTaken, Ended bool
}

const (
	itemKey   = "Key"
	itemYeast = "Yeast"

	fullHealth     = 100
	ticksPerSecond = 60
)

func newWorld(seed int64) world {
	return world{Seed: seed, At: render.V(4, 0, 13), Yaw: 0, Pitch: 6, Health: fullHealth, Inventory: []string{}}
}

func (w *world) holds(item string) bool { return slices.Contains(w.Inventory, item) }

func (w *world) drop(item string) {
	w.Inventory = slices.DeleteFunc(slices.Clone(w.Inventory), func(held string) bool { return held == item })
}

func (w *world) ale() string {
	ales := []string{"Old Lantern", "Cellar Cat", "Copper Moon", "Wellwater Stout", "Third Stair"}
	return ales[uint64(w.Seed)%uint64(len(ales))]
}

// state leaves out the clock and the camera, so that a moment seen twice compares equal.
func (g *game) state() map[string]any {
	return map[string]any{
		"player": map[string]any{"position": engines.Vector(g.At), "room": roomAt(g.At), "health": g.Health, "inventory": g.Inventory},
		"brewer": g.variables(brewer), "chest": g.variables(chest), "cask": g.variables(cask),
		"well": g.variables(well), "door": g.variables(door), "yeast": g.variables(yeast),
		"ended": g.Ended, "seed": g.Seed, "night": g.options.Night, "difficulty": g.options.Difficulty,
	}
}

func (w *world) variables(path string) map[string]any {
	switch path {
	case brewer:
		return map[string]any{"talking": w.Talking}
	case chest:
		return map[string]any{"open": w.ChestOpen}
	case cask:
		return map[string]any{"ale": w.ale(), "tasted": w.Tasted}
	case well:
		return map[string]any{"holds_key": w.KeyInWell}
	case door:
		return map[string]any{"locked": !w.DoorOpen}
	}
	return map[string]any{"taken": w.YeastTaken}
}

type dumpArgs struct {
	Target    string `json:"target,omitempty" jsonschema:"A target, Player or Clock. Without one, the whole state."`
	Component string `json:"component,omitempty" jsonschema:"One key of it."`
}

func (g *game) dump(args dumpArgs) (any, error) {
	fields := g.state()
	switch args.Target {
	case "":
	case "Clock":
		fields = map[string]any{"ticks": g.Ticks, "seconds": float64(g.Ticks) / ticksPerSecond}
	case "Player":
		fields = fields["player"].(map[string]any)
		fields["yaw"], fields["pitch"] = g.Yaw, g.Pitch
	default:
		target, err := find(args.Target)
		if err != nil {
			return nil, err
		}
		fields = g.variables(target.path)
		fields["position"], fields["room"] = engines.Vector(target.at()), roomAt(target.at())
	}
	if args.Component == "" {
		return fields, nil
	}
	if value, found := fields[args.Component]; found {
		return value, nil
	}
	return nil, noSuch("component", args.Component, slices.Sorted(maps.Keys(fields)))
}

func (g *game) set(path string, value any) error {
	flag, isFlag := value.(bool)
	number, isNumber := value.(float64)
	items, isList := texts(value)
	switch {
	case path == "player.health" && isNumber && number >= 0 && number <= fullHealth && number == float64(int(number)):
		g.Health = int(number)
	case path == "player.inventory" && isList:
		g.Inventory = items
	case path == "chest.open" && isFlag:
		g.ChestOpen = flag
	case path == "door.locked" && isFlag:
		g.DoorOpen = !flag
	default:
		return fmt.Errorf("cannot set %s to %v: there are player.health (0 to 100), player.inventory (names), chest.open and door.locked", path, value)
	}
	return nil
}

func texts(value any) ([]string, bool) {
	list, isList := value.([]any)
	items := []string{}
	for _, element := range list {
		if text, isText := element.(string); isText {
			items = append(items, text)
		}
	}
	return items, isList && len(items) == len(list)
}
