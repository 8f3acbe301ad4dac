// Package gamefiles says which files a game is made of.
package gamefiles

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/runner/baseline"
	"github.com/brewrun/brewrun/steps"
)

// These hold what tools and engines write, not what authors do.
var generated = []string{"node_modules", "Library", "Temp", "Logs", "Saved", "Intermediate", "DerivedDataCache", "__pycache__", baseline.Dir}

// IsNoise reports whether a file or folder of this name is no part of the game around it.
func IsNoise(name string) bool {
	return slices.Contains(generated, name) || strings.HasPrefix(name, ".") || strings.HasPrefix(name, "#") ||
		strings.HasSuffix(name, "~") || strings.HasSuffix(name, ".log")
}

// Of lists the files and folders that a game is known to be made of: its
// path attributes with the folder around them, and whatever its command names.
func Of(setup *hcl.Setup) (paths []string) {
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
