package output

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/history"
)

// Refresh writes the reports of the run so far.
func (f *Folder) Refresh() error {
	f.building.Lock()
	defer f.building.Unlock()
	recording, err := reporters.Load(f.events)
	if err == nil {
		err = f.build(recording)
	}
	if err != nil {
		return f.cannotWrite(err)
	}
	return nil
}

// Report is the report that Close wrote, without steps. It is nil if Close failed.
func (f *Folder) Report() *reporters.Report {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.report
}

// conclude writes the reports and the history, and returns as much of the report as could be read.
func (f *Folder) conclude() *reporters.Report {
	recording, err := reporters.Load(f.events)
	if err != nil {
		f.fail(err)
		return recording.Report
	}
	past, record := f.options.History, history.Record{}
	remembers := past != nil && f.options.Shard == ""
	if remembers {
		record = history.RecordOf(recording.Report)
		if recording.Comparison = past.Compare(record); recording.Comparison != nil {
			f.append(f.stamped(reporters.Event{Type: reporters.Compared, Comparison: recording.Comparison}))
		}
	}
	f.fail(errors.Join(f.build(recording), f.events.Close()))
	// A run that gave no verdict is nothing to compare the next one with.
	if remembers && len(recording.Errors) == 0 && f.failure == nil {
		f.failure = past.Add(record)
	}
	return recording.Report
}

// Close writes the reports and gives the folder up. After an error the summary is never passed.
func (f *Folder) Close() (reporters.Summary, error) {
	f.building.Lock()
	defer f.building.Unlock()
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.closed {
		return reporters.Summary{Status: reporters.Errored}, fmt.Errorf("the output folder %s: %w", f.dir, os.ErrClosed)
	}
	f.closed = true
	if !f.keepRepros {
		f.fail(f.files.removeEarlier())
	}
	f.files.close()
	report := f.conclude()
	_ = f.events.Close()
	f.release()
	if f.failure == nil {
		f.report = report
	} else if !slices.Contains(report.Summary().ErrorCodes, reporters.CodeOutput) {
		report.Doubt(f.reportedFailure())
	}
	if f.finished != nil && f.finished.End != nil {
		finished := f.withFailure(*f.finished)
		finished.End.Report = report
		f.tell(finished)
	}
	err := f.failure
	for _, sink := range f.options.Live {
		if closer, ok := sink.(io.Closer); ok {
			err = errors.Join(err, closer.Close())
		}
	}
	if err != nil && f.failure == nil {
		report.Doubt(reporters.Error{Code: reporters.CodeOutput, Message: err.Error()})
	}
	return report.Summary(), err
}
