package resident

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/runner/launch"
)

// mostEntries is how much of a folder is searched for parts of a build.
const mostEntries = 50_000

// buildParts are the kinds of file that games load and do not write: an engine's executable is often the same in every build.
var buildParts = strings.Fields(".dll .so .dylib .jar .wasm .pck .pak .ucas .assets .unity3d .love .gd .tscn .tres .lua .py .js .mjs")

// Fingerprint changes with the launch's settings, and when the game is rebuilt, so that an old build is not tested as the new one.
func Fingerprint(spec engines.LaunchSpec) string {
	sum := sha256.New()
	_ = json.NewEncoder(sum).Encode(spec)
	program, _ := launch.Program(spec)
	files := append(partsIn(spec.Dir), program)
	// A program that is found on PATH, or is brewrun itself, has no build beside it.
	self, _ := os.Executable()
	if program != "" && program != self && (spec.Store == engines.StoreSteam || spec.Store == "" && filepath.IsAbs(spec.Argv[0])) {
		files = append(files, partsIn(strings.TrimSuffix(filepath.Dir(program), "MacOS"))...)
	}
	// A script comes right after its interpreter; later arguments may name files that the game writes.
	if spec.Store == "" && len(spec.Argv) > 1 {
		files = append(files, spec.Argv[1], filepath.Join(spec.Dir, spec.Argv[1]))
	}
	for _, file := range files {
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && filepath.IsAbs(file) {
			fmt.Fprintln(sum, file, info.Size(), info.ModTime().UnixNano())
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

func partsIn(folder string) (files []string) {
	seen := 0
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		switch seen++; {
		case seen > mostEntries:
			return fs.SkipAll
		case err != nil || name == ".":
		case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		case slices.Contains(buildParts, strings.ToLower(filepath.Ext(name))):
			files = append(files, filepath.Join(folder, name))
		}
		return nil
	})
	return files
}
