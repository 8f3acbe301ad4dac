package steps

import (
	"context"

	"github.com/brewrun/brewrun/engines"
)

type sceneArgs struct {
	Path string `json:"path" doc:"The level, by the engine's own path for it."`
}

func (a sceneArgs) Subject() string  { return a.Path }
func (a sceneArgs) Describe() string { return Quote(a.Path) }

var _ = standard(Spec{
	Name:    "scene",
	Doc:     "Open a level in the editor.",
	Class:   Lifecycle,
	Needs:   Has[engines.SceneOpener],
	Timeout: editorTimeout,
	Opaque:  true,
}, func(ctx context.Context, env *Env, args sceneArgs) (None, error) {
	return None{}, env.Session.(engines.SceneOpener).OpenScene(ctx, args.Path)
})
