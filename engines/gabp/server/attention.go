package server

import (
	"slices"

	"github.com/google/uuid"

	"github.com/brewrun/brewrun/engines/gabp/wire"
)

const maxSamples = 20

type attention struct {
	// open is replaced and never changed, so a response can hold it without the lock.
	open     *wire.Attention
	sequence int
}

// Raise reports an error of the game. It opens a blocking item, or adds to the open one.
func (s *Server) Raise(message string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.attention.sequence++
	sequence := s.attention.sequence

	channel, item := wire.ChannelAttentionOpened, wire.Attention{
		ID: uuid.NewString(), State: "open", Severity: "error", Blocking: true, Summary: message, OpenedAtSequence: sequence,
	}
	if s.attention.open != nil {
		channel, item = wire.ChannelAttentionUpdated, *s.attention.open
	}
	item.LatestSequence = sequence
	item.TotalUrgentEntries++

	sample := wire.Sample{Level: "error", Message: message, RepeatCount: 1, LatestSequence: sequence}
	var others []wire.Sample
	for _, earlier := range item.Sample {
		if earlier.Message == message {
			sample.RepeatCount += earlier.RepeatCount
		} else {
			others = append(others, earlier)
		}
	}
	item.Sample = slices.Concat(others[max(0, len(others)+1-maxSamples):], []wire.Sample{sample})
	s.attention.open = &item
	s.emit(channel, item)
}

func (s *Server) currentAttention(*peer, struct{}) (any, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return wire.CurrentAttention{Attention: s.attention.open}, nil
}

func (s *Server) acknowledge(_ *peer, ack wire.Ack) (any, error) {
	if ack.ID == "" {
		return nil, wire.Errorf(wire.CodeInvalidParams, "attentionId is empty")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.attention.open == nil || s.attention.open.ID != ack.ID {
		return wire.Acknowledgement{ID: ack.ID, Current: s.attention.open}, nil
	}
	cleared := *s.attention.open
	cleared.State, s.attention.open = "cleared", nil
	s.emit(wire.ChannelAttentionCleared, cleared)
	return wire.Acknowledgement{Acknowledged: true, ID: ack.ID}, nil
}
