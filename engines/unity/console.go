package unity

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/unity/bridge"
)

const (
	keptLogs   = 2000
	mostFaults = 50
)

type logLine struct {
	Type    string `json:"type"`
	Message string `json:"message"`
	Stack   string `json:"stack"`
}

var levels = map[string]string{
	"warning": engines.LevelWarning, "error": engines.LevelError, "assert": engines.LevelError, "exception": engines.LevelError,
}

// console follows Unity's log, and whether it is still playing.
type console struct {
	session *Session
	entries []engines.LogEntry
	seq     int
	faults  []engines.Fault
	absent  []string
	// playing means that the game has been seen playing, and nobody has asked it to stop.
	playing bool

	// cursor and process follow brewrun's package; ring and breaks follow Gamebrew.
	cursor  int
	process string
	ring    []logLine
	breaks  int
	// readAt is when the ring was last read, and dumps how many have added a line to it since.
	readAt time.Time
	dumps  atomic.Int32
}

func (c *console) catchUp(ctx context.Context) error {
	if c.session.stock() {
		return c.readRing(ctx)
	}
	client := c.session.Client
	if pulse := client.TakePulse(); pulse != nil && c.process != "" && pulse.LogCursor == c.cursor && c.breaks == client.Breaks() {
		c.notePlaying(pulse.Playing)
		return nil
	}
	var page struct {
		Logs       []logLine `json:"logs"`
		Cursor     int       `json:"cursor"`
		LostErrors bool      `json:"lostErrors"`
		Process    string    `json:"process"`
		Playing    bool      `json:"playing"`
	}
	if err := client.Read(ctx, "editor.getConsoleLogs", bridge.Args{"since": c.cursor, "count": 2 * keptLogs}, &page); err != nil {
		return err
	}
	client.TakePulse()
	if c.process != "" && page.Process != c.process {
		return engines.Errorf(engines.CodeCrashed, "Unity was restarted during the run")
	}
	c.add(page.Logs)
	if page.LostErrors {
		c.fail("the console overflowed with errors, and some were lost", "")
	}
	c.cursor, c.process, c.breaks = page.Cursor, page.Process, client.Breaks()
	c.notePlaying(page.Playing)
	return nil
}

func (c *console) notePlaying(playing bool) {
	if c.playing && !playing {
		c.fail("the Editor left Play Mode, though no step asked it to", "")
	}
	c.playing = playing
}

func (c *console) add(lines []logLine) {
	for _, line := range lines {
		c.seq++
		level := cmp.Or(levels[line.Type], engines.LevelInfo)
		c.entries = append(c.entries, engines.LogEntry{Seq: c.seq, Level: level, Message: line.Message})
		if level == engines.LevelError {
			c.fail(line.Message, line.Stack)
		}
	}
	c.entries = c.entries[max(0, len(c.entries)-keptLogs):]
}

// An error in Update repeats every frame, and is reported once a step.
func (c *console) fail(message, stack string) {
	fault := engines.Fault{Code: engines.CodeGameError, Message: strings.TrimSpace(message), Detail: stack}
	if !slices.Contains(c.faults, fault) {
		c.faults = append(c.faults, fault)
	}
}

// excuse turns the faults so far into notes.
func (c *console) excuse(prefix string) {
	c.faults = c.faults[max(0, len(c.faults)-mostFaults):]
	for i, fault := range c.faults {
		c.faults[i].Note, c.faults[i].Message = true, prefix+fault.Message
	}
}

// Faults implements engines.FaultReporter.
func (s *Session) Faults(ctx context.Context) ([]engines.Fault, error) {
	err := s.console.catchUp(ctx)
	faults := s.console.faults
	s.console.faults = nil
	return faults, err
}

// Logs implements engines.LogReader.
func (s *Session) Logs(ctx context.Context, since int) ([]engines.LogEntry, error) {
	err := s.console.catchUp(ctx)
	entries := s.console.entries
	return slices.Clone(entries[min(len(entries), max(0, len(entries)-(s.console.seq-since))):]), err
}

// missing notes, once, why a watch is absent from the state.
func (c *console) missing(watch string, cause error) {
	if !slices.Contains(c.absent, watch) {
		c.absent = append(c.absent, watch)
		c.faults = append(c.faults, engines.Fault{Code: engines.CodeNoSuchTarget, Message: "state." + watch + " is absent: " + cause.Error(), Note: true})
	}
}
