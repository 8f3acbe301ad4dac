package reporters

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
)

// span places one event in events.jsonl.
type span struct{ offset, length int64 }

// ReadEvents calls visit with each event of a stream and its line. A last line
// that was cut short, as by a kill, is left out.
func ReadEvents(stream io.Reader, visit func(event Event, line []byte) error) error {
	lines := bufio.NewReaderSize(stream, 1<<16)
	for number := 1; ; number++ {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		var event Event
		if err := json.Unmarshal(line, &event); err != nil {
			return fmt.Errorf("line %d of %s is damaged: %w", number, EventsFile, err)
		}
		if event.Version != FormatVersion {
			return fmt.Errorf("line %d of %s has format version %d, and this brewrun reads version %d", number, EventsFile, event.Version, FormatVersion)
		}
		if err := visit(event, line); err != nil {
			return err
		}
	}
}

// Recording is a report whose steps stay on disk until they are written out.
type Recording struct {
	*Report
	events io.ReaderAt
}

// Load folds a stored event stream, which must stay open while the Recording is used.
func Load(events io.ReaderAt) (*Recording, error) {
	fold, offset := NewFold(), int64(0)
	err := ReadEvents(io.NewSectionReader(events, 0, math.MaxInt64), func(event Event, line []byte) error {
		fold.Add(event)
		if event.Type == StepFinished && event.Step != nil {
			digest := &fold.attempt(event).Digest
			digest.steps = append(digest.steps, span{offset, int64(len(line))})
		}
		offset += int64(len(line))
		return nil
	})
	return &Recording{Report: fold.Report(), events: events}, err
}

// WriteSteps writes an attempt's steps as a JSON array, one to a line.
func (r *Recording) WriteSteps(out *bufio.Writer, attempt Attempt) error {
	_ = out.WriteByte('[')
	var event struct {
		Step json.RawMessage `json:"step"`
	}
	for i, at := range attempt.Digest.steps {
		line := make([]byte, at.length)
		if _, err := r.events.ReadAt(line, at.offset); err != nil {
			return err
		}
		if err := json.Unmarshal(line, &event); err != nil {
			return err
		}
		if i > 0 {
			_ = out.WriteByte(',')
		}
		_ = out.WriteByte('\n')
		_, _ = out.Write(event.Step)
	}
	// A bufio.Writer repeats its first error.
	return out.WriteByte(']')
}
