package twine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/brewrun/brewrun/engines"
)

const (
	mostLogEntries    = 1000
	mostFaults        = 1000
	mostNotes         = 1000
	mostDownloads     = 20
	mostDownloadBytes = 64 << 20
	// A shorter message could be part of another by chance.
	shortestEcho = 8
)

// inbox holds what the page and the browser have said to one session.
type inbox struct {
	// changed is signalled when the page changes by itself.
	changed chan struct{}

	mu        sync.Mutex
	faults    []engines.Fault
	failures  int
	noted     map[engines.Fault]bool
	logs      []engines.LogEntry
	logged    int
	downloads []engines.File
	// downloaded is their size in bytes.
	downloaded int
	stale      bool
	// muted is set while the past is replayed, as all of it has been said before.
	muted bool
}

func newInbox() *inbox {
	return &inbox{changed: make(chan struct{}, 1), noted: map[engines.Fault]bool{}}
}

func (in *inbox) addFault(fault engines.Fault) {
	in.mu.Lock()
	defer in.mu.Unlock()
	switch {
	case in.muted:
	case fault.Note:
		if !in.noted[fault] && len(in.noted) < mostNotes {
			in.noted[fault] = true
			in.faults = append(in.faults, fault)
		}
	case in.failures < mostFaults:
		// Formats tell of one error several ways: thrown, logged, in an alert and in the text.
		for i, known := range in.faults {
			if !known.Note && known.Location == fault.Location && echoes(known.Message, fault.Message) {
				in.faults[i].Detail = cmp.Or(known.Detail, fault.Detail)
				return
			}
		}
		in.failures++
		in.faults = append(in.faults, fault)
	case in.failures == mostFaults:
		// Those kept may all be excused, and one that is dropped not.
		in.failures++
		in.faults = append(in.faults, engines.Fault{Code: engines.CodeLimit, Message: fmt.Sprintf("the game reported over %d errors in one step", mostFaults)})
	}
}

func echoes(a, b string) bool {
	gist := func(message string) string {
		return strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(message, "Error: "), "Uncaught "), ".")
	}
	a, b = gist(a), gist(b)
	return a == b || min(len(a), len(b)) >= shortestEcho && (strings.HasSuffix(a, b) || strings.HasSuffix(b, a))
}

func (in *inbox) blocked(host string) {
	in.addFault(engines.Fault{Code: engines.CodeBlockedHost, Message: "blocked a request to " + host + " (see allow_hosts)", Note: true})
}

// takeFaults gives those that have no place of their own the current one.
func (in *inbox) takeFaults(location string) []engines.Fault {
	in.mu.Lock()
	defer in.mu.Unlock()
	faults := in.faults
	in.faults, in.failures = nil, 0
	for i := range faults {
		faults[i].Location = cmp.Or(faults[i].Location, location)
	}
	return faults
}

func (in *inbox) addLog(level, message string) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if !in.muted {
		in.logged++
		in.logs = appendCapped(in.logs, engines.LogEntry{Seq: in.logged, Level: level, Message: message}, mostLogEntries)
	}
}

func (in *inbox) logsSince(seq int) []engines.LogEntry {
	in.mu.Lock()
	defer in.mu.Unlock()
	newer := min(max(in.logged-seq, 0), len(in.logs))
	return slices.Clone(in.logs[len(in.logs)-newer:])
}

func (in *inbox) addDownload(file engines.File) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.muted {
		return
	}
	file.Seq = 1
	if count := len(in.downloads); count > 0 {
		file.Seq += in.downloads[count-1].Seq
	}
	in.downloads, in.downloaded = append(in.downloads, file), in.downloaded+len(file.Data)
	for len(in.downloads) > mostDownloads || in.downloaded > mostDownloadBytes {
		in.downloaded -= len(in.downloads[0].Data)
		in.downloads = slices.Delete(in.downloads, 0, 1)
	}
}

func (in *inbox) files() []engines.File {
	in.mu.Lock()
	defer in.mu.Unlock()
	return slices.Clone(in.downloads)
}

func (in *inbox) mute(muted bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.muted = muted
}

func (in *inbox) markStale() {
	in.mu.Lock()
	in.stale = true
	in.mu.Unlock()
	select {
	case in.changed <- struct{}{}:
	default:
	}
}

func (in *inbox) takeStale() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	stale := in.stale
	in.stale = false
	return stale
}

// appendCapped appends, dropping the oldest items beyond the limit.
func appendCapped[T any](items []T, item T, limit int) []T {
	items = append(items, item)
	return items[max(len(items)-limit, 0):]
}
