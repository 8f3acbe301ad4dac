package steps

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/brewrun/brewrun/engines"
)

const mostSaves = 100_000

type slotArgs struct {
	Name string `json:"name,omitempty" doc:"The save's name. The default is \"default\"."`
}

func (a slotArgs) slot() string     { return cmp.Or(a.Name, "default") }
func (a slotArgs) Describe() string { return Quote(a.slot()) }

var _ = standard(Spec{
	Name:  "save",
	Doc:   "Remember this moment under a name, for load. Saves last until the game stops.",
	Class: Play,
	Needs: Has[engines.Snapshotter],
}, func(ctx context.Context, env *Env, args slotArgs) (None, error) {
	if _, replaces := env.Memory.saves[args.slot()]; !replaces && len(env.Memory.saves) >= mostSaves {
		return None{}, engines.Errorf(engines.CodeLimit, "a game holds at most %d saves", mostSaves)
	}
	snapshot, err := env.Session.(engines.Snapshotter).Save(ctx)
	if err == nil {
		env.Memory.PutSave(args.slot(), snapshot)
	}
	return None{}, err
})

var _ = standard(Spec{
	Name:  "load",
	Doc:   "Return to a moment that save remembered.",
	Class: Play,
	Needs: Has[engines.Snapshotter],
}, func(ctx context.Context, env *Env, args slotArgs) (Seen, error) {
	snapshot, saved := env.Memory.saves[args.slot()]
	if !saved {
		return Seen{}, engines.Errorf(engines.CodeBadArguments, "there is no save named %s", args.Describe()).
			WithHint("%s", Suggest(args.slot(), slices.Collect(maps.Keys(env.Memory.saves))))
	}
	return env.After(ctx, env.Session.(engines.Snapshotter).Load(ctx, snapshot))
})

// PutSave stores a snapshot as the save step does.
func (m *Memory) PutSave(name string, snapshot engines.Snapshot) {
	if m.saves == nil {
		m.saves = map[string]engines.Snapshot{}
	}
	m.saves[name] = snapshot
}

// TakeSave removes what the save step stored, and returns it.
func (m *Memory) TakeSave(name string) engines.Snapshot {
	defer delete(m.saves, name)
	return m.saves[name]
}
