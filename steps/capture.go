package steps

import (
	"context"

	"github.com/brewrun/brewrun/engines"
)

type captureArgs struct {
	AllowBlank bool `json:"allow_blank,omitempty" doc:"Accept a frame of one colour."`
	ImageBaseline
}

type captured struct {
	Path   string `json:"path" doc:"The image, within the output folder."`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}

var _ = standard(Spec{
	Name:  "capture",
	Doc:   "Take a PNG of the player's view and keep it as evidence. A frame of one colour fails.",
	Class: Read,
	Needs: Has[engines.Capturer],
}, func(ctx context.Context, env *Env, args captureArgs) (captured, error) {
	capturer, _ := Ability[engines.Capturer](env.Game, "capture")
	data, err := capturer.Capture(ctx)
	if err != nil {
		return captured{}, err
	}
	frame, err := decodeFrame(data)
	if err != nil {
		return captured{}, err
	}
	path, err := env.Recorder.Attach(Attachment{Kind: AttachImage, Suffix: ".png", Caption: env.Label, Data: data, Picture: frame})
	if err == nil && !args.AllowBlank {
		err = checkNotBlank(frame)
	}
	if err == nil {
		err = args.compare(env, frame)
	}
	return captured{path, frame.Bounds().Dx(), frame.Bounds().Dy()}, err
})
