package output

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/brewrun/brewrun/reporters"
)

// CodeUnreadableShard is a folder whose events are damaged, or are of a later version.
const CodeUnreadableShard = "unreadable-shard"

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
		problems = append(problems, folder.absorb(source)...)
	}
	folder.Emit(reporters.Event{Type: reporters.RunFinished, End: &reporters.End{Errors: problems}})
	_, err = folder.Close()
	return folder.Report(), err
}

// absorption is the taking in of one folder.
type absorption struct {
	audit
	into *Folder
	// origin is where the folder was when it was written, which a download may have changed.
	origin string
	// renamed maps the quoted paths of the files that could not keep their names to their new ones.
	renamed map[string][]byte
}

// absorb appends another folder's events, copies the files that they name, and returns what is wrong with it.
func (f *Folder) absorb(source string) []reporters.Error {
	saved, err := OpenSaved(source)
	if err != nil {
		return []reporters.Error{{Code: reporters.CodeMissingShard, Message: err.Error()}}
	}
	defer saved.Close()
	a := &absorption{audit: audit{saved: saved}, into: f, renamed: map[string][]byte{}}
	if err := saved.Events(a.take); err != nil {
		return append(a.flaws, reporters.Error{Code: CodeUnreadableShard, Message: err.Error()})
	}
	return a.flaws
}

func (a *absorption) take(event reporters.Event, line reporters.Line) error {
	a.checkSeal(event, line)
	if event.Start != nil && a.origin == "" {
		a.origin = event.Start.Folder
	}
	text := line.Text
	if event.Step != nil && len(event.Step.Mismatches) > 0 || event.Outcome != nil {
		text = bytes.ReplaceAll(text, acceptHint(a.origin), acceptHint(a.into.seen))
	}
	for _, file := range event.Files() {
		if name := a.copyIn(file); name != "" && event.Finding != nil && file.Path == event.Finding.Repro && file.SHA256 != "" {
			// Relocate may have changed it.
			text = bytes.Replace(text, []byte(file.SHA256), []byte(a.into.sumOf(name)), 1)
		}
	}
	if len(a.renamed) > 0 {
		text = quotedPath.ReplaceAllFunc(text, func(quoted []byte) []byte {
			if now := a.renamed[string(quoted)]; now != nil {
				return now
			}
			return quoted
		})
	}
	if event.Type != reporters.Compared {
		a.into.appendLine(event.Run, text)
	}
	return nil
}

// acceptHint is the end of a hint that names the folder to take baselines from, as an event has it.
func acceptHint(dir string) []byte {
	quoted, _ := json.Marshal(AcceptCommand(dir))
	return quoted[1:]
}

// AcceptCommand takes the baselines that a folder offers. A hint that ends with it names the new folder after a merge.
func AcceptCommand(dir string) string { return "brewrun accept " + fromWorkingDirectory(dir) }

// copyIn returns the file's new path, or nothing if it is flawed or has been copied already.
func (a *absorption) copyIn(file reporters.Evidence) string {
	top, _, inside := strings.Cut(file.Path, "/")
	if !inside || top != evidenceDir && top != reproDir || path.Clean(file.Path) != file.Path || strings.ContainsAny(file.Path, "\\\n") {
		a.note(CodeEvidenceAltered, fmt.Errorf("%q is not the path of evidence", file.Path))
		return ""
	}
	data, ok := a.readOnce(file)
	if !ok {
		return ""
	}
	if relocate := a.into.options.Relocate; top == reproDir && relocate != nil {
		from, _ := filepath.Abs(filepath.Join(filepath.FromSlash(a.origin), reproDir))
		to, _ := filepath.Abs(filepath.Join(a.into.dir, reproDir))
		data = relocate(data, from, to)
	}
	name, _, err := a.into.files.put(file.Path, data, file.IsImage())
	if a.into.stored(err) == nil && name != file.Path {
		a.renamed[`"`+file.Path+`"`], _ = json.Marshal(name)
	}
	return name
}
