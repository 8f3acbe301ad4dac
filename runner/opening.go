package runner

import (
	"context"
	"slices"
	"strconv"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/steps"
)

const openingChoices = 3

// Opening plays a game's first few choices, and returns them as the steps of a
// first scenario. If the game goes wrong, the steps lead up to that failure.
func (s *Stage) Opening(ctx context.Context, setup *hcl.Setup) ([]steps.Call, *engines.Error) {
	game := s.NewGame(setup)
	defer func() { _ = game.Close(ctx, false) }()
	o := opening{player: game.NewPlayer("init", nil), registry: s.Steps}
	start := o.player.Start(ctx)
	if start.Err != nil {
		return []steps.Call{s.Steps.Find("observe").NewCall()}, start.Err
	}
	view := start.View()
	o.expect(ctx, view)
	o.capture(ctx, "start")
	for view != nil && o.failure == nil && len(o.taken) < openingChoices {
		choice, ok := o.pick(*view)
		if !ok {
			break
		}
		view = o.play(ctx, "choose", "", steps.StableChoice(*view, choice)).View()
		o.expect(ctx, view)
	}
	if len(o.taken) > 0 {
		o.capture(ctx, "end")
	}
	return o.calls, o.failure
}

type opening struct {
	player   *Player
	registry steps.Registry
	calls    []steps.Call
	taken    []string
	visited  []string
	failure  *engines.Error
}

func (o *opening) play(ctx context.Context, step, label string, given map[string]any) (outcome Outcome) {
	if o.failure != nil {
		return outcome
	}
	call, err := o.registry.Call(step, given, steps.Decoder{})
	if call.Label, o.failure = label, asFailure(err); err == nil {
		outcome = o.player.Do(ctx, call)
		o.calls, o.failure = append(o.calls, call), outcome.Err
	}
	return outcome
}

// A story may well open on a black screen, so that is recorded rather than failed.
func (o *opening) capture(ctx context.Context, label string) {
	if err := o.play(ctx, "capture", label, nil).Err; err != nil && err.Code == engines.CodeBlankFrame {
		o.calls, o.failure = o.calls[:len(o.calls)-1], nil
		o.play(ctx, "capture", label, map[string]any{"allow_blank": true})
	}
}

func (o *opening) expect(ctx context.Context, view *engines.View) {
	if view == nil || view.Location == "" || slices.Contains(o.visited, view.Location) {
		return
	}
	o.visited = append(o.visited, view.Location)
	o.play(ctx, "assert", "", map[string]any{"that": "view.location == " + steps.ConditionText(view.Location)})
}

// pick prefers a link to somewhere new.
func (o *opening) pick(view engines.View) (engines.Choice, bool) {
	key := func(choice engines.Choice) string { return view.Location + strconv.Itoa(choice.Number) + choice.Label }
	open := slices.DeleteFunc(slices.Clone(view.Choices), func(choice engines.Choice) bool {
		return choice.Unavailable != "" || slices.Contains(o.visited, choice.Target) || slices.Contains(o.taken, key(choice))
	})
	if len(open) == 0 {
		return engines.Choice{}, false
	}
	choice := open[max(0, slices.IndexFunc(open, func(choice engines.Choice) bool { return choice.Target != "" }))]
	o.taken = append(o.taken, key(choice))
	return choice, true
}
