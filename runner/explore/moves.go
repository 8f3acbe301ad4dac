package explore

import (
	"cmp"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/steps"
)

// move is a step that a player could take.
type move struct {
	// id is the same for the same move in any state.
	id    string
	step  string
	given map[string]any
	// label and target are a choice's; input is the number of the input that it fills.
	label, target string
	input         int
	// skips marks a wait that ends as soon as something else is on offer.
	skips bool
}

const (
	waitStep = "wait"
	// The game time that is skipped in the hope of a change, with and without something else to do.
	shortSkip = 30 * time.Second
	longSkip  = 5 * time.Minute
)

func newMove(step string, given map[string]any) move {
	text, _ := json.Marshal(given)
	return move{id: step + string(text), step: step, given: given}
}

func choiceMove(view engines.View, choice engines.Choice, args map[string]any) move {
	given := steps.StableChoice(view, choice)
	if len(args) > 0 {
		given["args"] = args
	}
	chosen := newMove("choose", given)
	chosen.label, chosen.target = choice.Label, choice.Target
	return chosen
}

func (s *search) movesAt(r *rig, n *node, seen *sight) (moves []move) {
	for _, choice := range seen.view.Choices {
		switch {
		case choice.Unavailable != "":
			n.barred = append(n.barred, choice)
		case choice.Arguments == nil:
			moves = append(moves, choiceMove(seen.view, choice, nil))
		default:
			dice := rand.New(rand.NewPCG(uint64(s.Seed), hash(n.key, choice.Label)))
			samples, all := sampleArguments(choice.Arguments, s.Values, dice)
			n.guessed = n.guessed || !all
			for _, args := range samples {
				moves = append(moves, choiceMove(seen.view, choice, args))
			}
		}
	}
	if len(seen.view.Inputs) > 0 && r.can("fill") {
		moves = append(moves, s.fills(n, seen.view.Inputs)...)
	}
	if len(seen.targets) > 0 && r.can("navTo") {
		for _, target := range seen.targets {
			moves = append(moves, newMove("navTo", map[string]any{"target": target}))
		}
	}
	if dialog := seen.view.Dialog; dialog != nil && n.via.step == "choose" && n.via.given["args"] == nil {
		if n.prompted = strings.Contains(dialog.Title, "prompt, answered"); n.prompted {
			n.answers = answers(n, s.textsFor(n, "text")...)
		}
		if strings.Contains(dialog.Title, "confirm, answered") {
			n.answers = append(n.answers, answers(n, "OK", "Cancel")...)
		}
	}
	if r.can(waitStep) {
		moves = append(moves, s.waits(r, len(moves) == 0 && !n.goal)...)
	}
	return moves
}

// waits are the ways of letting time pass. A game with nothing else to do is given longer.
func (s *search) waits(r *rig, stuck bool) []move {
	wait := func(duration string) move { return newMove(waitStep, map[string]any{"duration": duration}) }
	switch {
	case steps.Has[engines.Ticker](r.player.Game.Session()) && r.can("advance"):
		return []move{newMove("advance", map[string]any{"ticks": 1}), wait("1s")}
	case steps.Has[engines.Skipper](r.player.Game.Session()):
		skip := wait(shortSkip.String())
		if stuck {
			skip = wait(longSkip.String())
		}
		skip.id, skip.skips = waitStep, true
		return []move{skip}
	case r.can("advance") && stuck:
		return []move{wait("1s"), wait("20s")}
	case r.can("advance"):
		return []move{wait("1s")}
	case stuck:
		return []move{wait("3s")}
	}
	return nil
}

func (s *search) fills(n *node, inputs []engines.Input) (moves []move) {
	for _, input := range inputs {
		var values []any
		switch input.Kind {
		case "file":
			n.guessed = true
		case "checkbox":
			values = []any{input.Value != true}
		case "radio":
			values = []any{true}
		case "select":
			values = anyOf(input.Options)
		default:
			n.guessed, values = true, anyOf(s.textsFor(n, input.Kind))
		}
		if n.via.input == input.Number && input.Kind != "checkbox" {
			continue // it would only replace what was just typed
		}
		for _, value := range values {
			if value != input.Value {
				given := inputName(inputs, input)
				given["value"] = value
				fill := newMove("fill", given)
				fill.input = input.Number
				moves = append(moves, fill)
			}
		}
	}
	return moves
}

// inputName names an input in the way least likely to change with the game.
func inputName(inputs []engines.Input, input engines.Input) map[string]any {
	namesake := func(other engines.Input) bool {
		return other.Number != input.Number && (steps.Loosely(other.Name) == steps.Loosely(input.Name) || strings.HasPrefix(steps.Loosely(other.Label), steps.Loosely(input.Name)))
	}
	if input.Name == "" || slices.ContainsFunc(inputs, namesake) {
		return map[string]any{"number": input.Number}
	}
	return map[string]any{"input": input.Name}
}

// answers repeats the choice that opened a native prompt or confirm, once for each text.
func answers(n *node, texts ...string) (moves []move) {
	for _, text := range texts {
		given := maps.Clone(n.via.given)
		given["args"] = map[string]any{"answer": text}
		answer := newMove("choose", given)
		answer.label, answer.target = n.via.label, cmp.Or(n.via.target, n.place)
		moves = append(moves, answer)
	}
	return moves
}

func anyOf(texts []string) []any {
	values := make([]any, len(texts))
	for i, text := range texts {
		values[i] = text
	}
	return values
}
