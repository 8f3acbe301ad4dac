package unity

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/journal"
	"github.com/brewrun/brewrun/engines/unity/bridge"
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
	journal.Journal
	session *Session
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
	if err := client.Read(ctx, "editor.getConsoleLogs", bridge.Args{"since": c.cursor, "count": 2 * journal.Kept}, &page); err != nil {
		return err
	}
	client.TakePulse()
	if c.process != "" && page.Process != c.process {
		return engines.Errorf(engines.CodeCrashed, "Unity was restarted during the run")
	}
	c.add(page.Logs)
	if page.LostErrors {
		c.Fail("the console overflowed with errors, and some were lost", "")
	}
	c.cursor, c.process, c.breaks = page.Cursor, page.Process, client.Breaks()
	c.notePlaying(page.Playing)
	return nil
}

func (c *console) notePlaying(playing bool) {
	if c.playing && !playing {
		c.Fail("the Editor left Play Mode, though no step asked it to", "")
	}
	c.playing = playing
}

func (c *console) add(lines []logLine) {
	for _, line := range lines {
		c.Add(cmp.Or(levels[line.Type], engines.LevelInfo), line.Message, line.Stack)
	}
}

// Faults implements engines.FaultReporter.
func (s *Session) Faults(ctx context.Context) ([]engines.Fault, error) {
	err := s.console.catchUp(ctx)
	return s.console.Take(), err
}

// Logs implements engines.LogReader.
func (s *Session) Logs(ctx context.Context, since int) ([]engines.LogEntry, error) {
	err := s.console.catchUp(ctx)
	return s.console.Since(since), err
}
