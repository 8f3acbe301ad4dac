package gabp

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

// item is an attention item.
type item struct{ wire.Attention }

// parseItem takes an item that it cannot read for an error: the game was trying to report one.
func parseItem(raw json.RawMessage) (parsed item) {
	if err := json.Unmarshal(raw, &parsed); err != nil || parsed.ID == "" {
		parsed.Attention = wire.Attention{ID: excerpt(raw), Severity: "error", Summary: "the game raised an attention item that cannot be read"}
	}
	return parsed
}

func mild(level string) bool { return level == "info" || level == "warning" }

func (i item) urgent() bool { return i.Blocking || i.StateInvalidated || !mild(i.Severity) }

// progress is how much of an item has been reported.
type progress struct {
	sequence, entries int
	urgent            bool
}

// news words what an item holds beyond what was reported. Each error gets a message
// of its own, so that excusing the first of an item does not excuse the rest.
func (i item) news(before progress, known bool) []string {
	if known && i.LatestSequence <= before.sequence && i.TotalUrgentEntries <= before.entries && (before.urgent || !i.urgent()) {
		return nil
	}
	fresh := slices.DeleteFunc(slices.Clone(i.Sample), func(s wire.Sample) bool { return known && s.LatestSequence <= before.sequence })
	shown := 0
	for _, sample := range fresh {
		shown += max(1, sample.RepeatCount)
	}
	messages := i.word(fresh, known)
	switch {
	case len(fresh) == 0 && known && before.urgent:
		return []string{"the game added to its open attention item, and gave no sample"}
	case i.TotalUrgentEntries-before.entries > max(1, shown):
		return append(messages, "the game's attention item counts more errors than it shows")
	}
	return messages
}

func (i item) word(samples []wire.Sample, known bool) (messages []string) {
	anyError := slices.ContainsFunc(samples, func(s wire.Sample) bool { return !mild(s.Level) })
	for _, sample := range samples {
		if !anyError || !mild(sample.Level) {
			messages = append(messages, sample.Message)
		}
	}
	switch {
	case len(messages) == 0:
		return []string{i.Summary}
	case known || strings.Contains(messages[0], i.Summary):
	case strings.Contains(i.Summary, messages[0]):
		messages[0] = i.Summary
	default:
		messages[0] = fmt.Sprintf("%s: %s", strings.TrimSuffix(i.Summary, "."), messages[0])
	}
	return messages
}

// ledger turns attention items into faults as they arrive, each error once.
type ledger struct {
	mu       sync.Mutex
	reported map[string]progress
	faults   engines.Faults
	latest   string
}

func (l *ledger) enter(next item) {
	l.mu.Lock()
	defer l.mu.Unlock()
	key := excerpt([]byte(next.ID))
	before, known := l.reported[key]
	if news := next.news(before, known); news != nil {
		detail, _ := json.MarshalIndent(next, "", "  ")
		fault := engines.Fault{Code: engines.CodeGameError, Detail: excerpt(detail), Note: !next.urgent()}
		for _, fault.Message = range news {
			l.faults.Add(fault)
		}
		l.latest = next.ID
	}
	// Only one item is open at a time, so a long past can be forgotten.
	if l.reported == nil || len(l.reported) > engines.MostFaults {
		l.reported = map[string]progress{}
	}
	l.reported[key] = progress{
		sequence: max(before.sequence, next.LatestSequence), entries: max(before.entries, next.TotalUrgentEntries),
		urgent: before.urgent || next.urgent(),
	}
}

// take returns the faults since the last time, and the id of the last item that had any.
func (l *ledger) take() (faults []engines.Fault, latest string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	latest, l.latest = l.latest, ""
	return l.faults.Take(), latest
}
