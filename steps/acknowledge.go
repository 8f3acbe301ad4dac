package steps

import (
	"context"

	"github.com/brewrun/brewrun/engines"
)

type acknowledgeArgs struct {
	AllowNone bool `json:"allow_none,omitempty" doc:"Pass when nothing is open."`
}

type acknowledged struct {
	Attention *engines.Notice `json:"attention" doc:"What was open: its id, severity, summary and messages."`
}

var _ = standard(Spec{
	Name:  "acknowledge",
	Doc:   "Read and close the attention item that the game holds open after an error. It fails if there is none, and it excuses nothing.",
	Class: Play,
	Needs: Has[engines.Acknowledger],
}, func(ctx context.Context, env *Env, args acknowledgeArgs) (acknowledged, error) {
	game := env.Session.(engines.Acknowledger)
	notice, err := game.Notice(ctx)
	switch {
	case err != nil || notice == nil && args.AllowNone:
		return acknowledged{}, err
	case notice == nil:
		return acknowledged{}, engines.Errorf(engines.CodeExpectation, "the game has no open attention item").
			WithHint("If there need not be one, set allow_none = true.")
	}
	return acknowledged{notice}, game.Acknowledge(ctx, notice.ID)
})
