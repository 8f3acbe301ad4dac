package steps

import (
	"context"
	"strings"

	"github.com/brewrun/brewrun/engines"
)

type observeArgs struct {
	SinceLast bool `json:"since_last,omitempty" doc:"Leave out text that the last observation or action already returned."`
	Offset    int  `json:"offset,omitempty" min:"0" doc:"Start the text at this character."`
	Limit     int  `json:"limit,omitempty" min:"1" doc:"Return at most this many characters of text."`
}

// Observation is the result of observe.
type Observation struct {
	engines.View
	Unchanged  bool `json:"unchanged,omitempty" doc:"With since_last: the text is as it was."`
	Offset     int  `json:"offset,omitempty" doc:"Where the text that was returned starts."`
	NextOffset int  `json:"next_offset,omitempty" doc:"Where the rest of the text starts, if some was left out."`
}

// SeenView returns the view.
func (o Observation) SeenView() *engines.View { return &o.View }

var _ = standard(Spec{
	Name:  "observe",
	Doc:   "Return what the player sees: location, text, numbered choices, inputs and any open dialog.",
	Class: Read,
	Needs: Has[engines.Observer],
}, func(ctx context.Context, env *Env, args observeArgs) (Observation, error) {
	view, err := env.View(ctx)
	if err != nil {
		return Observation{}, err
	}
	result := Observation{View: view}
	// Offsets count from the start of the whole text, so paging and since_last combine.
	start, text := args.Offset, []rune(view.Text)
	if last := env.Memory.lastSeen[env.Seat]; args.SinceLast && start == 0 && last != nil && last.Location == view.Location && strings.HasPrefix(view.Text, last.Text) {
		start, result.Unchanged = len([]rune(last.Text)), view.Text == last.Text
	}
	env.sawLast(&view)
	if start > len(text) {
		return Observation{}, engines.Errorf(engines.CodeBadArguments, "offset %d is past the text's %d characters", start, len(text))
	}
	if args.Limit > 0 && args.Limit < len(text)-start {
		result.NextOffset = start + args.Limit
		text = text[:result.NextOffset]
	}
	result.Text, result.Offset = string(text[start:]), start
	return result, nil
})
