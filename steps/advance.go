package steps

import (
	"context"
	"fmt"
	"time"

	"github.com/brewrun/brewrun/engines"
)

type advanceArgs struct {
	Ticks    int              `json:"ticks,omitempty" min:"1" doc:"Simulation ticks or frames."`
	Duration engines.Duration `json:"duration,omitempty" doc:"Game time, such as \"2m\"."`
}

func (a advanceArgs) Check() error {
	return OneOf([]string{"ticks", "duration"}, a.Ticks > 0, a.Duration > 0)
}

func (a advanceArgs) Describe() string {
	if a.Ticks > 0 {
		return fmt.Sprintf("%d ticks", a.Ticks)
	}
	return a.Duration.String()
}

func (a advanceArgs) Lasts() time.Duration { return a.Duration.Std() }

var _ = standard(Spec{
	Name:  "advance",
	Doc:   "Move game time on by ticks or a duration, faster than real time where the engine allows.",
	Class: Play,
	Needs: Has[engines.Advancer],
}, func(ctx context.Context, env *Env, args advanceArgs) (Seen, error) {
	return env.After(ctx, env.Session.(engines.Advancer).Advance(ctx, engines.Span(args)))
})
