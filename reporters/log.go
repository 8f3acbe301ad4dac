package reporters

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// LongestLine is the limit on one event, in bytes.
const LongestLine = 128 << 20

// Line is an event's place in events.jsonl.
type Line struct {
	Number int
	// Text has no line ending, and holds only until the next line is read.
	Text   []byte
	offset int64
}

// ReadEvents calls visit with each event of a stream. A last line that was cut short, as by a kill, is left out.
func ReadEvents(stream io.Reader, visit func(event Event, line Line) error) error {
	lines, length := bufio.NewScanner(stream), 0
	lines.Buffer(make([]byte, 1<<16), LongestLine)
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		advance, text, err := bufio.ScanLines(data, atEOF)
		if length = advance; advance > 0 && data[advance-1] != '\n' && !json.Valid(text) {
			return advance, nil, err
		}
		return advance, text, err
	})
	line := Line{Number: 1}
	for ; lines.Scan(); line.Number, line.offset = line.Number+1, line.offset+int64(length) {
		if line.Text = lines.Bytes(); len(bytes.TrimSpace(line.Text)) == 0 {
			continue
		}
		event, err := line.decode()
		if err == nil {
			err = visit(event, line)
		}
		if err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d of %s is longer than the limit of %d MiB", line.Number, EventsFile, LongestLine>>20)
	}
	return lines.Err()
}

func (l Line) decode() (event Event, err error) {
	// A later version may well have fields that do not fit, so its number is the better news.
	switch err = json.Unmarshal(l.Text, &event); {
	case event.Version > FormatVersion:
		return event, fmt.Errorf("line %d of %s has format version %d, and this brewrun reads version %d", l.Number, EventsFile, event.Version, FormatVersion)
	case err != nil && l.Number == 1:
		return event, fmt.Errorf("line 1 of %s is damaged, or the file was saved again with a byte order mark or as UTF-16: %w", EventsFile, err)
	case err != nil:
		return event, fmt.Errorf("line %d of %s is damaged: %w", l.Number, EventsFile, err)
	case event.Version != FormatVersion:
		return event, fmt.Errorf("line %d of %s is damaged: it has no format version", l.Number, EventsFile)
	}
	return event, nil
}
