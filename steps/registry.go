package steps

import (
	"cmp"
	"context"
	"slices"

	"github.com/brewrun/brewrun/engines"
)

// Registry is the steps that a program knows, in the order that it lists them.
type Registry []*Def

var standardSteps Registry

// standard defines a step of this package, which is all that it takes to list it.
func standard[A, R any](spec Spec, run func(ctx context.Context, env *Env, args A) (R, error)) *Def {
	def := Define(spec, run)
	standardSteps = append(standardSteps, def)
	return def
}

// Standard returns the steps of this package and the others given, by class and then by name.
func Standard(others ...*Def) Registry {
	classes := []Class{Read, Play, Lifecycle}
	return slices.SortedFunc(slices.Values(slices.Concat(standardSteps, others)), func(a, b *Def) int {
		return cmp.Or(slices.Index(classes, a.Class)-slices.Index(classes, b.Class), cmp.Compare(a.Name, b.Name))
	})
}

// Find returns the named step, or nil.
func (r Registry) Find(name string) *Def {
	if at := slices.IndexFunc(r, func(def *Def) bool { return def.Name == name }); at >= 0 {
		return r[at]
	}
	return nil
}

// Names lists the steps' names.
func (r Registry) Names() []string {
	names := make([]string, len(r))
	for i, def := range r {
		names[i] = def.Name
	}
	return names
}

// Call checks a request made of plain values (see engines.DecodeJSON).
func (r Registry) Call(name string, given map[string]any, decoder Decoder) (Call, error) {
	def := r.Find(name)
	if def == nil {
		return Call{}, engines.Errorf(engines.CodeBadArguments, "there is no step %q", name).
			WithHint("%s", Suggest(name, r.Names()))
	}
	return def.Call(given, decoder)
}
