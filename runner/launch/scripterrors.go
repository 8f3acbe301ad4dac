package launch

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
)

const (
	longestLine      = 8 << 10
	mostScriptErrors = 1000
)

// Godot gives a bridge no hook for its scripts' errors: it prints each, with its place on the next line, and plays on.
var (
	scriptError = []byte("SCRIPT ERROR: ")
	engineError = []byte("ERROR: ")
	errorPlace  = regexp.MustCompile(`^\s+[Aa]t: `)
	// Of the engine's own errors, only those that a script raised with push_error count.
	pushErrorPlace = []byte("gdscript_functions.cpp")
)

// scriptErrors picks a script's errors out of what a game prints.
type scriptErrors struct {
	line, previous []byte
	found          []engines.Fault
}

func (s *scriptErrors) scan(chunk []byte) {
	for piece := range bytes.Lines(chunk) {
		s.line = append(s.line, piece[:min(len(piece), longestLine-len(s.line))]...)
		if piece[len(piece)-1] == '\n' {
			s.judge()
			s.line, s.previous = s.previous[:0], s.line
		}
	}
}

// judge looks anywhere in a line, since buffered standard output may have left half of one before the error.
func (s *scriptErrors) judge() {
	if _, message, found := bytes.Cut(s.line, scriptError); found {
		s.add(message)
		return
	}
	_, message, found := bytes.Cut(s.previous, engineError)
	if !found || !errorPlace.Match(s.line) {
		return
	}
	if bytes.Contains(s.line, pushErrorPlace) {
		s.add(bytes.TrimPrefix(message, []byte("call: ")))
	} else if at := s.index(printed(message)); at >= 0 {
		s.found[at].Detail = printed(s.line)
	}
}

// add keeps each message once, so that an error on every frame crowds out no other.
func (s *scriptErrors) add(message []byte) {
	text := printed(message)
	if len(s.found) >= mostScriptErrors {
		text = "the game printed more script errors than can be listed"
	}
	if len(s.found) <= mostScriptErrors && s.index(text) < 0 {
		s.found = append(s.found, engines.Fault{Code: engines.CodeGameError, Message: text})
	}
}

func (s *scriptErrors) index(message string) int {
	return slices.IndexFunc(s.found, func(fault engines.Fault) bool { return fault.Message == message })
}

func printed(line []byte) string {
	return strings.TrimSpace(strings.ToValidUTF8(string(line), "\uFFFD"))
}

// ScriptErrors returns the errors that the game has printed since the last call.
func (p *Process) ScriptErrors() []engines.Fault {
	output := p.game.output
	output.catchUp()
	output.mu.Lock()
	defer output.mu.Unlock()
	found := output.errors.found
	output.errors.found = nil
	for i := range found {
		found[i].Message = strings.ReplaceAll(found[i].Message, p.token, "***")
	}
	return found
}
