// Package journal keeps a game's log, and the faults found in it, between one step and the next.
package journal

import (
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
)

const (
	// Kept is how many entries a journal holds.
	Kept        = 2000
	mostExcused = 50
)

// Journal is ready to use when zero.
type Journal struct {
	entries []engines.LogEntry
	seq     int
	faults  engines.Faults
	absent  []string
}

// Add logs a line. An error is also a fault.
func (j *Journal) Add(level, message, detail string) {
	j.seq++
	j.entries = append(j.entries[max(0, len(j.entries)+1-Kept):], engines.LogEntry{Seq: j.seq, Level: level, Message: engines.Clipped(message)})
	if level == engines.LevelError {
		j.Fail(message, detail)
	}
}

// Since returns the entries whose Seq is above this one.
func (j *Journal) Since(seq int) []engines.LogEntry {
	return slices.Clone(j.entries[min(len(j.entries), max(0, len(j.entries)-(j.seq-seq))):])
}

// Fail records an error of the game's.
func (j *Journal) Fail(message, detail string) {
	j.faults.Add(engines.Fault{Code: engines.CodeGameError, Message: strings.TrimSpace(message), Detail: detail})
}

// Note records something that fails nothing.
func (j *Journal) Note(code engines.Code, message string) {
	j.faults.Add(engines.Fault{Code: code, Message: message, Note: true})
}

// Absent notes, once, why a watch is missing from the state.
func (j *Journal) Absent(watch string, cause error) {
	if !slices.Contains(j.absent, watch) {
		j.absent = append(j.absent, watch)
		j.Note(engines.CodeNoSuchTarget, "state."+watch+" is absent: "+cause.Error())
	}
}

// Excusing turns the faults that read finds into notes.
func (j *Journal) Excusing(prefix string, read func() error) error {
	earlier := j.Take()
	err := read()
	found := j.Take()
	for _, fault := range earlier {
		j.faults.Add(fault)
	}
	for _, fault := range found[max(0, len(found)-mostExcused):] {
		fault.Note, fault.Message = true, prefix+fault.Message
		j.faults.Add(fault)
	}
	return err
}

// Take returns the faults since the last time.
func (j *Journal) Take() []engines.Fault { return j.faults.Take() }
