package output

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/brewrun/brewrun/reporters"
)

// LargestFile is the limit on a piece of evidence that is read back, in bytes.
const LargestFile = 256 << 20

// Saved is the output folder of an earlier run, perhaps from another machine. Nothing in it is trusted.
type Saved struct {
	dir    string
	root   *os.Root
	events *os.File
}

// OpenSaved opens an output folder for reading.
func OpenSaved(dir string) (*Saved, error) {
	saved := &Saved{dir: dir}
	var err error
	if saved.root, err = os.OpenRoot(dir); err == nil {
		if saved.events, err = saved.root.Open(reporters.EventsFile); err != nil {
			_ = saved.root.Close()
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is not a brewrun output folder: it has no %s", dir, reporters.EventsFile)
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the output folder %s: %w", dir, err)
	}
	return saved, nil
}

// Close lets go of the folder.
func (s *Saved) Close() error { return errors.Join(s.events.Close(), s.root.Close()) }

// Events visits the run's events in order. It can be called once.
func (s *Saved) Events(visit func(event reporters.Event, line reporters.Line) error) error {
	return s.placed(reporters.ReadEvents(s.events, visit))
}

func (s *Saved) placed(err error) error {
	if err != nil {
		return fmt.Errorf("in %s: %w", s.dir, err)
	}
	return nil
}

// Read returns a file of the folder, provided that it is as the run wrote it.
func (s *Saved) Read(file reporters.Evidence) ([]byte, error) {
	data, err := readFile(s.root, file.Path)
	if err == nil && file.SHA256 != "" && checksum(data) != file.SHA256 {
		err = fmt.Errorf("%s has changed since the run wrote it", file.Path)
	}
	return data, err
}

func readFile(root *os.Root, name string) ([]byte, error) {
	if info, err := root.Stat(name); err == nil && (!info.Mode().IsRegular() || info.Size() > LargestFile) {
		return nil, fmt.Errorf("%s is not a plain file within the limit of %d MiB", name, LargestFile>>20)
	}
	return root.ReadFile(name)
}

// Read returns the report of an output folder, without steps. It works for a killed run too.
// Altered events are an error of the run.
func Read(dir string) (*reporters.Report, error) {
	saved, err := OpenSaved(dir)
	if err != nil {
		return nil, err
	}
	defer saved.Close()
	audit := &audit{saved: saved}
	recording, err := reporters.Load(saved.events, audit.checkSeal)
	recording.Doubt(audit.flaws...)
	return recording.Report, saved.placed(err)
}

// Rebuild writes a folder's reports afresh from its events. Evidence that is missing or altered is an error of the run.
func Rebuild(dir string) (*reporters.Report, error) {
	saved, err := OpenSaved(dir)
	if err != nil {
		return nil, err
	}
	defer saved.Close()
	claim, err := claimFolder(dir)
	if err != nil {
		return nil, err
	}
	defer claim.release()
	audit := &audit{saved: saved}
	recording, err := reporters.Load(saved.events, audit.checkSeal, audit.checkFiles)
	if err != nil {
		return nil, saved.placed(err)
	}
	recording.Doubt(audit.flaws...)
	if err := claim.build(recording); err != nil {
		return nil, claim.cannotWrite(err)
	}
	return recording.Report, nil
}
