package explore_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// randomStory links a dozen places at random, and works out their dead ends and the entrances to their soft locks.
func randomStory(seed uint64) (links map[string][]string, traps []string) {
	dice, places := rand.New(rand.NewPCG(seed, 1)), []string{"End"}
	for i := range 10 {
		places = append(places, fmt.Sprint("P", i))
	}
	links = map[string][]string{"Start": {"P0", "P1", "P2"}}
	for _, place := range places[1:] {
		for _, to := range dice.Perm(len(places))[:dice.IntN(3)] {
			if places[to] != place {
				links[place] = append(links[place], places[to])
			}
		}
	}
	// Each story also has a ring with no way out, which only some lead into.
	ring := pickPlace(dice, places[1:])
	links[ring], links["Ring"], links["Round"] = append(links[ring], "Ring"), []string{"Round"}, []string{"Ring"}
	doomed := func(place string) bool {
		return !slices.ContainsFunc(reachable(links, place), func(other string) bool { return len(links[other]) == 0 })
	}
	if doomed("Start") {
		return links, []string{"soft-lock Start"}
	}
	for _, place := range reachable(links, "Start") {
		if len(links[place]) == 0 && place != "End" {
			traps = append(traps, "dead-end "+place)
		}
		for _, to := range links[place] {
			if !doomed(place) && doomed(to) && !slices.Contains(traps, "soft-lock "+to) {
				traps = append(traps, "soft-lock "+to)
			}
		}
	}
	return links, traps
}

func pickPlace(dice *rand.Rand, places []string) string { return places[dice.IntN(len(places))] }

func reachable(links map[string][]string, from string) []string {
	seen := []string{from}
	for i := 0; i < len(seen); i++ {
		for _, to := range links[seen[i]] {
			if !slices.Contains(seen, to) {
				seen = append(seen, to)
			}
		}
	}
	return seen
}
