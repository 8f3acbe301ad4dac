package steps

import (
	"context"
	"strings"
	"time"

	"github.com/brewrun/brewrun/engines"
)

type waitArgs struct {
	Until    *Condition       `json:"until,omitempty" doc:"A condition to wait for."`
	Text     string           `json:"text,omitempty" doc:"Text to wait for in the view, ignoring case, spacing and emphasis."`
	Duration engines.Duration `json:"duration,omitempty" doc:"How long to wait: game time where the engine has a clock, else wall time."`
}

func (a waitArgs) Check() error {
	if a.Text != "" && bareText(a.Text) == "" {
		return engines.Invalid("text", "The text is only spacing or emphasis marks, so it would always be found.")
	}
	return OneOf([]string{"until", "text", "duration"}, a.Until != nil, a.Text != "", a.Duration > 0)
}

func (a waitArgs) Describe() string {
	switch {
	case a.Until != nil:
		return "until " + a.Until.String()
	case a.Text != "":
		return "for " + Quote(a.Text)
	}
	return a.Duration.String()
}

func (a waitArgs) Lasts() time.Duration { return a.Duration.Std() }

func (a waitArgs) Needs(game Game) bool {
	_, observes := Ability[engines.Observer](game, "observe")
	return observes || a.Text == ""
}

var _ = standard(Spec{
	Name:  "wait",
	Doc:   "Let the game run until a condition holds, until some text appears, or for a duration. Where brewrun owns the clock, game time is skipped rather than awaited.",
	Class: Play,
}, func(ctx context.Context, env *Env, args waitArgs) (Seen, error) {
	wait := Wait{Wall: -1, GameTime: waitGameTime}
	switch {
	case args.Until != nil:
		return env.After(ctx, env.Await(ctx, wait, env.probe(ctx, args.Until, func(explained string) *engines.Error {
			return engines.Errorf(engines.CodeTimeout, "waited in vain until %s", explained)
		})))
	case args.Text != "":
		return env.After(ctx, env.Await(ctx, wait, env.textProbe(ctx, args.Text)))
	}
	if advancer, ok := Ability[engines.Advancer](env.Game, "advance"); ok {
		return env.After(ctx, advancer.Advance(ctx, engines.Span{Duration: args.Duration}))
	}
	if !sleep(ctx, args.Duration.Std(), nil) {
		return Seen{}, ctx.Err()
	}
	return env.After(ctx, nil)
})

var emphasis = strings.NewReplacer("*", "", "_", "", "`", "", `\`, "")

func bareText(text string) string { return Loosely(emphasis.Replace(text)) }

func (e *Env) textProbe(ctx context.Context, text string) Probe {
	wanted := bareText(text)
	return func() (*engines.Error, error) {
		view, err := e.View(ctx)
		if err != nil {
			return nil, err
		}
		shown := []string{view.Text, view.Status}
		if view.Dialog != nil {
			shown = append(shown, view.Dialog.Title, view.Dialog.Text)
		}
		for _, choice := range view.Choices {
			shown = append(shown, choice.Label)
		}
		for _, part := range shown {
			if strings.Contains(bareText(part), wanted) {
				return nil, nil
			}
		}
		return engines.Errorf(engines.CodeTimeout, "waited in vain for the text %s", Quote(text)), nil
	}
}
