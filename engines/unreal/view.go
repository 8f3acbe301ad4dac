package unreal

import (
	"cmp"
	"context"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/unreal/endpoint"
)

var playWorldPrefix = engines.Pattern(`^` + playPrefix + `\d+_`)

type widgetList struct {
	Widgets []struct {
		Object   string
		Children []struct {
			Name, Text       string
			Enabled, Visible bool
			// Value marks a slider, which cannot be pressed.
			Value *float64
		}
	}
}

// Observe implements engines.Observer. The plugin lists buttons and check boxes, but no other text.
func (s *Session) Observe(ctx context.Context) (view engines.View, err error) {
	if err := s.slowPolling(ctx); err != nil {
		return view, err
	}
	world, err := s.reportOn(ctx, playerPawn, endpoint.Args{})
	view.Location = playWorldPrefix().ReplaceAllString(world.WorldName, "")
	if len(world.Actors) > 0 {
		view.Position = world.Actors[0].position()
	}
	if err != nil || !world.IsPIE || s.Refuses("choose") != nil {
		return view, err
	}
	list, err := endpoint.Decode[widgetList](s.client.Read(ctx, actionInput, endpoint.Args{"type": "widget_list"}))
	for _, owner := range list.Widgets {
		for _, child := range owner.Children {
			if !child.Visible || child.Value != nil {
				continue
			}
			choice := engines.Choice{Number: len(view.Choices) + 1, Label: cmp.Or(child.Text, child.Name), Target: owner.Object + "." + child.Name}
			if !child.Enabled {
				choice.Unavailable = "disabled"
			}
			view.Choices = append(view.Choices, choice)
		}
	}
	return view, err
}

// Unseen implements engines.PartialObserver.
func (s *Session) Unseen(field string) error {
	switch field {
	case "text", "inputs", "dialog", "status":
		return engines.Errorf(engines.CodeUnsupported, "an Unreal game gives no view.%s", field).WithHint("Read view.choices, or the variable behind it through a watch.")
	case "choices":
		return s.Refuses("choose")
	}
	return nil
}

// Choose implements engines.Chooser.
func (s *Session) Choose(ctx context.Context, choice engines.Choice, args map[string]any) error {
	if len(args) > 0 {
		return engines.Errorf(engines.CodeBadArguments, "an Unreal choice takes no args")
	}
	_, err := s.act(ctx, actionInput, endpoint.Args{"type": "widget_click", "widget": choice.Target})
	return err
}
