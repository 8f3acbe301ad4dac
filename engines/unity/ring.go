package unity

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/brewrun/brewrun/engines/unity/bridge"
)

const (
	ringSize = 500
	// leastOverlap is how many lines must recur for two readings of a full ring to count as joined.
	leastOverlap = 16
	// longGap is time enough for a game that logs each frame to fill the ring.
	longGap = 2 * time.Second
)

// keepUp reads Gamebrew's ring during a long step, before the game or brewrun's own polling can fill it.
func (c *console) keepUp(ctx context.Context) error {
	if c.session.stock() && (c.dumps.Load() > ringSize/10 || time.Since(c.readAt) > time.Second) {
		return c.readRing(ctx)
	}
	return nil
}

// readRing follows Gamebrew's log, which has no cursor, by comparing each reading with the last.
func (c *console) readRing(ctx context.Context) error {
	var page struct {
		Logs []logLine `json:"logs"`
	}
	mode, err := c.session.playMode(ctx)
	if err == nil {
		// Asking for errors would miss exceptions, and anything but the last few lines.
		err = c.session.Client.Read(ctx, "editor.getConsoleLogs", bridge.Args{"count": ringSize, "type": "all"}, &page)
	}
	if err != nil {
		return err
	}
	if breaks := c.session.Client.Breaks(); breaks != c.breaks {
		c.ring, c.breaks = nil, breaks // a reload empties the ring
	}
	fresh, joined := newLines(c.ring, page.Logs)
	c.add(undouble(fresh))
	if kept := page.Logs[:len(page.Logs)-len(fresh)]; len(page.Logs) == ringSize && time.Since(c.readAt) > longGap && repeats(kept) {
		joined = false
	}
	if !joined {
		c.Fail("the console overflowed Gamebrew's 500 lines, so an error may have been missed", "Log less, or install brewrun's Unity package, which keeps every error.")
	}
	c.ring, c.readAt = page.Logs, time.Now()
	c.dumps.Store(0)
	c.notePlaying(mode.IsPlaying)
	return nil
}

// newLines returns what was logged between two readings, and false if more was than the ring holds.
func newLines(before, now []logLine) ([]logLine, bool) {
	if len(now) < ringSize {
		if len(now) >= len(before) && slices.Equal(before, now[:len(before)]) {
			return now[len(before):], true
		}
		return now, true
	}
	overlaps := func(kept int) bool { return kept <= len(now) && slices.Equal(before[len(before)-kept:], now[:kept]) }
	// A ring that is full of one repeating error looks the same however often it recurs, so assume that it did.
	for kept := len(before) - 1; len(before) == ringSize && kept >= ringSize/2; kept-- {
		if overlaps(kept) {
			return now[kept:], true
		}
	}
	for kept := len(before); kept >= max(1, min(len(before), leastOverlap)); kept-- {
		if overlaps(kept) {
			return now[kept:], true
		}
	}
	return now, false
}

// repeats reports whether the game's lines go round in a cycle, so that finding them again proves nothing.
func repeats(lines []logLine) bool {
	if slices.ContainsFunc(lines, logLine.isChatter) {
		return false
	}
	for period := 1; period <= len(lines)/2; period++ {
		if slices.Equal(lines[period:], lines[:len(lines)-period]) {
			return true
		}
	}
	return false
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
