package reporters

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
)

const stepKey = `"step":`

// span places one step in events.jsonl.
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
			start, end := bytes.Index(line, []byte(stepKey+"{"))+len(stepKey), bytes.LastIndexByte(line, '}')
			if start < len(stepKey) || !json.Valid(line[start:end]) {
				return fmt.Errorf("%s has been reformatted since brewrun wrote it", EventsFile)
			}
			digest := &fold.attempt(event).Digest
			digest.steps = append(digest.steps, span{offset + int64(start), int64(end - start)})
		}
		offset += int64(len(line))
		return nil
	})
	return &Recording{Report: fold.Report(), events: events}, err
}

// WriteSteps writes an attempt's steps as a JSON array, one to a line.
func (r *Recording) WriteSteps(out *bufio.Writer, attempt Attempt) error {
	_ = out.WriteByte('[')
	var step []byte
	for i, at := range attempt.Digest.steps {
		step = slices.Grow(step[:0], int(at.length))[:at.length]
		if _, err := r.events.ReadAt(step, at.offset); err != nil {
			return err
		}
		if i > 0 {
			_ = out.WriteByte(',')
		}
		_ = out.WriteByte('\n')
		_, _ = out.Write(step)
	}
	// A bufio.Writer repeats its first error.
	return out.WriteByte(']')
}
