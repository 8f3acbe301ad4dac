package steps

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/brewrun/brewrun/engines"
)

type fillArgs struct {
	Input  string `json:"input,omitempty" doc:"The input's label or name. It may be left out when there is only one."`
	Number int    `json:"number,omitempty" min:"1" doc:"The input's number in the view, from 1."`
	Value  any    `json:"value" doc:"Text or a number; true or false for a checkbox; an option's label for a list or a group of radio buttons."`
}

func (a fillArgs) Check() error {
	switch a.Value.(type) {
	case []any, map[string]any:
		return engines.Invalid("value", "The value must be text, a number, true or false.")
	}
	if a.Input != "" && a.Number > 0 {
		return engines.Invalid("", "Give input or number, not both.")
	}
	return nil
}

func (a fillArgs) Describe() string {
	return strings.TrimSpace(a.subject() + " with " + Quote(a.text()))
}

func (a fillArgs) subject() string {
	switch {
	case a.Number > 0:
		return fmt.Sprintf("number %d", a.Number)
	case a.Input != "":
		return Quote(a.Input)
	}
	return ""
}

func (a fillArgs) text() string {
	if a.Value == nil {
		return ""
	}
	return fmt.Sprint(a.Value)
}

var _ = standard(Spec{
	Name:  "fill",
	Doc:   "Type into a text box, tick a checkbox or pick an option, and return the new view. It waits for the input to appear.",
	Class: Play,
	Needs: Has[engines.Filler],
}, func(ctx context.Context, env *Env, args fillArgs) (Seen, error) {
	filler, _ := Ability[engines.Filler](env.Game, "fill")
	return env.After(ctx, env.onceInReach(ctx, func() error {
		view, err := env.View(ctx)
		if err != nil {
			return err
		}
		input, value, err := args.pick(view.Inputs)
		if err != nil {
			return err
		}
		return filler.Fill(ctx, input, value)
	}))
})

// inputLabel drops the punctuation that ends a prompt.
func inputLabel(input engines.Input) string { return strings.TrimRight(input.Label, ":?* ") }

func (a fillArgs) matches(inputs []engines.Input) []engines.Input {
	if a.Number > 0 {
		return slices.DeleteFunc(slices.Clone(inputs), func(input engines.Input) bool { return input.Number != a.Number })
	}
	if a.Input == "" {
		return inputs
	}
	if found := Matching(inputs, inputLabel(engines.Input{Label: a.Input}), inputLabel); len(found) > 0 {
		return found
	}
	return Matching(inputs, strings.TrimPrefix(a.Input, "$"), func(input engines.Input) string { return input.Name })
}

func (a fillArgs) pick(inputs []engines.Input) (engines.Input, any, error) {
	found := a.matches(inputs)
	isGroup := len(found) > 1 && !slices.ContainsFunc(found, func(input engines.Input) bool { return input.Kind != "radio" || input.Name != found[0].Name })
	switch {
	case len(found) == 0:
		return engines.Input{}, nil, engines.Errorf(engines.CodeNoSuchTarget, "%s", strings.TrimSpace("there is no input "+a.subject())).
			WithHint("%s", Suggest(a.Input, inputNames(inputs)))
	case isGroup:
		picked := Matching(found, a.text(), inputLabel)
		if len(picked) == 0 {
			return engines.Input{}, nil, a.noSuchOption(inputNames(found))
		}
		return picked[0], true, nil
	case len(found) > 1:
		return engines.Input{}, nil, engines.Errorf(engines.CodeAmbiguousChoice, "%d inputs match: %s", len(found), strings.Join(inputNames(found), ", ")).
			WithHint("Name one with input, or give its number.")
	}
	value, err := a.valueFor(found[0])
	return found[0], value, err
}

func (a fillArgs) valueFor(input engines.Input) (any, error) {
	switch input.Kind {
	case "checkbox", "radio":
		ticked, err := strconv.ParseBool(a.text())
		if err != nil {
			return nil, engines.Errorf(engines.CodeBadArguments, "a %s takes true or false, not %s", input.Kind, Quote(a.text()))
		}
		return ticked, nil
	case "select":
		options := Matching(input.Options, a.text(), func(option string) string { return option })
		if len(options) == 0 {
			return nil, a.noSuchOption(input.Options)
		}
		return options[0], nil
	case "file":
		return nil, engines.Errorf(engines.CodeBadArguments, "that input takes a file").WithHint("Use the upload step.")
	}
	return a.text(), nil
}

func (a fillArgs) noSuchOption(options []string) error {
	return engines.Errorf(engines.CodeNoSuchChoice, "there is no option %s", Quote(a.text())).WithHint("%s", Suggest(a.text(), options))
}

func inputNames(inputs []engines.Input) []string {
	names := make([]string, len(inputs))
	for i, input := range inputs {
		names[i] = cmp.Or(inputLabel(input), input.Name, fmt.Sprintf("number %d", input.Number))
	}
	return names
}
