package unreal

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/brewrun/brewrun/engines"
)

// logBacklog is how much of what was logged before the run is read.
const logBacklog = 256 << 10

// mostLog is how much may be logged between two readings.
const mostLog = 16 << 20

// flushLag allows for Unreal writing its log file in the background, a few times a second.
const flushLag = 250 * time.Millisecond

// logFile follows the project's log on disk, for builds that have no read_log.
func (s *Session) logFile() (read func(context.Context) error, err error) {
	const hint = "Set project to the folder that this editor has open, or update the plugin to a recent Gateway build."
	folder := project(s.config.Project)
	if folder == "" {
		return nil, engines.Errorf(engines.CodeUnsupported, "this build of the plugin does not serve the log, so the game's errors would go unseen").WithHint(hint)
	}
	name, err := folder.name()
	if err != nil {
		return nil, err
	}
	path := folder.path("Saved/Logs/" + name + ".log")
	unreadable := func(cause error) error {
		return engines.Errorf(engines.CodeUnreachable, "could not read the editor's log, so the game's errors would go unseen: %w", cause).WithHint(hint)
	}
	var first os.FileInfo
	var offset int64
	return func(ctx context.Context) error {
		if err := engines.Sleep(ctx, flushLag-time.Since(s.acted)); err != nil {
			return err
		}
		// It is opened for each reading, since Windows would not let the editor rename an open file.
		file, err := os.Open(path)
		if err != nil {
			return unreadable(err)
		}
		defer file.Close()
		info, err := file.Stat()
		switch {
		case err != nil:
			return unreadable(err)
		case first == nil:
			first, offset = info, max(0, info.Size()-logBacklog)
		case !os.SameFile(first, info) || info.Size() < offset:
			return errRestarted()
		case info.Size()-offset > mostLog:
			s.journal.Fail(fmt.Sprintf("the log grew by over %d MiB in one step, so an error may have been missed", mostLog>>20), "Log less in one step.")
			offset = info.Size() - logBacklog
		}
		for lines := bufio.NewReader(io.NewSectionReader(file, offset, info.Size()-offset)); ; {
			line, err := lines.ReadString('\n')
			if errors.Is(err, io.EOF) {
				return nil // half a line waits for its end
			} else if err != nil {
				return unreadable(err)
			}
			offset += int64(len(line))
			s.log(strings.Trim(line, "\uFEFF\r\n"))
		}
	}, nil
}
