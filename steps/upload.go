package steps

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/brewrun/brewrun/engines"
)

type uploadArgs struct {
	Path     engines.Path `json:"path,omitempty" doc:"The file to give the game."`
	Download string       `json:"download,omitempty" doc:"Instead of path: the name of a file that the game offered earlier."`
	Text     string       `json:"text,omitempty" doc:"The text of the button that asks for the file."`
	Selector string       `json:"selector,omitempty" doc:"That button, or the file input itself. With neither, the page's only file input is used."`
}

func (a uploadArgs) locator() engines.Locator {
	return engines.Locator{Text: a.Text, Selector: a.Selector}
}

func (a uploadArgs) Check() error {
	return errors.Join(OneOf([]string{"path", "download"}, a.Path != "", a.Download != ""), checkLocator(a.locator()))
}

func (a uploadArgs) Describe() string { return Quote(filepath.Base(string(a.Path) + a.Download)) }

var _ = standard(Spec{
	Name:  "upload",
	Doc:   "Give the game a file, such as a saved game, and return the new view.",
	Class: Play,
	Needs: Has[engines.Uploader],
}, func(ctx context.Context, env *Env, args uploadArgs) (Seen, error) {
	file, err := args.file(ctx, env)
	if err != nil {
		return Seen{}, err
	}
	uploader, _ := Ability[engines.Uploader](env.Game, "upload")
	return env.After(ctx, env.onceInReach(ctx, func() error { return uploader.Upload(ctx, args.locator(), file) }))
})

func (a uploadArgs) file(ctx context.Context, env *Env) (engines.File, error) {
	if a.Download != "" {
		files, err := env.downloads(ctx)
		if err != nil {
			return engines.File{}, err
		}
		file, problem := newestDownload(files, a.Download)
		if problem != nil {
			return file, problem
		}
		return file, nil
	}
	file := engines.File{Name: filepath.Base(string(a.Path))}
	info, err := os.Stat(string(a.Path))
	if err == nil && (!info.Mode().IsRegular() || info.Size() > engines.MaxFileSize) {
		return file, engines.Errorf(engines.CodeBadArguments, "%s must be an ordinary file of at most %d MiB", file.Name, engines.MaxFileSize>>20)
	}
	if file.Data, err = os.ReadFile(string(a.Path)); err != nil {
		return file, engines.Errorf(engines.CodeBadArguments, "cannot read the file to upload: %w", err)
	}
	return file, nil
}
