package steps

import (
	"context"
	"fmt"
	"strings"

	"github.com/brewrun/brewrun/engines"
)

type clickArgs struct {
	Text     string   `json:"text,omitempty" doc:"The text to click, ignoring case. A whole label wins over part of one."`
	Selector string   `json:"selector,omitempty" doc:"A CSS selector on the web, or an object's path. With text, it narrows the search."`
	Exact    bool     `json:"exact,omitempty" doc:"Match only a whole label."`
	X        *float64 `json:"x,omitempty" doc:"Pixels from the left of a capture, for games drawn on a canvas."`
	Y        *float64 `json:"y,omitempty" doc:"Pixels from the top."`
}

func (a clickArgs) locator() engines.Locator {
	return engines.Locator{Text: a.Text, Selector: a.Selector, Exact: a.Exact}
}

func (a clickArgs) Check() error {
	if (a.X == nil) != (a.Y == nil) || (a.X == nil) == (a.Text == "" && a.Selector == "") {
		return engines.Invalid("", "Give text, a selector or both, or else x and y.")
	}
	return checkLocator(a.locator())
}

func (a clickArgs) Describe() string {
	if a.X != nil && a.Y != nil {
		return fmt.Sprintf("at %v, %v", *a.X, *a.Y)
	}
	return describeLocator(a.locator())
}

var _ = standard(Spec{
	Name: "click",
	Doc: "Click anything on screen, in sidebars, menus and frames too, by text, selector or position, and return the new view. " +
		"It waits for the thing to appear, and fails if none or several match, or if a player could not click it.",
	Class: Play,
	Needs: Has[engines.Clicker],
}, func(ctx context.Context, env *Env, args clickArgs) (Seen, error) {
	clicker, _ := Ability[engines.Clicker](env.Game, "click")
	return env.After(ctx, env.onceInReach(ctx, func() error {
		return clicker.Click(ctx, engines.Click{Locator: args.locator(), X: args.X, Y: args.Y})
	}))
})

// onceInReach tries an action until its subject is there to be used. Those
// refusals mean that nothing reached the game, so trying again repeats nothing.
func (e *Env) onceInReach(ctx context.Context, action func() error) error {
	return e.Await(ctx, e.ForSubject(), func() (*engines.Error, error) {
		err := action()
		if err == nil {
			return nil, nil
		}
		if refusal := engines.AsError(err, engines.CodeInternal); refusal.Code == engines.CodeNoSuchTarget || refusal.Code == engines.CodeChoiceUnavailable {
			return refusal, nil
		}
		return nil, err
	})
}

func checkLocator(locator engines.Locator) error {
	switch {
	case locator.Text != "" && Loosely(locator.Text) == "":
		return engines.Invalid("text", "The text is only spacing, so it would match everything.")
	case locator.Exact && locator.Text == "":
		return engines.Invalid("exact", "exact applies to text, and there is none.")
	}
	return nil
}

func describeLocator(locator engines.Locator) string {
	if locator.Text == "" {
		return locator.Selector
	}
	return strings.TrimSpace(Quote(locator.Text) + " " + locator.Selector)
}
