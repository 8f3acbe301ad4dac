package hcl

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/brewrun/brewrun/steps/condition"

	"github.com/brewrun/brewrun/engines"
)

// Input is a typed launch option that a scenario or an agent may set.
type Input struct {
	Block
	// Type is string, number, integer or bool.
	Type        string
	Description string         `json:"description,omitempty"`
	Default     any            `json:"default,omitempty"`
	Enum        []any          `json:"enum,omitempty"`
	Min         *float64       `json:"min,omitempty"`
	Max         *float64       `json:"max,omitempty"`
	MaxLength   int            `json:"max_length,omitempty" min:"1" max:"65536"`
	Pattern     *regexp.Regexp `json:"pattern,omitempty"`
	// Profiles limits where it applies.
	Profiles []string `json:"profiles,omitempty"`

	block *hclsyntax.Block
}

var inputTypes = map[string]cty.Type{"string": cty.String, "number": cty.Number, "integer": cty.Number, "bool": cty.Bool}

var inputOwnAttributes = []string{"type", "args", "env"}

const defaultInputLength = 1024

func (l *loader) loadInput(game *Game, name string, block *hclsyntax.Block) *Input {
	input := &Input{Block: Block{name, l.sourceAt(block.Range())}, Type: "string", MaxLength: defaultInputLength, block: block}
	noBlocks(block, l.found)
	game.NewScope().decode(block, l.found, inputOwnAttributes, input)
	if attribute := block.Body.Attributes["type"]; attribute != nil {
		if keyword := hcl.ExprAsKeyword(attribute.Expr); inputTypes[keyword] == cty.NilType {
			l.found.add(attribute.Expr.Range(), "Invalid type", "An input is a string, number, integer or bool, written without quotes.")
		} else {
			input.Type = keyword
		}
	}
	if game.launch == nil || block.Body.Attributes["args"] == nil && block.Body.Attributes["env"] == nil {
		l.found.add(block.DefRange(), "Invalid input", "An input needs args or env, and a game with a launch block; otherwise it would do nothing.")
	}
	for _, profile := range input.Profiles {
		if named(game.Profiles, profile) == nil {
			place(block, "Unknown profile", game.unknownProfile("profiles", profile), l.found)
		}
	}
	place(block, "Invalid input", input.checkBoundsApply(), l.found)
	if input.Default != nil {
		if _, err := input.accept(input.Default); err != nil {
			place(block, "Invalid value", engines.Invalid("default", "%v.", err), l.found)
		}
	}
	place(block, "Invalid input", input.layer(game, cty.UnknownVal(inputTypes[input.Type]), l.found).checkEnv(), l.found)
	return input
}

func (i *Input) checkBoundsApply() error {
	for attribute, wanted := range map[string]cty.Type{"min": cty.Number, "max": cty.Number, "pattern": cty.String, "max_length": cty.String} {
		if i.block.Body.Attributes[attribute] != nil && inputTypes[i.Type] != wanted {
			return engines.Invalid(attribute, "%s does not apply to a %s.", attribute, i.Type)
		}
	}
	return nil
}

// checkInputsApart refuses two inputs that set one variable, since one would be lost.
func (l *loader) checkInputsApart(game *Game) {
	setBy := map[string]*Input{}
	for _, input := range game.Inputs {
		attribute := input.block.Body.Attributes["env"]
		if attribute == nil {
			continue
		}
		env := game.inputScope(cty.UnknownVal(inputTypes[input.Type])).evaluate(attribute.Expr, l.found)
		if !env.Type().IsObjectType() {
			continue
		}
		for _, name := range attributeNames(env) {
			if other := setBy[name]; other != nil && other.sharesProfileWith(input) {
				l.found.add(attribute.Expr.Range(), "Invalid input", "The input %q also sets %s.", other.Name, name)
			}
			setBy[name] = input
		}
	}
}

func (i *Input) appliesTo(profile string) bool {
	return i.Profiles == nil || slices.Contains(i.Profiles, profile)
}

func (i *Input) sharesProfileWith(other *Input) bool {
	return i.Profiles == nil || slices.ContainsFunc(i.Profiles, other.appliesTo)
}

func (g *Game) inputScope(value cty.Value) *Scope {
	return g.launchScope().with("self", cty.ObjectVal(map[string]cty.Value{"value": value}))
}

// layer evaluates the input's args and env for a value.
func (i *Input) layer(game *Game, value cty.Value, found *problems) (added layer) {
	// A switch that does not mention its value applies only when it is on.
	if value.RawEquals(cty.False) && !i.readsValue() {
		return added
	}
	others := slices.DeleteFunc(slices.Collect(maps.Keys(i.block.Body.Attributes)), func(name string) bool { return name == "args" || name == "env" })
	game.inputScope(value).decode(i.block, found, others, &added)
	return added
}

func (i *Input) readsValue() bool {
	for _, attribute := range i.block.Body.Attributes {
		if slices.ContainsFunc(attribute.Expr.Variables(), func(t hcl.Traversal) bool { return t.RootName() == "self" }) {
			return true
		}
	}
	return false
}

// accept converts a given value to the input's type and checks its bounds.
func (i *Input) accept(given any) (cty.Value, error) {
	value, err := convert.Convert(fromPlain(given), inputTypes[i.Type])
	if err != nil || value.IsNull() || i.Type == "integer" && !value.AsBigFloat().IsInt() {
		return cty.NilVal, fmt.Errorf("the input %q is of type %s, not %s", i.Name, i.Type, condition.Show(given))
	}
	if problem := i.outOfBounds(value); problem != "" {
		return cty.NilVal, fmt.Errorf("the input %q cannot be %s: %s", i.Name, condition.Show(given), problem)
	}
	return value, nil
}

func (i *Input) outOfBounds(value cty.Value) string {
	plain := toPlain(value)
	if i.Enum != nil && !slices.ContainsFunc(i.Enum, func(allowed any) bool { return reflect.DeepEqual(allowed, plain) }) {
		return "it must be one of " + condition.Show(i.Enum)
	}
	switch value.Type() {
	case cty.Number:
		switch number, _ := value.AsBigFloat().Float64(); {
		case i.Min != nil && number < *i.Min:
			return fmt.Sprintf("it must be at least %g", *i.Min)
		case i.Max != nil && number > *i.Max:
			return fmt.Sprintf("it must be at most %g", *i.Max)
		}
	case cty.String:
		switch text := value.AsString(); {
		case utf8.RuneCountInString(text) > i.MaxLength:
			return fmt.Sprintf("it must have at most %d characters", i.MaxLength)
		case strings.ContainsAny(text, "\x00\uE000"): // the second would let a value ask for the token
			return "it holds a character that cannot be passed to a game"
		case i.Pattern != nil && !regexp.MustCompile(`^(?:`+i.Pattern.String()+`)$`).MatchString(text):
			return "all of it must match " + i.Pattern.String()
		}
	}
	return ""
}
