package runner

import (
	"context"
	"fmt"
	"slices"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/steps"
)

var blurredNote = reporters.Note{Code: "image-blurred", Message: "A sensitive value was on the screen, so the image is blurred."}

// showsSecret reports whether a picture of the game might give a sensitive value away.
func (p *Player) showsSecret(ctx context.Context, game steps.Game) bool {
	masker := p.Game.Stage.Mask
	if !masker.HasSensitive() {
		return false
	}
	view, err := game.View(ctx)
	if err != nil {
		// A game that never has a view gives nothing to go by. One that fails to answer might be showing anything.
		return engines.AsError(err, engines.CodeInternal).Code != engines.CodeUnsupported
	}
	shown := []string{view.Text, view.Status}
	if view.Dialog != nil {
		shown = append(shown, view.Dialog.Title, view.Dialog.Text)
	}
	for _, choice := range view.Choices {
		shown = append(shown, choice.Label)
	}
	for _, input := range view.Inputs {
		if shown = append(append(shown, input.Label), input.Options...); input.Kind != "password" {
			shown = append(shown, fmt.Sprint(input.Value))
		}
	}
	return slices.ContainsFunc(shown, func(text string) bool { return masker.Text(text) != text })
}

// veil blurs the images that a step keeps while a sensitive value is on the screen.
type veil struct {
	steps.Recorder
	step   *reporters.Step
	needed func() bool
}

func (v veil) Attach(attachment steps.Attachment) (path string, err error) {
	// A contact sheet is made of the frames as they were.
	if (reporters.Evidence{Kind: attachment.Kind}).IsImage() && v.needed() {
		if attachment, err = attachment.Blurred(); err != nil {
			return "", err
		}
		if !wasBlurred(v.step) {
			v.step.Notes = append(v.step.Notes, blurredNote)
		}
	}
	return v.Recorder.Attach(attachment)
}

func wasBlurred(step *reporters.Step) bool { return slices.Contains(step.Notes, blurredNote) }
