package steps

import (
	"context"
	"time"

	"github.com/brewrun/brewrun/engines"
)

type pressArgs struct {
	Key      string           `json:"key" doc:"A character or a key's name, after any modifiers: \"e\", \"Enter\", \"ArrowUp\", \"Control+s\"."`
	Duration engines.Duration `json:"duration,omitempty" doc:"How long to hold it, in game time. Without this it is tapped."`
}

func (a pressArgs) Check() error {
	if a.Key == "" {
		return engines.Invalid("key", "Name a key, such as \"Enter\".")
	}
	return nil
}

func (a pressArgs) Describe() string {
	if a.Duration > 0 {
		return a.Key + " for " + a.Duration.String()
	}
	return a.Key
}

func (a pressArgs) Lasts() time.Duration { return a.Duration.Std() }

var _ = standard(Spec{
	Name:  "press",
	Doc:   "Press and release a key, and return the new view.",
	Class: Play,
	Needs: Has[engines.Presser],
}, func(ctx context.Context, env *Env, args pressArgs) (Seen, error) {
	presser, _ := Ability[engines.Presser](env.Game, "press")
	return env.After(ctx, presser.Press(ctx, engines.Keystroke(args)))
})
