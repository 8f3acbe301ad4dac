package steps

import (
	"slices"

	"github.com/brewrun/brewrun/engines"
)

// Registry is the steps that a program knows, in the order that it lists them.
type Registry []*Def

// Standard returns the steps of this package.
func Standard() Registry {
	return Registry{
		observeStep,
		chooseStep,
		navToStep,
		targetsStep,
		orbitStep,
		captureStep,
		dumpStep,
		assertStep,
		waitStep,
		advanceStep,
		moveStep,
		lookStep,
		pressStep,
		clickStep,
		fillStep,
		findStep,
		uploadStep,
		downloadStep,
		saveStep,
		loadStep,
		backStep,
		restartStep,
		logsStep,
		setStep,
		toolsStep,
		callStep,
		acknowledgeStep,
		playStep,
		sceneStep,
		testsStep,
	}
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
