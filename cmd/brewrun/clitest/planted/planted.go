// Package planted generates Twee stories with faults behind conditions, and their clean twins.
package planted

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Formats are the story formats that it can write.
var Formats = []string{"sugarcube-2", "harlowe-3", "chapbook-2"}

// Endings is true where a generated story is meant to end.
const Endings = "view.location == 'End'"

// Faults are those of a faulty story, as "KIND LOCATION".
var Faults = []string{"error Vault", "broken-link Bank", "dead-end Tomb", "soft-lock Maze"}

// dialect is how a format writes things. In conditions, variables begin with $.
type dialect struct {
	// start declares the variables; set and add begin a passage.
	start, set, add   string
	when, box, broken string
	equals, visits    string
}

var dialects = map[string]dialect{
	"sugarcube-2": {
		start: "<<set $key to 0, $gold to 0, $word to \"\">>", set: "<<set $%s to 1>>", add: "<<set $%[1]s to $%[1]s + 1>>",
		when: "<<if %s>>%s<</if>>", box: `<<textbox "$word" "">>`, broken: "<<run lock.turn()>>", equals: "is", visits: "visited()",
	},
	"harlowe-3": {
		start: "(set: $key to 0, $gold to 0, $word to \"\")", set: "(set: $%s to 1)", add: "(set: $%s to it + 1)",
		when: "(if: %s)[ %s ]", box: "(input: bind $word)", broken: `(print: 1 + "one")`, equals: "is", visits: "visits",
	},
	"chapbook-2": {
		start: "key: 0\ngold: 0\nword: ''\n--", set: "%s: 1\n--", add: "%[1]s: %[1]s + 1\n--",
		when: "[if %s]\n%s\n[continue]", box: "{text input for: 'word'}", broken: "[JavaScript]\nlock.turn();", equals: "===", visits: "passage.visits",
	},
}

// Story scatters the rooms over two halls by the seed, which also sets the thresholds and the word.
// It has an error behind an item, a broken link behind a counter, a dead end behind a
// visit count, and a soft lock behind a typed word.
func Story(format string, seed uint64, faulty bool) string {
	d, dice := dialects[format], rand.New(rand.NewPCG(seed, 0))
	when := func(condition, text string) string {
		if format == "chapbook-2" {
			condition = strings.ReplaceAll(condition, "$", "")
		}
		return "\n" + fmt.Sprintf(d.when, condition, text) + "\n"
	}
	either := func(bad, good string) string { return map[bool]string{true: bad, false: good}[faulty] }
	word := []string{"XYZZY", "PLUGH", "MELLON"}[dice.IntN(3)]
	rooms := [][2]string{
		{"Shed", fmt.Sprintf(d.set, "key") + "\nYou take the key."},
		{"Door", "A locked door." + when("$key > 0", "[[Unlock->Vault]]")},
		{"Mine", fmt.Sprintf(d.add, "gold") + "\nYou dig."},
		{"Bank", "A teller." + when(fmt.Sprint("$gold >= ", 3+dice.IntN(2)), "[[Deposit->"+either("Safe", "Hall")+"]]")},
		{"Chapel", "Candles." + when(fmt.Sprint(d.visits, " >= ", 3+dice.IntN(2)), "[[Descend->Tomb]]")},
		{"Gate", "It is carved with " + word + ".\n" + d.box + "\n[[Speak->Echo]]"},
	}
	dice.Shuffle(len(rooms), func(a, b int) { rooms[a], rooms[b] = rooms[b], rooms[a] })
	var story strings.Builder
	passage := func(name, text string) { fmt.Fprintf(&story, ":: %s\n%s\n\n", name, text) }
	halls := map[string]string{"Hall": "[[Yard]] [[Leave->End]]", "Yard": "[[Hall]]"}
	for i, room := range rooms {
		hall := []string{"Hall", "Yard"}[i%2]
		halls[hall] += " [[" + room[0] + "]]"
		passage(room[0], room[1]+"\n[[Back->"+hall+"]]")
	}
	passage("Start", d.start+"\n[[Begin->Hall]]")
	passage("Hall", halls["Hall"])
	passage("Yard", halls["Yard"])
	passage("Vault", "[[Back->Hall]]\n"+either(d.broken, "Gold."))
	passage("Tomb", "Bones. "+either("", "[[Climb->Hall]]"))
	passage("Echo", "Your voice echoes."+when("$word "+d.equals+` "`+word+`"`, "[[Enter->Maze]]")+"[[Back->Hall]]")
	passage("Maze", "[[Left->Hedge]]")
	passage("Hedge", "[[Right->Maze]] "+either("", "[[Out->Hall]]"))
	passage("End", "The end.")
	return story.String()
}
