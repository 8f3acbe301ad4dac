package agent

import (
	"bytes"
	"fmt"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/mask"
)

const (
	largestTranscript = 4 << 20
	// A line that grows past this is passed on unfinished.
	longestLine = 64 << 10
	// So little of a secret's start, at the end of a message, is more likely an ordinary word's end.
	doubtfulStart = 3
)

// transcript turns what an agent streams into whole, masked lines.
type transcript struct {
	who  string
	mask *mask.Masker
	emit func(reporters.Event)

	mu      sync.Mutex
	streams map[string]*stream
	// current is the kind of the stream that was last added to.
	current string
	text    bytes.Buffer
	prompts bytes.Buffer
	message strings.Builder
	refused []string
	closed  bool
}

// stream is the messages, or the thoughts.
type stream struct {
	redactor
	kind    string
	waiting []byte
	// carried is the end of what was passed on, where that may be the start of a secret.
	carried string
	// held is the length of a line that was interrupted at a doubtful start. It waits for what comes next.
	held int
}

func newTranscript(who string, masker *mask.Masker, emit func(reporters.Event)) *transcript {
	streams := map[string]*stream{reporters.SaidMessage: {kind: reporters.SaidMessage}, reporters.SaidThought: {kind: reporters.SaidThought}}
	return &transcript{who: who, mask: masker, emit: emit, refused: []string{}, streams: streams}
}

// chunk holds text back until its line is whole, and until it cannot be the start of a secret.
func (t *transcript) chunk(kind, text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if kind != t.current {
		t.pause()
		if t.current = kind; kind == reporters.SaidMessage {
			t.message.Reset()
		}
	}
	s := t.streams[kind]
	if s.waiting = append(s.waiting, text...); len(s.waiting) > longestLine {
		t.pause()
	} else if strings.Contains(text, "\n") && t.mask.Unfinished(s.carried+string(s.waiting)) == 0 {
		t.passLines(s)
	}
}

func (t *transcript) passLines(s *stream) {
	masked := t.take(s)
	end := strings.LastIndexByte(masked, '\n') + 1
	s.waiting = []byte(masked[end:])
	t.write(s.kind, s.lines(masked[:end]))
}

// take empties a stream, masking also the rest of a secret that began before it. A line that was held is passed on by itself.
func (t *transcript) take(s *stream) string {
	hide := func(text []byte) string {
		return strings.TrimPrefix(t.mask.Text(s.carried+string(text)), t.mask.Text(s.carried))
	}
	masked := hide(s.waiting)
	if s.held > 0 && s.held < len(s.waiting) {
		if line := hide(s.waiting[:s.held]); strings.HasPrefix(masked, line) {
			t.write(s.kind, s.lines(line))
			masked = masked[len(line):]
		}
	}
	s.waiting, s.carried, s.held = nil, "", 0
	return masked
}

// pause passes on an unfinished line, unless only more text can tell whether it ends in a secret.
func (t *transcript) pause() {
	s := t.streams[t.current]
	if s == nil {
		return
	}
	open := t.mask.Unfinished(s.carried + string(s.waiting))
	if open == 0 || open > doubtfulStart {
		t.flush(s, open)
		return
	}
	if before := len(s.waiting) - open; s.held <= before && !bytes.Contains(s.waiting[before:], []byte("\n")) {
		t.passLines(s)
	}
	if len(s.waiting) > longestLine {
		t.flush(s, open)
	}
	s.held = len(s.waiting)
}

// flush passes on all that waits, hiding so many bytes at its end as the start of a secret.
func (t *transcript) flush(s *stream, open int) {
	if len(s.waiting) == 0 {
		return
	}
	whole := s.carried + string(s.waiting)
	if open > 0 {
		start := max(0, len(s.waiting)-open)
		if s.waiting = append(s.waiting[:start], mask.Hidden...); s.held > start {
			s.held = 0
		}
	}
	t.write(s.kind, s.lines(t.take(s)))
	s.carried = whole[len(whole)-open:]
}

// note adds something that is whole in itself.
func (t *transcript) note(kind, text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pause()
	t.current = ""
	t.write(kind, redact(t.mask, text))
}

func (t *transcript) write(kind, text string) {
	if text = strings.Trim(text, "\r\n"); t.closed || strings.TrimSpace(text) == "" {
		return
	}
	// Decisions are few, and are kept however much the agent has said.
	if t.text.Len() > largestTranscript && kind != reporters.SaidEnd && kind != reporters.SaidReplay && kind != reporters.SaidAllowed {
		return
	}
	t.emit(reporters.Event{Type: reporters.AgentSaid, Said: &reporters.Said{Who: t.who, Kind: kind, Text: text}})
	switch kind {
	case reporters.SaidPrompt:
		t.prompts.WriteString(reporters.Printable(text) + "\n\n")
		return
	case reporters.SaidMessage:
		t.message.WriteString(text + "\n")
	case reporters.SaidRefused:
		t.refused = append(t.refused, text)
	}
	fmt.Fprintf(&t.text, "%-8s %s\n", kind, strings.ReplaceAll(reporters.Printable(text), "\n", "\n         "))
	if t.text.Len() > largestTranscript {
		t.text.WriteString("(The transcript is full.)\n")
	}
}

// close returns the prompts and everything else. Nothing is added afterwards.
func (t *transcript) close() (prompts, rest []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pause()
	for _, kind := range []string{reporters.SaidThought, reporters.SaidMessage} {
		s := t.streams[kind]
		t.flush(s, t.brokenOff(s.carried+string(s.waiting)))
	}
	t.closed = true
	return t.prompts.Bytes(), t.text.Bytes()
}

// brokenOff is how much of a secret the last of all text ends in. A few letters that only end a longer word are none.
func (t *transcript) brokenOff(text string) int {
	open := t.mask.Unfinished(text)
	for open > 0 && open <= doubtfulStart {
		if before, _ := utf8.DecodeLastRuneInString(text[:len(text)-open]); !unicode.IsLetter(before) && !unicode.IsDigit(before) {
			break
		}
		open = t.mask.Unfinished(text[len(text)-open+1:])
	}
	return open
}

// These two are for a closed transcript.
func (t *transcript) lastMessage() string {
	return reporters.Clip(strings.TrimSpace(t.message.String()), 8<<10)
}
func (t *transcript) refusals() []string { return t.refused }
