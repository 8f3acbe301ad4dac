package resident

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters/output"
	"github.com/brewrun/brewrun/runner/launch"
	"github.com/brewrun/brewrun/runner/lease"
)

// mostEntries is how much of a folder is searched for parts of a build.
const mostEntries = 50_000

// buildParts are the kinds of file that games load and do not write: an engine's executable is often the same in every build.
var buildParts = strings.Fields(".dll .so .dylib .jar .wasm .pck .pak .ucas .assets .unity3d .love .gd .tscn .tres .lua .py .js .mjs")

// notData matches what a game, an editor or a campaign's author rewrites while the game runs.
var notData = engines.Pattern(`^(Library|Temp|UserSettings|Saved|Intermediate|DerivedDataCache)/|(?i:(^|/)(baselines|saves|logs)/|\.(hcl|md|log|sav|save)$)`)

// Fingerprint changes with the launch's settings, and when the game or its data is changed, so that an old build is not tested as the new one.
func Fingerprint(spec engines.LaunchSpec, launched time.Time) string {
	sum := sha256.New()
	_ = json.NewEncoder(sum).Encode(spec)
	program, _ := launch.Program(spec)
	files := append(partsIn(spec.Dir, launched), program)
	// A program that is found on PATH, or is brewrun itself, has no build beside it.
	self, _ := os.Executable()
	if program != "" && program != self && (spec.Store == engines.StoreSteam || spec.Store == "" && filepath.IsAbs(spec.Argv[0])) {
		files = append(files, partsIn(strings.TrimSuffix(filepath.Dir(program), "MacOS"), launched)...)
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

// partsIn lists a build's parts, and the data that it may have loaded: files last written before its launch.
// One that is edited drops out of the list, and one that the game makes never enters it.
func partsIn(folder string, launched time.Time) (files []string) {
	seen, state := 0, lease.StateDir()
	var search func(within string)
	search = func(within string) {
		entries, _ := os.ReadDir(filepath.Join(folder, within))
		if within != "" && slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return output.Marks(entry.Name()) }) {
			return
		}
		for _, entry := range entries {
			name := path.Join(within, entry.Name())
			file := filepath.Join(folder, name)
			switch seen++; {
			case seen > mostEntries:
				return
			case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" || file == state:
			case entry.IsDir():
				search(name)
			case slices.Contains(buildParts, strings.ToLower(path.Ext(name))) || !notData().MatchString(name) && predates(file, launched):
				files = append(files, file)
			}
		}
	}
	search("")
	return files
}

func predates(file string, moment time.Time) bool {
	info, err := os.Stat(file)
	return err == nil && info.ModTime().Before(moment)
}
