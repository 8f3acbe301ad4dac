package launch

import (
	"bytes"
	"strings"

	"github.com/brewrun/brewrun/engines"
)

const longestLine = 8 << 10

// Godot gives a bridge no hook for its scripts' errors: it prints each, with its place on a later line, and plays on.
var (
	scriptError   = []byte("SCRIPT ERROR: ")
	engineError   = []byte("ERROR: ")
	engineWarning = []byte("WARNING: ")
	errorPlace    = engines.Pattern(`^\s+[Aa]t: `)
	// Of the engine's own errors, only those that a script raised with push_error count.
	pushErrorPlace = []byte("gdscript_functions.cpp")
)

// scriptErrors picks a script's errors out of what a game prints.
type scriptErrors struct {
	line []byte
	// unplaced is the error whose place has not come yet, and certain says that it counts wherever it is from.
	unplaced *engines.Fault
	certain  bool
	found    engines.Faults
}

func (s *scriptErrors) scan(chunk []byte) {
	for piece := range bytes.Lines(chunk) {
		if s.line = append(s.line, piece...); piece[len(piece)-1] == '\n' {
			s.judge()
			s.line = s.line[:0]
		} else if len(s.line) > 2*longestLine {
			s.shorten()
		}
	}
}

// shorten keeps the part of an endless line where an error may begin.
func (s *scriptErrors) shorten() {
	from := bytes.Index(s.line, scriptError)
	if from < 0 {
		from = max(0, bytes.Index(s.line, engineError))
	}
	kept := s.line[from:min(len(s.line), from+longestLine)]
	s.line = append(bytes.Clone(kept), s.line[max(from+len(kept), len(s.line)-len(scriptError)):]...)
}

// judge looks anywhere in a line, since buffered standard output may have left half of one before the error.
func (s *scriptErrors) judge() {
	_, message, certain := bytes.Cut(s.line, scriptError)
	isError := certain
	if !certain {
		_, message, isError = bytes.Cut(s.line, engineError)
	}
	switch {
	case isError:
		s.conclude()
		s.unplaced, s.certain = &engines.Fault{Code: engines.CodeGameError, Message: printed(bytes.TrimPrefix(message, []byte("call: ")))}, certain
	case s.unplaced == nil:
	case errorPlace().Match(s.line):
		if s.certain {
			s.unplaced.Detail = printed(s.line)
		}
		s.certain = s.certain || bytes.Contains(s.line, pushErrorPlace)
		s.conclude()
	case bytes.Contains(s.line, engineWarning):
		s.conclude()
	}
}

func (s *scriptErrors) conclude() {
	if s.certain {
		s.found.Add(*s.unplaced)
	}
	s.unplaced, s.certain = nil, false
}

func (s *scriptErrors) take() []engines.Fault {
	if s.certain {
		s.conclude()
	}
	return s.found.Take()
}

func printed(line []byte) string {
	return strings.TrimSpace(strings.ToValidUTF8(string(line[:min(len(line), longestLine)]), "\uFFFD"))
}

// ScriptErrors returns the errors that the game has printed since the last call.
func (p *Process) ScriptErrors() []engines.Fault {
	output := p.game.output
	output.catchUp()
	output.mu.Lock()
	defer output.mu.Unlock()
	found := output.errors.take()
	for i := range found {
		found[i].Message = strings.ReplaceAll(found[i].Message, p.token, "***")
	}
	return found
}
