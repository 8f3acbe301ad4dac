package steps

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/brewrun/brewrun/engines"
)

// Common is the attributes that every step takes.
type Common struct {
	When    *Condition       `json:"when,omitempty" doc:"Skip the step unless this condition holds."`
	Timeout engines.Duration `json:"timeout,omitempty" doc:"Wall-time limit, such as \"10s\"."`
	Seat    string           `json:"seat,omitempty" doc:"The seat to act and look as, in a game with several."`
}

// CommonFields lists the attributes of Common.
func CommonFields() []Field { return Fields(reflect.TypeFor[Common]()) }

// Call is one request to run a step.
type Call struct {
	Def *Def
	// Label names the result and the evidence.
	Label string
	Common
	// Args points to the step's argument struct.
	Args any
	// Given is the attributes as they were written, common ones included.
	Given map[string]any
}

// NewCall returns a call with no attributes set.
func (d *Def) NewCall() Call {
	return Call{Def: d, Args: reflect.New(d.Args).Interface(), Given: map[string]any{}}
}

// Call checks a request made of plain values. Its error names every problem.
func (d *Def) Call(given map[string]any, decoder Decoder) (Call, error) {
	call := d.NewCall()
	own, common := map[string]any{}, map[string]any{}
	for name, value := range given {
		call.Given[name] = value
		if _, isCommon := FindField(CommonFields(), name); isCommon {
			common[name] = value
		} else {
			own[name] = value
		}
	}
	err := errors.Join(decoder.Fill(call.Args, own), decoder.Fill(&call.Common, common))
	if err == nil {
		err = call.Check()
	}
	if err == nil {
		return call, nil
	}
	var details []string
	for _, problem := range Problems(err) {
		details = append(details, strings.TrimSpace(problem.Detail))
	}
	return Call{}, engines.Errorf(engines.CodeBadArguments, "%s: %s", d.Name, strings.Join(details, " "))
}

// Check finds problems across attributes.
func (c Call) Check() error {
	if args, ok := c.Args.(interface{ Check() error }); ok {
		return args.Check()
	}
	return nil
}

// Unconditional is the call without its `when`, which held, and may read results that a replay lacks.
func (c Call) Unconditional() Call {
	if c.When != nil {
		c.When, c.Given = nil, maps.Clone(c.Given)
		delete(c.Given, "when")
	}
	return c
}

// Summary is one line for people.
func (c Call) Summary() string {
	parts := []string{c.Def.Name, c.Label}
	if args, ok := c.Args.(interface{ Describe() string }); ok && args.Describe() != "" {
		parts[1] = args.Describe()
	}
	if c.Seat != "" {
		parts = append(parts, "as", c.Seat)
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

// Limit is the call's time limit, given the game's default.
func (c Call) Limit(gameDefault time.Duration) time.Duration {
	limits := []time.Duration{c.Timeout.Std(), c.Def.Timeout, gameDefault, 1}
	limit := limits[slices.IndexFunc(limits, func(limit time.Duration) bool { return limit > 0 })]
	if args, ok := c.Args.(interface{ Lasts() time.Duration }); ok {
		limit += args.Lasts()
	}
	return limit
}

// Conditions lists the conditions among the call's attributes, by attribute.
func (c Call) Conditions() map[string]*Condition {
	found := map[string]*Condition{}
	if c.When != nil {
		found["when"] = c.When
	}
	for _, field := range Fields(c.Def.Args) {
		if pointee(field.Type) != conditionType {
			continue
		}
		if condition, _ := field.Of(c.Args).(*Condition); condition != nil {
			found[field.Name] = condition
		}
	}
	return found
}

// Run does the step itself. Only the runner's step path calls it.
func (c Call) Run(ctx context.Context, env *Env) (any, error) {
	if binding := env.Bindings[c.Def.Name]; binding != nil && adaptedArgs[c.Def.Name] == nil {
		return binding(ctx, c.Def.BindingArgs(c.Given))
	}
	return c.Def.run(ctx, env, c.Args)
}
