package steps

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/steps/condition"
)

type dumpArgs struct {
	Target    string   `json:"target,omitempty" doc:"The object to read, by its path in the scene. Without it, the game's state."`
	Component string   `json:"component,omitempty" doc:"One component of the target."`
	Path      string   `json:"path,omitempty" doc:"Only this part, such as \"player.inventory[0]\"."`
	Depth     int      `json:"depth,omitempty" min:"1" max:"64" doc:"Levels to return; deeper values are summarised. The default is 1 with no other argument, else all."`
	Baseline  bool     `json:"baseline,omitempty" doc:"In a campaign: fail unless the state equals its baseline."`
	Ignore    []string `json:"ignore,omitempty" doc:"Paths that are not compared with the baseline, such as \"clock\" or \"enemies[*].id\"."`
}

func (a dumpArgs) Check() error {
	if a.Ignore != nil && !a.Baseline {
		return engines.Invalid("ignore", "ignore applies to a baseline. Add baseline = true.")
	}
	for _, path := range a.Ignore {
		if parts := condition.PathParts(strings.TrimPrefix(path, "state.")); len(parts) == 0 || slices.Equal(parts, []string{"*"}) {
			return engines.Invalid("ignore", "%q would leave nothing to compare.", path)
		}
	}
	return nil
}

func (a dumpArgs) Describe() string {
	if subject := strings.TrimSpace(strings.Join([]string{a.Target, a.Component, a.Path}, " ")); subject != "" {
		return Quote(subject)
	}
	return ""
}

func (a dumpArgs) ofObject() bool { return a.Target != "" || a.Component != "" }

func (a dumpArgs) Needs(game Game) bool {
	_, dumps := Ability[engines.Dumper](game, "dump")
	_, hasState := Ability[engines.StateReader](game, "dump")
	return a.ofObject() && dumps || !a.ofObject() && hasState
}

func (a dumpArgs) Vet(game engines.Vetter) error { return game.VetDump(a.Target, a.Component) }

var _ = standard(Spec{
	Name:    "dump",
	Doc:     "Read live state as JSON and keep it as evidence: the game's variables, or one object. With no arguments, a summary of the top level.",
	Returns: "The state itself.",
	Class:   Read,
	Needs:   func(s engines.Session) bool { return Has[engines.StateReader](s) || Has[engines.Dumper](s) },
}, func(ctx context.Context, env *Env, args dumpArgs) (any, error) {
	value, err := args.read(ctx, env)
	if err != nil {
		return nil, err
	}
	if !args.ofObject() && args.Path == "" && args.Depth == 0 && !args.Baseline {
		args.Depth = 1
	}
	if args.Depth > 0 {
		env.Whole, value = value, prune(value, args.Depth)
	}
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return nil, engines.Errorf(engines.CodeProtocol, "the state is not JSON: %w", err)
	}
	_, err = env.Recorder.Attach(Attachment{Kind: AttachState, Suffix: ".json", Caption: env.Label, Data: data})
	switch {
	case err != nil || !args.Baseline:
		return value, err
	case env.Baselines == nil:
		return nil, errNoBaselines()
	}
	return value, env.Baselines.State(args.Ignore)
})

func (a dumpArgs) read(ctx context.Context, env *Env) (any, error) {
	if a.ofObject() {
		dumper, _ := Ability[engines.Dumper](env.Game, "dump")
		object, err := dumper.Dump(ctx, a.Target, a.Component)
		if err != nil {
			return nil, err
		}
		return condition.Lookup(a.Target+a.Component, object, a.Path)
	}
	state, err := env.State(ctx, nil)
	if err != nil {
		return nil, err
	}
	return condition.Lookup(condition.State, state, strings.TrimPrefix(a.Path, "state."))
}

func prune(value any, depth int) any {
	switch container := value.(type) {
	case map[string]any:
		if depth == 0 && len(container) > 0 {
			return condition.Outline(container)
		}
		pruned := make(map[string]any, len(container))
		for key, item := range container {
			pruned[key] = prune(item, depth-1)
		}
		return pruned
	case []any:
		if depth == 0 && len(container) > 0 {
			return condition.Outline(container)
		}
		pruned := make([]any, len(container))
		for i, item := range container {
			pruned[i] = prune(item, depth-1)
		}
		return pruned
	}
	return value
}
