package steps

import (
	"context"
	"maps"
	"reflect"

	"github.com/brewrun/brewrun/engines"
)

// Binding runs a game's bind block and returns its result as a plain value.
type Binding func(ctx context.Context, args map[string]any) (any, error)

// For these steps a binding replaces only the engine's part, so that label
// matching, the arrival check and the frame checks still apply.
var adaptedArgs = map[string]reflect.Type{
	"observe": reflect.TypeFor[None](),
	"choose":  reflect.TypeFor[boundChoice](),
	"navTo":   reflect.TypeFor[engines.Destination](),
	"orbit":   reflect.TypeFor[engines.Shot](),
	"capture": reflect.TypeFor[None](),
	"dump":    reflect.TypeFor[boundDump](),
}

type boundChoice struct {
	engines.Choice
	Args map[string]any `json:"args"`
}

type boundDump struct {
	Target    string `json:"target,omitempty"`
	Component string `json:"component,omitempty"`
}

// Bindable reports whether a bind block may stand in for the step.
func (d *Def) Bindable() bool { return d.Needs != nil && !d.Drives && d.Name != "call" }

// BindingNeedsResult reports whether the step is judged by its binding's result.
func (d *Def) BindingNeedsResult() bool { return adaptedArgs[d.Name] != nil && d.Name != "choose" }

// BindingArgs is a binding's `args`: every name that it can read, null where not given.
func (d *Def) BindingArgs(given map[string]any) map[string]any {
	if adapted := adaptedArgs[d.Name]; adapted != nil {
		return withNulls(adapted, given)
	}
	return withNulls(d.Args, given)
}

func withNulls(argsType reflect.Type, given map[string]any) map[string]any {
	args := map[string]any{}
	for _, field := range Fields(argsType) {
		args[field.Name] = nil
	}
	maps.Copy(args, given)
	return args
}
