package runner

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/steps"
)

// citable is a file of evidence, and the label of the step that kept it.
type citable struct {
	reporters.Evidence
	step        int
	label, seat string
}

// A long scenario must not hold the text of every dump.
const keptPreviews = 64

func (t *Trace) remember(step *reporters.Step, seat string, evidence reporters.Evidence) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept = append(t.kept, citable{evidence, step.Index, step.Name, seat})
	if old := len(t.kept) - keptPreviews - 1; old >= 0 {
		t.kept[old].Preview = ""
	}
}

// EvidenceNames lists what a finding could cite, the latest first.
func (t *Trace) EvidenceNames() (names []string) {
	if t == nil {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, file := range slices.Backward(t.kept) {
		names = append(names, cmp.Or(file.label, path.Base(file.Path)))
	}
	return slices.Compact(names)
}

// cite finds a file by its path, or the files of the latest step with that label. A seat finds only its own.
func (t *Trace) cite(name, seat string) (cited []reporters.Evidence, err error) {
	if t == nil {
		return nil, nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	var names []string
	step := -1
	for _, file := range slices.Backward(t.kept) {
		if seat != "" && file.seat != seat {
			continue
		}
		if written := filepath.ToSlash(name); strings.HasSuffix("/"+written, "/"+file.Path) || written == path.Base(file.Path) {
			return []reporters.Evidence{file.Evidence}, nil
		}
		if name != "" && file.label == name && (step < 0 || step == file.step) {
			step, cited = file.step, slices.Insert(cited, 0, file.Evidence)
		}
		names = append(names, cmp.Or(file.label, path.Base(file.Path)))
	}
	if cited == nil {
		return nil, engines.Errorf(engines.CodeBadArguments, "there is no evidence %s", steps.Quote(name)).WithHint("%s", steps.Suggest(name, slices.Compact(names)))
	}
	return cited, nil
}
