// Package wire is GABP as bytes: frames, envelopes and the shapes inside them.
package wire

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Limits on one frame, in bytes.
const (
	MaxHeader = 8 << 10
	MaxBody   = 64 << 20
)

// ErrMalformed marks bytes that are not GABP. The stream is unusable after them.
var ErrMalformed = errors.New("malformed frame")

// Frame is one message as it arrived.
type Frame struct {
	// ContentType is empty if the header was left out.
	ContentType string
	Body        []byte
}

// Reader splits a stream into frames.
type Reader struct {
	source  *bufio.Reader
	maxBody int
}

// NewReader reads frames whose bodies are at most maxBody bytes.
func NewReader(source io.Reader, maxBody int) *Reader {
	return &Reader{source: bufio.NewReaderSize(source, MaxHeader), maxBody: maxBody}
}

// Read returns the next frame, or io.EOF if the stream ended between frames.
func (r *Reader) Read() (Frame, error) {
	var frame Frame
	length := -1
	for size := 0; ; {
		line, err := r.source.ReadSlice('\n')
		size += len(line)
		switch {
		case size >= MaxHeader:
			return frame, malformed("the header is longer than %d bytes", MaxHeader)
		case errors.Is(err, io.EOF) && size > 0:
			return frame, io.ErrUnexpectedEOF
		case err != nil:
			return frame, err
		}
		text, ended := strings.CutSuffix(string(line), "\r\n")
		if text == "" {
			break
		}
		name, value, found := strings.Cut(text, ":")
		if !ended || !found || strings.ContainsAny(name, ` "{`) {
			return frame, malformed("%.80q is not a header line ending in CRLF", line)
		}
		value = strings.TrimSpace(value)
		switch {
		case strings.EqualFold(name, "Content-Type"):
			frame.ContentType = value
		case strings.EqualFold(name, "Content-Length"):
			if length >= 0 {
				return frame, malformed("Content-Length is given twice")
			}
			if length, err = r.parseLength(value); err != nil {
				return frame, err
			}
		}
	}
	if length < 0 {
		return frame, malformed("the header has no Content-Length")
	}
	var err error
	frame.Body, err = r.readBody(length)
	return frame, err
}

func (r *Reader) parseLength(value string) (int, error) {
	length, err := strconv.ParseUint(value, 10, 64)
	if errors.Is(err, strconv.ErrSyntax) {
		return 0, malformed("Content-Length %.40q is not a count of bytes", value)
	}
	if length > uint64(r.maxBody) {
		return 0, malformed("Content-Length %.40s is over the limit of %d bytes", value, r.maxBody)
	}
	return int(length), nil
}

// readBody takes a length on trust only up to a point: past it, memory follows what really arrives.
func (r *Reader) readBody(length int) ([]byte, error) {
	const trusted = 1 << 20
	body := bytes.NewBuffer(make([]byte, 0, min(length, trusted)+bytes.MinRead))
	_, err := io.CopyN(body, r.source, int64(length))
	if errors.Is(err, io.EOF) {
		return nil, io.ErrUnexpectedEOF
	}
	return body.Bytes(), err
}

func malformed(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrMalformed, fmt.Sprintf(format, args...))
}

// Framed puts both headers before a body, so that one write sends it all.
func Framed(body []byte) []byte {
	frame := make([]byte, 0, len(body)+64)
	frame = strconv.AppendInt(append(frame, "Content-Length: "...), int64(len(body)), 10)
	return append(append(frame, "\r\nContent-Type: application/json\r\n\r\n"...), body...)
}

// ASCII escapes every other character of a JSON text. Lib.GAB counts a length
// in characters, and waits for ever on a body that has more bytes than those.
func ASCII(text []byte) []byte {
	first := bytes.IndexFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
	if first < 0 {
		return text
	}
	escaped := append(make([]byte, 0, len(text)+32), text[:first]...)
	for _, r := range string(text[first:]) {
		if r < utf8.RuneSelf {
			escaped = append(escaped, byte(r))
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return escaped
}
