package sandbox

import (
	"fmt"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
)

// reach is how near a player must be to use something, in metres.
const reach = 2.6

// action is a choice on offer. It returns what the player is told.
type action struct {
	label string
	do    func() string
}

func say(line string) func() string { return func() string { return line } }

// nearest is the path of what the player could use, if anything.
func (w *world) nearest() (path string) {
	least := reach
	for _, p := range targets() {
		if distance := p.at().Sub(w.At).Length(); distance < least && roomAt(p.at()) == roomAt(w.At) {
			path, least = p.path, distance
		}
	}
	return path
}

func (g *game) actions() []action {
	switch near := g.nearest(); {
	case g.Ended:
	case g.Talking:
		return g.conversation()
	case near == brewer:
		return []action{{"Talk", g.greet}}
	case near == chest && !g.ChestOpen:
		return []action{{"Open", g.openChest}}
	case near == cask && !g.Tasted:
		return []action{{"Taste the ale", g.taste}}
	case near == well && g.holds(itemKey):
		return []action{{"Drop the key in", g.dropKey}}
	case near == well:
		return []action{{"Wind up the bucket", g.windBucket}}
	case near == door && !g.DoorOpen && g.holds(itemKey):
		return []action{{"Unlock", g.unlock}}
	case near == door && !g.DoorOpen:
		return []action{{"Try the handle", say("It is locked.")}}
	case near == yeast && !g.YeastTaken:
		return []action{{"Take the yeast", g.takeYeast}}
	}
	return nil
}

func (g *game) greet() string {
	g.Talking = true
	if g.holds(itemYeast) {
		return "Is that my golden yeast?"
	}
	return fmt.Sprintf("I can't brew %s without my golden yeast, and it's shut in the vault.", g.ale())
}

func (g *game) conversation() []action {
	first := action{"Ask about the key", say("Try the chest in the storeroom. And keep the key away from the well.")}
	if g.holds(itemYeast) {
		first = action{"Give the yeast", g.finish}
	}
	return []action{first, {"Leave", func() string {
		g.Talking = false
		return ""
	}}}
}

func (g *game) openChest() string {
	if g.options.Bug == bugFreeze {
		<-g.stopped
	}
	g.ChestOpen = true
	g.gain(itemKey)
	return "The lid creaks up. Among the coins lies a key."
}

func (g *game) taste() string {
	g.Tasted = true
	if g.options.Difficulty == hard {
		g.Health = max(g.Health-30, 0)
		return fmt.Sprintf("%s, and it has turned. You feel worse.", g.ale())
	}
	return fmt.Sprintf("%s: malty, with a hint of cobweb.", g.ale())
}

func (g *game) dropKey() string {
	g.drop(itemKey)
	g.KeyInWell = g.options.Bug != bugSoftLock
	return "The key falls a long way."
}

func (g *game) windBucket() string {
	if !g.KeyInWell {
		return "The bucket comes up with only water in it."
	}
	g.KeyInWell = false
	g.gain(itemKey)
	return "The key lies at the bottom of the bucket."
}

func (g *game) unlock() string {
	if g.options.Bug == bugGameError {
		g.raise("Doors/Vault: the sound door_creak.ogg is missing")
	}
	g.drop(itemKey)
	g.DoorOpen = true
	return "The key turns, and the doors swing inwards."
}

func (g *game) takeYeast() string {
	if g.options.Bug == bugCrash {
		panic("Props/Yeast: the jar was freed while still being drawn")
	}
	g.YeastTaken = true
	g.gain(itemYeast)
	return "The jar is warm, and faintly alive."
}

func (g *game) finish() string {
	g.drop(itemYeast)
	g.Talking, g.Ended = false, true
	return fmt.Sprintf("The kettle sings. There will be %s tonight. The end.", g.ale())
}

func (g *game) gain(item string) {
	g.Inventory = slices.Concat(g.Inventory, []string{item})
	g.bridge.Emit(channelItem, map[string]string{"item": item})
}

type chooseArgs struct {
	Number int `json:"number" jsonschema:"The choice's number in the view."`
}

func (g *game) choose(args chooseArgs) error {
	offered := g.actions()
	if args.Number < 1 || args.Number > len(offered) {
		return fmt.Errorf("there is no choice %d: %d are on offer", args.Number, len(offered))
	}
	chosen := offered[args.Number-1]
	g.log(engines.LevelInfo, "%s: %s", g.nearest(), chosen.label)
	g.Said = chosen.do()
	return nil
}

func (g *game) view() engines.View {
	position := engines.Vector(g.At)
	view := engines.View{
		Location: roomAt(g.At), Text: describe(g.At), Position: &position,
		Status: fmt.Sprintf("Health %d", g.Health), Choices: []engines.Choice{}, Inputs: []engines.Input{},
	}
	if len(g.Inventory) > 0 {
		view.Status += ", carrying " + strings.Join(g.Inventory, " and ")
	}
	if g.Talking {
		view.Dialog = &engines.Dialog{Title: "Brewer", Text: g.Said}
	} else if g.Said != "" {
		view.Text += "\n\n" + g.Said
	}
	for i, offered := range g.actions() {
		view.Choices = append(view.Choices, engines.Choice{Number: i + 1, Label: offered.label})
	}
	return view
}
