package steps

import (
	"context"
	"time"

	"github.com/brewrun/brewrun/engines"
)

// Editors compile and reload on the way into play mode or a level.
const editorTimeout = 3 * time.Minute

type playArgs struct {
	Playing *bool `json:"playing,omitempty" doc:"False leaves play mode. The default is true."`
}

func (a playArgs) playing() bool { return a.Playing == nil || *a.Playing }

func (a playArgs) Describe() string {
	if a.playing() {
		return "on"
	}
	return "off"
}

var _ = standard(Spec{
	Name:    "play",
	Doc:     "Enter or leave the editor's play mode, and wait until it has.",
	Class:   Lifecycle,
	Needs:   Has[engines.PlayController],
	Timeout: editorTimeout,
	Opaque:  true,
}, func(ctx context.Context, env *Env, args playArgs) (None, error) {
	return None{}, env.Session.(engines.PlayController).SetPlaying(ctx, args.playing())
})
