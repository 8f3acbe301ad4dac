package output

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/brewrun/brewrun/reporters"
)

// quotedPath finds the paths of stored files in an event, those inside results too.
var quotedPath = regexp.MustCompile(`"(?:` + evidenceDir + `|` + reproDir + `)/[^"\\]*"`)

// Merge joins the output folders of shards into one. What keeps them from being
// a whole run, such as a missing shard or lost evidence, is an error of the merged report.
func Merge(sources []string, dir string, options Options) (*reporters.Report, error) {
	target, _ := os.Stat(dir)
	for _, source := range sources {
		if info, err := os.Stat(source); err == nil && os.SameFile(info, target) {
			return nil, fmt.Errorf("%s is one of the folders to merge, so it cannot take the result; choose another with --out", dir)
		}
	}
	folder, err := Open(dir, options)
	if err != nil {
		return nil, err
	}
	folder.Emit(reporters.Event{Type: reporters.RunStarted, Start: &reporters.Start{}})
	folder.keepRepros = false
	var problems []reporters.Error
	for _, source := range sources {
		if err := folder.absorb(source); err != nil {
			problems = append(problems, reporters.Error{Code: reporters.CodeMissingShard, Message: err.Error()})
		}
	}
	folder.Emit(reporters.Event{Type: reporters.RunFinished, End: &reporters.End{Errors: problems}})
	_, err = folder.Close()
	return folder.Report(), err
}

// absorb appends another folder's events and copies the files that they name.
func (f *Folder) absorb(source string) error {
	saved, err := OpenSaved(source)
	if err != nil {
		return err
	}
	defer saved.Close()
	moved := map[string][]byte{}
	var lost, altered error
	var seals chain
	// origin is where the folder was when it was written, which a download may have changed.
	var origin string
	err = saved.Events(func(event reporters.Event, line []byte) error {
		altered = cmp.Or(altered, seals.follow(event.Run, line))
		if event.Start != nil && origin == "" {
			origin = event.Start.Folder
		}
		for _, file := range event.Files() {
			if quoted := `"` + file.Path + `"`; moved[quoted] == nil {
				name, err := f.copyIn(saved, file, origin)
				lost = cmp.Or(lost, err)
				if event.Finding != nil && file.Path == event.Finding.Repro && file.SHA256 != "" {
					// Relocate may have changed it.
					line = bytes.Replace(line, []byte(file.SHA256), []byte(f.sumOf(name)), 1)
				}
				moved[quoted], _ = json.Marshal(name)
			}
		}
		if event.Type == reporters.Compared {
			return nil
		}
		f.appendLine(event.Run, quotedPath.ReplaceAllFunc(line, func(quoted []byte) []byte {
			if now := moved[string(quoted)]; now != nil {
				return now
			}
			return quoted
		}))
		return nil
	})
	if err != nil {
		return err
	}
	return saved.placed(cmp.Or(lost, altered))
}

func (f *Folder) copyIn(saved *Saved, file reporters.Evidence, origin string) (string, error) {
	top, _, inside := strings.Cut(file.Path, "/")
	if !inside || top != evidenceDir && top != reproDir || path.Clean(file.Path) != file.Path || strings.ContainsAny(file.Path, "\\\n") {
		return file.Path, fmt.Errorf("%q is not the path of evidence", file.Path)
	}
	data, err := saved.Read(file)
	if err != nil {
		return file.Path, err
	}
	if top == reproDir && f.options.Relocate != nil {
		from, _ := filepath.Abs(filepath.Join(filepath.FromSlash(origin), reproDir))
		to, _ := filepath.Abs(filepath.Join(f.dir, reproDir))
		data = f.options.Relocate(data, from, to)
	}
	name, _, err := f.files.put(file.Path, data, file.IsImage())
	return name, f.stored(err)
}
