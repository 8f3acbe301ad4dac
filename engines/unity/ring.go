package unity

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/unity/bridge"
)

const ringSize = 500

// keepUp reads Gamebrew's ring during a long step, before the game or brewrun's own polling can fill it.
func (c *console) keepUp(ctx context.Context) error {
	if c.session.stock() && (c.dumps.Load() > ringSize/10 || time.Since(c.readAt) > time.Second) {
		return c.readRing(ctx)
	}
	return nil
}

// readRing follows Gamebrew's log, which has no cursor. A game's lines may all be alike, so
// each reading first leaves a bookmark there: the line that Gamebrew logs for a dump of no fields.
func (c *console) readRing(ctx context.Context) error {
	var page struct {
		Logs []logLine `json:"logs"`
	}
	client := c.session.Client
	mode, err := c.session.playMode(ctx)
	if err == nil {
		err = client.Read(ctx, "debug.dumpComponent", bridge.Args{"type": "UnityEngine.Transform", "fields": []string{}}, nil)
	}
	if err == nil || engines.HasCode(err, engines.CodeNoSuchTarget) {
		// Asking for errors would miss exceptions, and anything but the last few lines.
		err = client.Read(ctx, "editor.getConsoleLogs", bridge.Args{"count": ringSize, "type": "all"}, &page)
	}
	if err != nil {
		return err
	}
	fresh, joined := newLines(c.ring, page.Logs)
	c.add(undouble(fresh))
	const remedy = "or install brewrun's Unity package, which keeps every error."
	switch {
	case !joined && len(page.Logs) >= ringSize:
		c.Fail("the console overflowed Gamebrew's 500 lines, so an error may have been missed", "Log less, "+remedy)
	case !joined && c.running && !c.mayReload:
		c.lost = engines.Errorf(engines.CodeUnreachable, "a reload emptied Gamebrew's log during play, so an error may have been missed").
			WithHint("Avoid saving scripts during a run, " + remedy)
	}
	c.ring, c.readAt, c.mayReload = page.Logs, time.Now(), false
	c.dumps.Store(0)
	c.noteMode(mode.IsPlaying, mode.IsPaused)
	return nil
}

// newLines returns what was logged between two readings. They are joined, with nothing
// lost between them, if the ring never filled or still holds the earlier one's bookmark.
func newLines(before, now []logLine) (fresh []logLine, joined bool) {
	most, least := len(before), len(before)
	if at := lastBookmark(now); at >= 0 {
		most = min(most, at)
	}
	if len(now) >= ringSize {
		at := lastBookmark(before)
		if at < 0 {
			return now, false
		}
		least -= at
	}
	for kept := min(most, len(now)); kept >= least; kept-- {
		if slices.Equal(before[len(before)-kept:], now[:kept]) {
			return now[kept:], true
		}
	}
	return now, false
}

// lastBookmark is where the first of its two copies is, or -1.
func lastBookmark(lines []logLine) int {
	for at, line := range slices.Backward(lines) {
		if !line.isChatter() || !strings.Contains(line.Message, " type=Transform ") || !strings.HasSuffix(line.Message, " fields=0") {
			continue
		}
		if at > 0 && lines[at-1] == line {
			return at - 1
		}
		return at
	}
	return -1
}

// isChatter reports whether Gamebrew itself logged the line, for one of brewrun's verbs.
func (l logLine) isChatter() bool {
	return l.Type == "log" && strings.HasPrefix(l.Message, "[bridge] run=")
}

// undouble drops Gamebrew's second copy of each message, and its own chatter.
func undouble(lines []logLine) (single []logLine) {
	for i := 0; i < len(lines); i++ {
		if line := lines[i]; !line.isChatter() {
			single = append(single, line)
		}
		if i+1 < len(lines) && lines[i+1] == lines[i] {
			i++
		}
	}
	return single
}
