package hcl

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/brewrun/brewrun/engines"
)

const (
	maxFileBytes = 16 << 20
	excerptLines = 12
)

// sourceFile is a campaign file as UTF-8 with LF line ends.
type sourceFile struct {
	path string
	// name is how messages and ranges spell it.
	name string
	text string
	crlf bool
	// private means that its lines may hold secrets that are not yet known, so no message quotes them.
	private    bool
	lineStarts []int
}

func (o Options) absolute(path string) string { return resolve(o.Dir, path) }

func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// relative spells a path from dir, with forward slashes, where that is possible.
func relative(dir, path string) string {
	if from, err := filepath.Rel(dir, path); err == nil {
		path = from
	}
	return filepath.ToSlash(path)
}

func (o Options) readSource(path string) (*sourceFile, error) {
	file := &sourceFile{path: path, name: relative(o.Dir, path)}
	data, overlaid := o.Overlay[path]
	var err error
	if !overlaid {
		data, err = engines.ReadText(path, maxFileBytes)
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	if err == nil && bytes.IndexByte(data, 0) >= 0 {
		err = errors.New("it is not text, or is UTF-16 with no byte-order mark; save it as UTF-8")
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", file.name, err)
	}
	file.text = strings.ReplaceAll(strings.ReplaceAll(string(data), "\r\n", "\n"), "\r", "\n")
	file.crlf = len(file.text) < len(data)
	file.lineStarts = make([]int, 1, strings.Count(file.text, "\n")+2)
	for line := range strings.Lines(file.text) {
		file.lineStarts = append(file.lineStarts, file.lineStarts[len(file.lineStarts)-1]+len(line))
	}
	return file, nil
}

func (f *sourceFile) lines(first, count int) string {
	last := len(f.lineStarts) - 1
	from := min(max(first-1, 0), last)
	return strings.TrimRight(f.text[f.lineStarts[from]:f.lineStarts[min(from+count, last)]], "\n")
}

func (c *Campaign) sourceAt(at hcl.Range) Source {
	count := min(at.End.Line-at.Start.Line+1, excerptLines)
	return Source{File: at.Filename, Line: at.Start.Line, Excerpt: c.sources[at.Filename].lines(at.Start.Line, count)}
}

func (c *Campaign) textAt(at hcl.Range) string { return c.sources[at.Filename].textAt(at) }

func (f *sourceFile) textAt(at hcl.Range) string { return f.text[at.Start.Byte:at.End.Byte] }

func (f *sourceFile) withOwnLineEnds(text string) []byte {
	if f.crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return []byte(text)
}

func unreadable(err error) Diagnostics {
	return Diagnostics{{Summary: "Cannot read the campaign", Detail: err.Error() + "."}}
}
