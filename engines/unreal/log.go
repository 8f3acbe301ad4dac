package unreal

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/unreal/endpoint"
)

const (
	// logPage is the most lines that read_log gives.
	logPage = 1000
	// sameMoment is how long the reading for a step's logs also serves its check for errors.
	sameMoment = 100 * time.Millisecond
	// modeLife is the same for a reading of the play mode, after which a step's other calls may be paced.
	modeLife = time.Second

	codeSessionRenewed engines.Code = "session-renewed"
)

// logLine matches both "[12.5] Category: Verbosity: text" and the log file's "[date][frame]Category: Verbosity: text".
var logLine = engines.Pattern(`(?s)^(?:\[[^\]]*\] ?)*((\w+): (?:(Fatal|Error|Warning|Display|Log|Verbose|VeryVerbose): )?.*)$`)

var levels = map[string]string{
	"Fatal": engines.LevelError, "Error": engines.LevelError, "Warning": engines.LevelWarning, "Verbose": engines.LevelDebug, "VeryVerbose": engines.LevelDebug,
}

func (s *Session) log(line string) {
	parts := logLine().FindStringSubmatch(line)
	if parts == nil {
		s.journal.Add(engines.LevelInfo, line, "")
		return
	}
	message, category, level := parts[1], parts[2], cmp.Or(levels[parts[3]], engines.LevelInfo)
	switch {
	case strings.HasPrefix(category, "LogMcp") || strings.HasPrefix(category, "LogEngineWire"):
		return // the plugin's account of brewrun's own requests, whose failures the steps report
	case category == "LogScript" && level == engines.LevelWarning:
		level = engines.LevelError // a Blueprint's runtime error, such as Accessed None
	}
	s.journal.Add(level, message, "")
}

// followLog finds the editor's log. Without one no error would be seen, so the game is not played.
func (s *Session) followLog(ctx context.Context) (err error) {
	if s.offers(actionLog, "") {
		s.readLog = (&logHistory{session: s}).read
	} else if s.readLog, err = s.logFile(); err != nil {
		return err
	}
	return s.journal.Excusing("logged before this run: ", func() error { return s.readLog(ctx) })
}

func (s *Session) catchUp(ctx context.Context) error {
	err := s.readLog(ctx)
	if err == nil {
		s.logRead = time.Now()
	}
	return err
}

// Logs implements engines.LogReader.
func (s *Session) Logs(ctx context.Context, since int) ([]engines.LogEntry, error) {
	err := s.slowPolling(ctx)
	if err == nil {
		err = s.catchUp(ctx)
	}
	return s.journal.Since(since), err
}

// Faults implements engines.FaultReporter.
func (s *Session) Faults(ctx context.Context) (faults []engines.Fault, err error) {
	if time.Since(s.logRead) > sameMoment || !s.logRead.After(s.acted) {
		err = s.readLog(ctx)
	}
	if err == nil && (time.Since(s.modeRead) > modeLife || !s.modeRead.After(s.acted)) {
		_, err = s.isPlaying(ctx)
	}
	s.logRead, s.modeRead, s.looks = time.Time{}, time.Time{}, 0
	if s.client.Renewed() {
		s.journal.Note(codeSessionRenewed, "the plugin had dropped brewrun's session, so a new one was opened")
	}
	return s.journal.Take(), err
}

func errRestarted() error {
	return engines.Errorf(engines.CodeCrashed, "the editor was restarted during the run")
}

// logHistory follows read_log. It has no cursor, but each line is stamped with the editor's uptime.
type logHistory struct {
	session *Session
	seen    []string
	begun   bool
}

func (h *logHistory) page(ctx context.Context, verbosity string) ([]string, error) {
	page, err := endpoint.Decode[struct{ Lines *[]string }](h.session.client.Read(ctx, actionLog, endpoint.Args{"lines": logPage, "minVerbosity": verbosity}))
	if err != nil {
		return nil, err
	}
	if page.Lines == nil {
		return nil, engines.Errorf(engines.CodeProtocol, "the reply to %s has no lines", actionLog)
	}
	return *page.Lines, nil
}

func (h *logHistory) read(ctx context.Context) error {
	lines, err := h.page(ctx, "log")
	if err != nil {
		return err
	}
	fresh := without(lines, h.seen)
	if len(fresh) == len(lines) && (len(h.seen) > 0 || h.begun && len(lines) >= logPage) {
		last := latest(h.seen)
		if len(lines) == 0 || latest(lines) < last {
			return errRestarted()
		}
		missed, err := h.missed(ctx, last)
		if err != nil {
			return err
		}
		fresh = append(without(missed, lines), fresh...)
	}
	for _, line := range fresh {
		h.session.log(line)
	}
	h.seen, h.begun = lines, true
	return nil
}

// missed looks for the warnings and errors among more lines than one page holds.
func (h *logHistory) missed(ctx context.Context, since float64) ([]string, error) {
	lines, err := h.page(ctx, "warning")
	if err == nil && (len(lines) == 0 || uptime(lines[0]) >= since) {
		h.session.journal.Fail("the log outran the plugin's history, so an error may have been missed", "Log less in one step.")
	}
	return slices.DeleteFunc(without(lines, h.seen), func(line string) bool { return uptime(line) < since }), err
}

// without takes each known line out once, so that a line repeated within one stamp still counts.
func without(lines, known []string) (rest []string) {
	counts := make(map[string]int, len(known))
	for _, line := range known {
		counts[line]++
	}
	for _, line := range lines {
		if counts[line]--; counts[line] < 0 {
			rest = append(rest, line)
		}
	}
	return rest
}

func latest(lines []string) float64 {
	if len(lines) == 0 {
		return 0
	}
	return uptime(lines[len(lines)-1])
}

func uptime(line string) float64 {
	stamp, _, _ := strings.Cut(line, "]")
	seconds, _ := strconv.ParseFloat(strings.Trim(stamp, "[ s"), 64)
	return seconds
}
