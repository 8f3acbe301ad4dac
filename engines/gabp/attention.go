package gabp

import (
	"context"
	"encoding/json"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

// Values of the attention attribute.
const (
	attentionFail   = "fail"
	attentionAck    = "ack"
	attentionIgnore = "ignore"
)

// Faults implements engines.FaultReporter. It asks the bridge, unless the reply
// that just came proves that every item so far has arrived. That question also
// keeps steps that were answered from the mirror from passing on a dead game.
// Items from before the game was ready are notes.
func (s *session) Faults(ctx context.Context) ([]engines.Fault, error) {
	var err error
	if !s.answered || !s.caughtUp || !s.pushesAttention {
		err = s.pollAttention(ctx)
		s.caughtUp = err == nil
	}
	raised, latest := s.inbox.attention.take()
	for i := range raised {
		raised[i].Note = raised[i].Note || !s.playing || s.config.Attention != attentionFail
	}
	if err == nil && latest != "" && s.config.Attention == attentionAck && s.offers(wire.MethodAttentionAck) {
		err = s.ask(ctx, wire.MethodAttentionAck, wire.Ack{ID: latest}, new(any))
	}
	faults := append(s.faults, raised...)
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

// currentItem also enters the item in the ledger, so that acknowledging it never hides an error.
func (s *session) currentItem(ctx context.Context) (*item, error) {
	var result struct{ Attention *json.RawMessage }
	if err := s.ask(ctx, wire.MethodAttentionCurrent, struct{}{}, &result); err != nil || result.Attention == nil {
		return nil, err
	}
	current := parseItem(*result.Attention)
	s.inbox.attention.enter(current)
	return &current, nil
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
