package steps

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/brewrun/brewrun/engines"
)

const longestDownloadText = 64 << 10

// A game names its files, so only an extension that opens as plain data is kept in the evidence folder.
var harmlessExtension = regexp.MustCompile(`^\.(txt|json|csv|log|md|save|sav|png|jpe?g|gif|webp|zip)$`)

type downloadArgs struct {
	Text     string `json:"text,omitempty" doc:"The text of a link or button to click for the file."`
	Selector string `json:"selector,omitempty" doc:"That link or button. With neither, the newest file that the game has offered is taken."`
	Name     string `json:"name,omitempty" doc:"The file's name, to pick among several."`
}

func (a downloadArgs) locator() engines.Locator {
	return engines.Locator{Text: a.Text, Selector: a.Selector}
}

func (a downloadArgs) Check() error { return checkLocator(a.locator()) }
func (a downloadArgs) Describe() string {
	return strings.TrimSpace(describeLocator(a.locator()) + " " + a.Name)
}

type downloaded struct {
	Name    string   `json:"name" doc:"The name that the game gave the file."`
	Size    int      `json:"size" doc:"Its size in bytes."`
	Path    string   `json:"path" doc:"The file, within the output folder."`
	Text    string   `json:"text" doc:"Its content, if that is text of at most 64 KiB."`
	Offered []string `json:"offered" doc:"The names of all the files that the game has offered, oldest first."`
}

var _ = standard(Spec{
	Name:  "download",
	Doc:   "Take a file that the game offers, such as a saved game, and keep it as evidence. It fails if none is offered.",
	Class: Play,
	Needs: func(s engines.Session) bool { return Has[engines.Downloader](s) && Has[engines.Clicker](s) },
}, func(ctx context.Context, env *Env, args downloadArgs) (downloaded, error) {
	var earlier []engines.File
	if args.locator() != (engines.Locator{}) {
		var err error
		if earlier, err = env.downloads(ctx); err != nil {
			return downloaded{}, err
		}
		click := func() error { return env.Session.(engines.Clicker).Click(ctx, engines.Click{Locator: args.locator()}) }
		if err := env.onceInReach(ctx, click); err != nil {
			return downloaded{}, err
		}
	}
	var file engines.File
	var result downloaded
	err := env.Await(ctx, env.ForSubject(), func() (unmet *engines.Error, err error) {
		files, err := env.downloads(ctx)
		result.Offered = fileNames(files)
		if len(earlier) > 0 {
			files = slices.DeleteFunc(slices.Clone(files), func(file engines.File) bool { return file.Seq <= earlier[len(earlier)-1].Seq })
		}
		file, unmet = newestDownload(files, args.Name)
		return unmet, err
	})
	if err != nil {
		return downloaded{}, err
	}
	result.Name, result.Size = file.Name, len(file.Data)
	if result.Size <= longestDownloadText && utf8.Valid(file.Data) {
		result.Text = string(file.Data)
	}
	extension := strings.ToLower(path.Ext(file.Name))
	if !harmlessExtension.MatchString(extension) {
		extension = ".bin"
	}
	result.Path, err = env.Recorder.Attach(Attachment{Kind: AttachFile, Suffix: extension, Caption: file.Name, Data: file.Data})
	return result, err
})

func (e *Env) downloads(ctx context.Context) ([]engines.File, error) {
	downloader, ok := e.Session.(engines.Downloader)
	if !ok {
		return nil, e.unsupported("do download")
	}
	return downloader.Downloads(ctx)
}

func newestDownload(files []engines.File, name string) (engines.File, *engines.Error) {
	for _, file := range slices.Backward(files) {
		if name == "" || file.Name == name {
			return file, nil
		}
	}
	if name == "" {
		return engines.File{}, engines.Errorf(engines.CodeNoSuchTarget, "the game offered no file")
	}
	return engines.File{}, engines.Errorf(engines.CodeNoSuchTarget, "the game offered no file named %s", Quote(name)).WithHint("%s", Suggest(name, fileNames(files)))
}

func fileNames(files []engines.File) []string {
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = file.Name
	}
	return names
}
