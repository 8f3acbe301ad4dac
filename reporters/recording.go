package reporters

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
)

const stepKey = `"step":`

// span is a part of events.jsonl.
type span struct{ offset, length int64 }

// Recording is a report whose steps and previews stay on disk until they are written out.
type Recording struct {
	*Report
	events io.ReaderAt
	buffer []byte
}

// Load folds a stored event stream, which must stay open while the Recording is used. Onlookers see each event too.
func Load(events io.ReaderAt, onlookers ...func(Event, Line)) (*Recording, error) {
	fold := NewFold()
	err := ReadEvents(io.NewSectionReader(events, 0, math.MaxInt64), func(event Event, line Line) error {
		fold.Add(event)
		for _, onlooker := range onlookers {
			onlooker(event, line)
		}
		switch {
		case event.Type == StepFinished && event.Step != nil:
			start, end := bytes.Index(line.Text, []byte(stepKey+"{"))+len(stepKey), bytes.LastIndexByte(line.Text, '}')
			if start < len(stepKey) || !json.Valid(line.Text[start:end]) {
				return fmt.Errorf("line %d of %s has been reformatted since brewrun wrote it", line.Number, EventsFile)
			}
			digest := &fold.attempt(event).Digest
			digest.steps = append(digest.steps, span{line.offset + int64(start), int64(end - start)})
		case event.Outcome != nil && len(event.Outcome.Evidence) > 0:
			fold.attempt(event).Digest.outcome = span{line.offset, int64(len(line.Text))}
		}
		return nil
	})
	return &Recording{Report: fold.Report(), events: events}, err
}

// read returns bytes that hold until the next read.
func (r *Recording) read(at span) ([]byte, error) {
	r.buffer = slices.Grow(r.buffer[:0], int(at.length))[:at.length]
	_, err := io.ReadFull(io.NewSectionReader(r.events, at.offset, at.length), r.buffer)
	return r.buffer, err
}

// WriteSteps writes an attempt's steps as a JSON array, one to a line.
func (r *Recording) WriteSteps(out *bufio.Writer, attempt Attempt) error {
	return WriteArray(out, attempt.Digest.steps, func(at span) error {
		step, err := r.read(at)
		_, _ = out.Write(step)
		return err
	})
}

// restorePreviews gives a copy of an attempt its evidence as the run recorded it.
func (r *Recording) restorePreviews(attempt *Attempt) error {
	if attempt.Digest.outcome.length == 0 {
		return nil
	}
	var event struct{ Outcome Outcome }
	line, err := r.read(attempt.Digest.outcome)
	if err == nil {
		err = json.Unmarshal(line, &event)
	}
	attempt.Evidence = event.Outcome.Evidence
	return err
}
