package output

import (
	"errors"
	"io/fs"

	"github.com/brewrun/brewrun/reporters"
)

// The codes of a folder that is not as its run left it.
const (
	CodeEvidenceMissing = "evidence-missing"
	CodeEvidenceAltered = "evidence-altered"
)

const mostFlaws = 50

// audit collects what is not as the run left it, from events that it sees in order.
type audit struct {
	saved   *Saved
	seals   chain
	checked recent[[2]string, bool]
	flaws   []reporters.Error
}

func (a *audit) note(code string, err error) {
	if len(a.flaws) < mostFlaws {
		a.flaws = append(a.flaws, reporters.Error{Code: code, Message: a.saved.placed(err).Error()})
	}
}

func (a *audit) checkSeal(event reporters.Event, line reporters.Line) {
	if err := a.seals.follow(event.Run, line); err != nil {
		a.note(CodeEvidenceAltered, err)
	}
}

func (a *audit) checkFiles(event reporters.Event, _ reporters.Line) {
	for _, file := range event.Files() {
		a.readOnce(file)
	}
}

// readOnce returns a file that is sound, unless it was met a short while ago.
func (a *audit) readOnce(file reporters.Evidence) (data []byte, ok bool) {
	key := [2]string{file.Path, file.SHA256}
	if a.checked[key] {
		return nil, false
	}
	a.checked.put(key, true)
	data, err := a.saved.Read(file)
	if errors.Is(err, fs.ErrNotExist) {
		a.note(CodeEvidenceMissing, errors.New(file.Path+" is missing"))
	} else if err != nil {
		a.note(CodeEvidenceAltered, err)
	}
	return data, err == nil
}

// Audit lists the events and files that are not as the run left them.
func (s *Saved) Audit() ([]reporters.Error, error) {
	audit := &audit{saved: s}
	_, err := reporters.Load(s.events, audit.checkSeal, audit.checkFiles)
	return audit.flaws, s.placed(err)
}
