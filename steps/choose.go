package steps

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
)

type chooseArgs struct {
	Label    string         `json:"label,omitempty" doc:"The choice's text. An exact match wins; otherwise case, spacing and typographic quotes are ignored."`
	Number   int            `json:"number,omitempty" min:"1" doc:"The choice's number in the view, from 1."`
	Target   string         `json:"target,omitempty" doc:"Where the choice leads. With label, it tells equal labels apart."`
	Args     map[string]any `json:"args,omitempty" doc:"The choice's own arguments, where it takes some."`
	Expect   string         `json:"expect,omitempty" doc:"Text that the choice's label must contain: a guard for choosing by number or target."`
	Rejected string         `json:"rejected,omitempty" doc:"Fail unless the game rejects the choice with this code of its own."`
}

func (a chooseArgs) Check() error {
	if (a.Number > 0) == (a.Label != "" || a.Target != "") {
		return engines.Invalid("", `Give a label (as in label = "Open"), a target or both, or else a number. To guard a number, use expect.`)
	}
	return nil
}

func (a chooseArgs) Describe() string {
	switch {
	case a.Number > 0:
		return fmt.Sprintf("number %d", a.Number)
	case a.Label == "":
		return "to " + Quote(a.Target)
	case a.Target == "":
		return Quote(a.Label)
	}
	return Quote(a.Label) + " to " + Quote(a.Target)
}

// Chosen is the result of choose.
type Chosen struct {
	Choice engines.Choice `json:"choice" doc:"The choice that was taken."`
	Seen
	// Stable names the same choice without its number where that is possible, for recordings.
	Stable map[string]any `json:"-"`
}

var _ = standard(Spec{
	Name: "choose",
	Doc: "Take an offered choice (a link, dialog button, interaction or intent) by label, number or target, and return the new view. " +
		"It waits for the choice to appear, and fails if none or several match, or if a player could not take it.",
	Class: Play,
	Needs: Has[engines.Chooser],
}, func(ctx context.Context, env *Env, args chooseArgs) (Chosen, error) {
	var chosen Chosen
	err := env.Await(ctx, env.ForSubject(), func() (*engines.Error, error) {
		view, err := env.View(ctx)
		if err != nil {
			return nil, err
		}
		choice, problem := args.pick(view)
		if problem == nil {
			chosen = Chosen{Choice: choice, Stable: StableChoice(view, choice)}
			return nil, nil
		}
		problem.Location, problem.Choices = view.Location, Offers(view)
		if problem.Code == engines.CodeAmbiguousChoice || problem.Code == engines.CodeExpectation {
			return nil, problem
		}
		return problem, nil
	})
	if err != nil {
		return Chosen{}, err
	}
	chooser, _ := Ability[engines.Chooser](env.Game, "choose")
	chosen.Seen, err = env.After(ctx, args.verdict(chooser.Choose(ctx, chosen.Choice, args.Args)))
	return chosen, err
})

// verdict turns the expected rejection into success, and success into a failure.
func (a chooseArgs) verdict(err error) error {
	switch {
	case a.Rejected == "":
		return err
	case err == nil:
		return engines.Errorf(engines.CodeExpectation, "the game accepted %s, but was expected to reject it as %s", a.Describe(), Quote(a.Rejected))
	case errors.Is(err, engines.Rejection(a.Rejected)):
		return nil
	}
	return err
}

func labelOf(choice engines.Choice) string  { return choice.Label }
func targetOf(choice engines.Choice) string { return choice.Target }

func (a chooseArgs) matches(view engines.View) []engines.Choice {
	found := view.Choices
	if a.Number > 0 {
		found = slices.DeleteFunc(slices.Clone(found), func(choice engines.Choice) bool { return choice.Number != a.Number })
	}
	if a.Label != "" {
		found = Matching(found, a.Label, labelOf)
	}
	if a.Target != "" {
		found = Matching(found, a.Target, targetOf)
	}
	return found
}

func (a chooseArgs) pick(view engines.View) (engines.Choice, *engines.Error) {
	found := a.matches(view)
	switch {
	case len(found) == 0:
		return engines.Choice{}, engines.Errorf(engines.CodeNoSuchChoice, "there is no choice %s", a.Describe()).WithHint("%s", a.nearest(view))
	case len(found) > 1:
		var numbers []string
		for _, choice := range found {
			numbers = append(numbers, fmt.Sprint(choice.Number))
		}
		return engines.Choice{}, engines.Errorf(engines.CodeAmbiguousChoice, "%d choices match %s: numbers %s", len(found), a.Describe(), strings.Join(numbers, ", ")).
			WithHint("Add a target, or choose by number with expect.")
	}
	choice := found[0]
	switch {
	case !strings.Contains(Loosely(choice.Label), Loosely(a.Expect)):
		return choice, engines.Errorf(engines.CodeExpectation, "choice %d is %s, but %s was expected", choice.Number, Quote(choice.Label), Quote(a.Expect))
	case choice.Unavailable != "":
		return choice, engines.Errorf(engines.CodeChoiceUnavailable, "a player could not choose %s: %s", Quote(choice.Label), choice.Unavailable)
	}
	return choice, nil
}

func (a chooseArgs) nearest(view engines.View) string {
	if len(view.Choices) == 0 {
		return "Nothing is on offer here."
	}
	wanted, name := a.Label, labelOf
	if wanted == "" || len(Matching(view.Choices, wanted, labelOf)) > 0 {
		wanted, name = a.Target, targetOf
	}
	var names, containing []string
	for _, choice := range view.Choices {
		names = append(names, name(choice))
		if strings.Contains(Loosely(name(choice)), Loosely(wanted)) {
			containing = append(containing, name(choice))
		}
	}
	if wanted != "" && len(containing) == 1 {
		return fmt.Sprintf("Did you mean %s? It must match whole.", Quote(containing[0]))
	}
	return engines.DidYouMean(wanted, names)
}

// Offers lists the view's choices for an error.
func Offers(view engines.View) []string {
	offers := make([]string, len(view.Choices))
	for i, choice := range view.Choices {
		offers[i] = choice.Label
		if choice.Label == "" {
			offers[i] = "(no label) to " + choice.Target
		}
	}
	return offers
}

// StableChoice returns the arguments of choose that name the choice and are
// least likely to change with the game: its label, then its target, then its number.
func StableChoice(view engines.View, choice engines.Choice) map[string]any {
	unique := func(args chooseArgs) bool { return len(args.matches(view)) == 1 }
	switch {
	case choice.Label != "" && unique(chooseArgs{Label: choice.Label}):
		return map[string]any{"label": choice.Label}
	case choice.Label != "" && choice.Target != "" && unique(chooseArgs{Label: choice.Label, Target: choice.Target}):
		return map[string]any{"label": choice.Label, "target": choice.Target}
	case choice.Target != "" && unique(chooseArgs{Target: choice.Target}):
		return map[string]any{"target": choice.Target}
	case choice.Label != "":
		return map[string]any{"number": choice.Number, "expect": choice.Label}
	}
	return map[string]any{"number": choice.Number}
}
