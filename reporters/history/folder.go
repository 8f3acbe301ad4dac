package history

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/brewrun/brewrun/reporters/atomicfile"
)

// Kept is how many runs a folder holds. The oldest go first.
const Kept = 50

var recordName = regexp.MustCompile(`^run-\d{8}T\d{6}\.\d{6}Z-[0-9a-f]{12}\.json$`)

// Folder is a history on disk. Each run has its own file, which appears whole or
// not at all, so any number of writers may share it without a lock.
type Folder struct {
	Dir string
	// Runs are those that it held when it was opened.
	Runs
}

// Open reads a history. A folder that does not exist yet is an empty one.
func Open(dir string) (*Folder, error) {
	folder := &Folder{Dir: dir}
	names, err := folder.list()
	if err != nil {
		return nil, fmt.Errorf("cannot read the history: %w", err)
	}
	for _, name := range names {
		record, err := ReadRecord(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue // another run has just pruned it
		} else if err != nil {
			return nil, err
		}
		folder.Take(record)
	}
	return folder, nil
}

func (f *Folder) list() (names []string, err error) {
	entries, err := os.ReadDir(f.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if recordName.MatchString(entry.Name()) {
			names = append(names, filepath.Join(f.Dir, entry.Name()))
		}
	}
	return names, err
}

// Add saves a run and prunes the folder. Saving the same run again changes nothing.
func (f *Folder) Add(record Record) error {
	if err := f.save(record); err != nil {
		return fmt.Errorf("cannot write the history in %s: %w", f.Dir, err)
	}
	// What cannot be pruned now is pruned by a later run.
	names, _ := f.list()
	for _, name := range names[:max(0, len(names)-Kept)] {
		_ = os.Remove(name)
	}
	return nil
}

func (f *Folder) save(record Record) error {
	data, err := json.Marshal(record)
	if err != nil {
		return err
	}
	sum := sha256.Sum256(data)
	name := fmt.Sprintf("run-%s-%x.json", record.Started.UTC().Format("20060102T150405.000000Z"), sum[:6])
	return atomicfile.Write(filepath.Join(f.Dir, name), data)
}
