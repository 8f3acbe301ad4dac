package gabp

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

// Values of the attention attribute.
const (
	attentionFail   = "fail"
	attentionAck    = "ack"
	attentionIgnore = "ignore"
)

// item is an attention item, with its own words as evidence.
type item struct {
	wire.Attention
	raw json.RawMessage
}

// parseItem takes an item that it cannot read for an error: the game was trying to report one.
func parseItem(raw json.RawMessage) item {
	parsed := item{raw: raw}
	if err := json.Unmarshal(raw, &parsed.Attention); err != nil || parsed.ID == "" {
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
	if slices.ContainsFunc(fresh, func(s wire.Sample) bool { return !mild(s.Level) }) {
		fresh = slices.DeleteFunc(fresh, func(s wire.Sample) bool { return mild(s.Level) })
	}
	var messages []string
	for _, sample := range fresh {
		messages = append(messages, sample.Message)
	}
	switch {
	case len(messages) == 0 && known && before.urgent:
		return []string{"the game added to its open attention item, and gave no sample"}
	case len(messages) == 0:
		return []string{i.Summary}
	case !known && !strings.Contains(messages[0], i.Summary):
		if strings.Contains(i.Summary, messages[0]) {
			messages[0] = i.Summary
		} else {
			messages[0] = fmt.Sprintf("%s: %s", strings.TrimSuffix(i.Summary, "."), messages[0])
		}
	}
	return messages
}

// Faults implements engines.FaultReporter. It asks the bridge, unless the reply
// that just came proves that every item so far has arrived. That question also
// keeps steps that were answered from the mirror from passing on a dead game.
func (s *session) Faults(ctx context.Context) ([]engines.Fault, error) {
	var err error
	if !s.answered || !s.caughtUp || !s.pushesAttention {
		err = s.pollAttention(ctx)
		s.caughtUp = err == nil
	}
	if latest := s.judgeAttention(); err == nil && latest != "" && s.config.Attention == attentionAck && s.offers(wire.MethodAttentionAck) {
		err = s.ask(ctx, wire.MethodAttentionAck, wire.Ack{ID: latest}, new(any))
	}
	faults := s.faults
	s.faults, s.answered, s.playing = nil, false, true
	return faults, err
}

func (s *session) pollAttention(ctx context.Context) error {
	if !s.offers(wire.MethodAttentionCurrent) {
		if s.garbled || s.main.Load().Err() == nil {
			return nil
		}
		return s.ask(ctx, wire.MethodPing, nil, new(any)) // says how the connection ended
	}
	_, err := s.currentItem(ctx)
	return err
}

// currentItem also queues the item for judging, so that acknowledging it never hides an error.
func (s *session) currentItem(ctx context.Context) (*item, error) {
	var result struct{ Attention *json.RawMessage }
	if err := s.ask(ctx, wire.MethodAttentionCurrent, struct{}{}, &result); err != nil || result.Attention == nil {
		return nil, err
	}
	current := parseItem(*result.Attention)
	s.inbox.mu.Lock()
	defer s.inbox.mu.Unlock()
	s.inbox.hold(current)
	return &current, nil
}

// judgeAttention turns the items that arrived into faults, and returns the id of the last with news.
// Those from before the game was ready are notes.
func (s *session) judgeAttention() (latest string) {
	for _, next := range s.inbox.takeItems() {
		before, known := s.judged[next.ID]
		for _, message := range next.news(before, known) {
			var detail bytes.Buffer
			_ = json.Indent(&detail, next.raw, "", "  ")
			note := !s.playing || !next.urgent() || s.config.Attention != attentionFail
			s.faults = append(s.faults, engines.Fault{Code: engines.CodeGameError, Message: message, Detail: detail.String(), Note: note})
			latest = next.ID
		}
		s.judged[next.ID] = progress{
			sequence: max(before.sequence, next.LatestSequence), entries: max(before.entries, next.TotalUrgentEntries),
			urgent: before.urgent || next.urgent(),
		}
	}
	return latest
}

// Notice implements engines.Acknowledger.
func (s *session) Notice(ctx context.Context) (*engines.Notice, error) {
	current, err := s.currentItem(ctx)
	if current == nil {
		return nil, err
	}
	notice := engines.Notice{ID: current.ID, Severity: current.Severity, Summary: current.Summary, Blocking: current.Blocking, Messages: []string{}}
	for _, sample := range current.Sample {
		notice.Messages = append(notice.Messages, sample.Message)
	}
	return &notice, nil
}

// Acknowledge implements engines.Acknowledger.
func (s *session) Acknowledge(ctx context.Context, id string) error {
	var result struct{ Acknowledged bool }
	if err := s.ask(ctx, wire.MethodAttentionAck, wire.Ack{ID: id}, &result); err != nil {
		return err
	}
	if !result.Acknowledged {
		return engines.Errorf(engines.CodeRejected, "the game did not take the acknowledgement of %q", id)
	}
	return nil
}
