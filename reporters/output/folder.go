// Package output owns a run's output folder: its events, evidence and reports.
package output

import (
	"crypto/rand"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/history"
	"github.com/brewrun/brewrun/reporters/mask"
)

const scenariosPerLine = 500

// Options configure a Folder.
type Options struct {
	Mask *mask.Masker
	// Live sinks get each masked event, one at a time. They get RunFinished
	// during Close, with the report, once it is known whether that could be written.
	Live []reporters.Sink
	// Shard is "I/N", or empty.
	Shard string
	// History, if set, is compared with the run, and gains its record. Shards leave that to their merge.
	History *history.Folder
	// Relocate adapts a repro that Merge moves between two absolute folders.
	Relocate func(repro []byte, from, to string) []byte
}

// Folder is the output folder of a live run. It is safe for concurrent use.
type Folder struct {
	*claim
	options Options
	run     string
	secrets *redactor
	files   *files

	// building is held while reports are written.
	building sync.Mutex

	mu     sync.Mutex
	events *os.File
	seals  chain
	// torn means that a line was written in part, so nothing may follow it.
	torn     bool
	failure  error
	finished *reporters.Event
	closed   bool
	report   *reporters.Report
	// keepRepros holds until the run is known not to be playing an earlier run's repro.
	keepRepros bool
}

// Open takes a folder for one run, and clears what earlier runs wrote there.
func Open(dir string, options Options) (*Folder, error) {
	claim, err := claimFolder(dir)
	if err != nil {
		return nil, err
	}
	folder := &Folder{claim: claim, options: options, run: newRunID(), secrets: newRedactor(options.Mask), keepRepros: true}
	err = claim.removeOwn(reporters.JUnitFile, reporters.ReportFile, reporters.PageFile, reporters.EventsFile)
	if err == nil {
		folder.files, err = openFiles(claim.root)
	}
	if err == nil {
		folder.events, err = claim.root.OpenFile(reporters.EventsFile, os.O_RDWR|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o644)
	}
	if err != nil {
		folder.files.close()
		claim.release()
		return nil, claim.cannotWrite(err)
	}
	return folder, nil
}

func newRunID() string {
	return time.Now().UTC().Format("20060102T150405Z") + "-" + strings.ToLower(rand.Text()[:8])
}

// Dir is the folder as it was given to Open.
func (f *Folder) Dir() string { return f.dir }

// Emit records an event. A failure to write it is returned by Close.
func (f *Folder) Emit(event reporters.Event) {
	if event = f.secrets.event(event); event.Finding != nil && event.Finding.Repro != "" {
		event.Finding.ReproSHA256 = f.sumOf(event.Finding.Repro)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.closed {
		return
	}
	switch event = f.stamped(event); event.Type {
	case reporters.StepStarted, reporters.Progress:
	case reporters.RunFinished:
		f.finished = &event
		f.append(f.withFailure(event))
		return
	case reporters.RunStarted:
		event.Start.Folder = f.options.Mask.Text(f.seen)
		f.keepRepros = len(event.Start.Scenarios) == 0 || slices.ContainsFunc(event.Start.Scenarios, f.isRepro)
		f.appendStart(event)
	default:
		f.append(event)
	}
	f.tell(event)
}

func (f *Folder) stamped(event reporters.Event) reporters.Event {
	event.Version, event.Time, event.Run, event.Shard = reporters.FormatVersion, time.Now().UTC(), f.run, f.options.Shard
	return event
}

func (f *Folder) tell(event reporters.Event) {
	for _, sink := range f.options.Live {
		sink.Emit(event)
	}
}

func (f *Folder) append(event reporters.Event) {
	line, err := json.Marshal(event)
	if f.fail(err); err == nil {
		f.appendLine(event.Run, line)
	}
}

// appendStart spreads a long list of scenarios over several lines, so that no reader needs it whole.
func (f *Folder) appendStart(event reporters.Event) {
	start := *event.Start
	first := min(len(start.Scenarios), scenariosPerLine)
	rest := start.Scenarios[first:]
	start.Scenarios, start.More, event.Start = start.Scenarios[:first], len(rest), &start
	f.append(event)
	for planned := range slices.Chunk(rest, scenariosPerLine) {
		f.append(f.stamped(reporters.Event{Type: reporters.MorePlanned, Planned: planned}))
	}
}

func (f *Folder) appendLine(run string, line []byte) {
	if !f.torn {
		_, err := f.events.Write(f.seals.seal(run, line))
		f.torn = err != nil
		f.fail(err)
	}
}

// fail keeps the first error. The caller holds f.mu.
func (f *Folder) fail(err error) {
	if err != nil && f.failure == nil {
		f.failure = f.cannotWrite(err)
	}
}

// withFailure adds any write error to the run's End, so that no report shows a pass.
func (f *Folder) withFailure(event reporters.Event) reporters.Event {
	if f.failure == nil || event.End == nil {
		return event
	}
	end := *event.End
	end.Errors = append(slices.Clip(end.Errors), f.reportedFailure())
	event.End = &end
	return event
}

func (f *Folder) reportedFailure() reporters.Error {
	return reporters.Error{Code: reporters.CodeOutput, Message: f.options.Mask.Text(f.failure.Error())}
}
