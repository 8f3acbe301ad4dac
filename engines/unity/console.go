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
	// running means that the game has been seen playing unpaused, and no step has asked otherwise.
	running bool
	// lost says that the log has a gap which is no fault of the game's, until that is reported.
	lost error

	// cursor, process and breaks follow brewrun's package, and ring follows Gamebrew.
	cursor  int
	process string
	ring    []logLine
	breaks  int
	// mayReload means that a step has changed the mode since the last reading.
	mayReload bool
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
		c.noteMode(pulse.Playing, pulse.Paused)
		return nil
	}
	var page struct {
		Logs       []logLine `json:"logs"`
		Cursor     int       `json:"cursor"`
		LostErrors bool      `json:"lostErrors"`
		Process    string    `json:"process"`
		Playing    bool      `json:"playing"`
		Paused     bool      `json:"paused"`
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
	c.noteMode(page.Playing, page.Paused)
	return nil
}

func (c *console) noteMode(playing, paused bool) {
	switch {
	case c.running && !playing:
		c.Fail("the Editor left Play Mode, though no step asked it to", "")
	case c.running && paused:
		c.Fail("the Editor was paused, though no step asked it to", "Debug.Break and the Console's Error Pause do that.")
	}
	c.running = playing && !paused
}

func (c *console) add(lines []logLine) {
	for _, line := range lines {
		c.Add(cmp.Or(levels[line.Type], engines.LevelInfo), line.Message, line.Stack)
	}
}

// Faults implements engines.FaultReporter.
func (s *Session) Faults(ctx context.Context) ([]engines.Fault, error) {
	err := s.console.catchUp(ctx)
	err, s.console.lost = cmp.Or(err, s.console.lost), nil
	return s.console.Take(), err
}

// Logs implements engines.LogReader.
func (s *Session) Logs(ctx context.Context, since int) ([]engines.LogEntry, error) {
	err := s.console.catchUp(ctx)
	return s.console.Since(since), err
}
