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
	"slices"

	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/atomicfile"
)

// Kept is how many runs a folder holds. The oldest go first.
const Kept = 50

var recordName = regexp.MustCompile(`^run-\d{8}T\d{6}\.\d{6}Z-[0-9a-f]{12}\.json$`)

// Folder is a history on disk. Each run has its own file, which appears whole or
// not at all, so any number of writers may share it without a lock.
type Folder struct {
	Dir string
	// Records are the runs that it held when it was opened, oldest first.
	Records []Record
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
		folder.Records = append(folder.Records, record)
	}
	return folder, nil
}

// ReadRecord reads one file of a history.
func ReadRecord(name string) (record Record, err error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return record, fmt.Errorf("cannot read the history: %w", err)
	}
	if err := json.Unmarshal(data, &record); err != nil {
		return record, fmt.Errorf("%s is not a whole history file: %w", name, err)
	}
	if record.Version != Version {
		return record, fmt.Errorf("the history file %s has format version %d, and this brewrun reads version %d", name, record.Version, Version)
	}
	return record, nil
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

// Durations gives each scenario's usual time in milliseconds: the median of its recent runs.
func (f *Folder) Durations() map[string]float64 {
	usual := map[string]float64{}
	for id, results := range byScenario(f.Records) {
		// A failure may have ended early, so it counts only where nothing passed.
		times := recentDurations(results, func(s reporters.Status) bool { return !s.Broken() })
		if len(times) == 0 {
			times = recentDurations(results, reporters.Status.Broken)
		}
		usual[id] = median(times)
	}
	return usual
}

const recent = 10

// byScenario lists the times that each scenario was played, oldest first.
func byScenario(records []Record) map[string][]Result {
	played := map[string][]Result{}
	for _, record := range records {
		for _, result := range record.Scenarios {
			if result.Status != reporters.Skipped {
				played[result.ID] = append(played[result.ID], result)
			}
		}
	}
	return played
}

func recentDurations(results []Result, counts func(reporters.Status) bool) (times []float64) {
	for _, result := range slices.Backward(results) {
		if counts(result.Status) && len(times) < recent {
			times = append(times, result.DurationMS)
		}
	}
	return times
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
