// Package wire is the framing and the transports of PlayerThree's wire protocol 1.
package wire

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// MaxLine is the longest line in either direction, without its newline.
const MaxLine = 1 << 20

// Reader splits a stream into lines. It never holds more than MaxLine+1 bytes.
type Reader struct {
	scanner *bufio.Scanner
	// searched keeps a line that arrives in many pieces from being searched many times.
	searched int
	stopped  bool
}

// NewReader reads lines from a stream.
func NewReader(stream io.Reader) *Reader {
	r := &Reader{scanner: bufio.NewScanner(stream)}
	r.scanner.Buffer(make([]byte, 16<<10), MaxLine+1)
	r.scanner.Split(r.split)
	return r
}

func (r *Reader) split(data []byte, _ bool) (advance int, line []byte, err error) {
	at := bytes.IndexByte(data[r.searched:], '\n')
	if at < 0 {
		if r.searched = len(data); len(data) > MaxLine {
			return 0, nil, bufio.ErrTooLong
		}
		return 0, nil, nil
	}
	end := r.searched + at
	r.searched = 0
	return end + 1, data[:end], nil
}

// Line returns the next line, which is valid until the next call. An unfinished last line is dropped.
func (r *Reader) Line() ([]byte, error) {
	if r.stopped = r.stopped || !r.scanner.Scan(); !r.stopped {
		return r.scanner.Bytes(), nil
	}
	switch err := r.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, Errorf(TooLarge, "a line is longer than %d bytes", MaxLine)
	case err != nil:
		return nil, err
	}
	return nil, io.EOF
}

// Message reads and parses the next line.
func (r *Reader) Message() (Message, error) {
	line, err := r.Line()
	if err != nil {
		return nil, err
	}
	return Parse(line)
}

// As in JavaScript, the last of two equal keys counts and an escape may be half a surrogate pair.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true), json.Deterministic(true))

// JSON writes a value compactly with sorted keys. It panics on one that JSON cannot hold.
func JSON(value any) jsontext.Value {
	data, err := json.Marshal(value, lenient)
	if err != nil {
		panic(fmt.Sprintf("cannot write %T as JSON: %v", value, err))
	}
	return data
}

// Encode writes a message as a line with its newline, or refuses one that is too long.
func Encode(message any) ([]byte, error) {
	line := JSON(message)
	if len(line) > MaxLine {
		return nil, Errorf(TooLarge, "the message would take %d bytes, and a line holds %d", len(line), MaxLine)
	}
	return append(line, '\n'), nil
}

// Canonical rewrites JSON with sorted keys, no spacing, and numbers as JavaScript prints them.
func Canonical(value jsontext.Value) jsontext.Value {
	canonical := value.Clone()
	if canonical.Canonicalize(lenient) != nil {
		return value
	}
	return canonical
}

// Decode fills a Go value, refusing members that it does not have.
func Decode(value jsontext.Value, target any) error {
	return json.Unmarshal(Canonical(value), target, lenient, json.RejectUnknownMembers(true))
}
