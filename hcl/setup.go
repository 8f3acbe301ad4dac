package hcl

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/steps"
)

// Setup is a game with its profile and inputs settled: all that starting it takes.
type Setup struct {
	Game    *Game
	Profile string
	// Inputs holds the values that were given, without the defaults.
	Inputs map[string]any
	Config engines.Config
	// Launch is nil unless the game has a launch block.
	Launch *engines.LaunchSpec
	// Running is the identity of a copy that is already up, and is played instead of launching one.
	Running string
}

// Identity names a game that exists once on this machine, and is otherwise empty.
func (s *Setup) Identity() string {
	if s.Running != "" {
		return s.Running
	}
	if s.Launch != nil && s.Launch.Store != "" {
		return "store:" + s.Launch.AppID
	}
	if shared, ok := s.Config.(engines.Shared); ok {
		return shared.Identity(s.Launch != nil)
	}
	return ""
}

// Attached reports whether the game is already running, and so cannot be started afresh.
func (s *Setup) Attached() bool { return s.Running != "" || s.Launch == nil && s.Identity() != "" }

// ExistsOnce reports whether no second copy can be started beside one that is running.
func (s *Setup) ExistsOnce() bool {
	return s.Identity() != "" || s.Game.Instances == 1 && s.Launch != nil
}

// Setup settles a profile, which may be empty for the default, and inputs. Its
// error joins an *engines.AttributeError for each problem.
func (g *Game) Setup(profile string, inputs map[string]any) (*Setup, error) {
	setup := &Setup{Game: g, Profile: cmp.Or(profile, g.DefaultProfile), Inputs: inputs, Config: g.config}
	var layers []layer
	var errs []error
	if g.launch != nil {
		layers = append(layers, g.launch.layer)
	}
	if chosen := named(g.Profiles, setup.Profile); chosen != nil {
		setup.Config, layers = chosen.config, append(layers, chosen.layer)
	} else if profile != "" {
		errs = append(errs, g.unknownProfile("profile", profile))
	}
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		if named(g.Inputs, name) == nil {
			errs = append(errs, engines.Invalid("inputs", "The game %q has no input %q. %s", g.Name, name, steps.Suggest(name, Names(g.Inputs))))
		}
	}
	for _, input := range g.Inputs {
		added, err := g.applyInput(input, setup)
		layers, errs = append(layers, added), append(errs, err)
	}
	if g.launch != nil {
		setup.Launch = g.launchSpec(setup.Profile, layers)
	}
	return setup, errors.Join(errs...)
}

func (g *Game) applyInput(input *Input, setup *Setup) (layer, error) {
	given := setup.Inputs[input.Name]
	switch applies := input.appliesTo(setup.Profile); {
	case given != nil && !applies:
		return layer{}, engines.Invalid("inputs", "The input %q applies only to the profiles %q.", input.Name, input.Profiles)
	case given == nil && (!applies || input.Default == nil):
		return layer{}, nil
	case given == nil:
		given = input.Default
	}
	value, err := input.accept(given)
	if err != nil {
		return layer{}, engines.Invalid("inputs", "%s.", capitalised(err.Error()))
	}
	var found problems
	added := input.layer(g, value, &found)
	if found.count > 0 {
		return layer{}, engines.Invalid("inputs", "The input %q cannot be applied: %s", input.Name, found.found[0].Detail)
	}
	return added, added.checkEnv()
}

func (g *Game) launchSpec(profile string, layers []layer) *engines.LaunchSpec {
	spec := &engines.LaunchSpec{
		Game: g.Name, Profile: profile, Command: engines.Command{Argv: g.launch.Command},
		Store: g.launch.Store, AppID: g.launch.AppID, ProcessName: g.launch.ProcessName, Grace: g.launch.Grace,
		Hooks: map[string]engines.Hook{},
	}
	for _, added := range layers {
		added.applyTo(&spec.Command)
		maps.Copy(spec.Hooks, added.hooks)
	}
	return spec
}

func (g *Game) unknownProfile(attribute, name string) error {
	return engines.Invalid(attribute, "The game %q has no profile %q. %s", g.Name, name, steps.Suggest(name, Names(g.Profiles)))
}
