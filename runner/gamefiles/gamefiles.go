package watch

import (
	"os"
	"path/filepath"
	"reflect"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/steps"
)

// GameFiles lists the files and folders that a game is known to be made of: its
// path attributes with the folder around them, and whatever its command names.
func GameFiles(setup *hcl.Setup) (paths []string) {
	for _, field := range steps.Fields(reflect.TypeOf(setup.Config)) {
		if path, ok := field.Of(setup.Config).(engines.Path); ok && path != "" {
			paths = append(paths, string(path))
			if !isFolder(string(path)) {
				paths = append(paths, filepath.Dir(string(path)))
			}
		}
	}
	if setup.Launch == nil {
		return paths
	}
	for _, word := range setup.Launch.Argv {
		path := word
		if !filepath.IsAbs(path) {
			path = filepath.Join(setup.Launch.Dir, word)
		}
		if _, err := os.Stat(path); err == nil && word != "" && filepath.Dir(path) != path {
			paths = append(paths, path)
		}
	}
	return paths
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
