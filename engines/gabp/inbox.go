package gabp

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

// How many events conditions can read.
const (
	maxEvents     = 100_000
	maxEventBytes = 32 << 20
)

// inbox holds what the bridge said unasked.
type inbox struct {
	attention ledger
	changed   chan struct{}

	mu     sync.Mutex
	mirror *mirror
	history
}

// history is the events since the game's fresh start. Their payloads are decoded only once a condition wants them.
type history struct {
	events  []engines.GameEvent
	decoded int
	size    int
	// lost names the channel of the first event for which there was no room.
	lost *string
}

func (h *history) add(event wire.Message) {
	switch h.size += len(event.Channel) + len(event.Payload); {
	case h.lost != nil:
	case len(h.events) == maxEvents || h.size > maxEventBytes:
		*h = history{lost: &event.Channel}
	default:
		h.events = append(h.events, engines.GameEvent{Channel: event.Channel, Seq: event.Seq, Payload: event.Payload})
	}
}

// read refuses a history with gaps, on which a condition that wants no such event would pass.
func (h *history) read() ([]engines.GameEvent, error) {
	if h.lost != nil {
		return nil, engines.Errorf(engines.CodeLimit, "the game has sent more than %d events, or %d MiB of them, so `events` is incomplete", maxEvents, maxEventBytes>>20).
			WithHint("The limit was reached on %.80q. List only the channels that conditions need in the game's events attribute.", *h.lost)
	}
	for ; h.decoded < len(h.events); h.decoded++ {
		event := &h.events[h.decoded]
		event.Payload, _ = engines.DecodeJSON(event.Payload.(json.RawMessage)) // one that is left out reads as null
	}
	return slices.Clip(h.events), nil
}

// mirror is the game since its last change. Only the session fills in what the event left out.
type mirror struct {
	View   json.RawMessage `json:"view"`
	State  json.RawMessage `json:"state"`
	LogSeq *int            `json:"logSeq"`

	view  *engines.View
	state map[string]any
}

func newInbox() *inbox { return &inbox{mirror: &mirror{}, changed: make(chan struct{}, 1)} }

func isAttention(channel string) bool { return strings.HasPrefix(channel, "attention/") }

func (b *inbox) receive(event wire.Message) {
	b.mu.Lock()
	defer b.mu.Unlock()
	select {
	case b.changed <- struct{}{}:
	default:
	}
	if event.Channel == wire.ChannelChanged {
		b.mirror = &mirror{}
		if engines.Unmarshal(event.Payload, b.mirror) != nil {
			b.mirror = &mirror{}
		}
		return
	}
	if event.Channel == wire.ChannelAttentionOpened || event.Channel == wire.ChannelAttentionUpdated {
		b.attention.enter(parseItem(event.Payload))
	}
	b.add(event)
}

// forget drops the mirror, for when changes may have been missed.
func (b *inbox) forget() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.mirror = &mirror{}
}

// ForgetEvents implements engines.EventForgetter.
func (s *session) ForgetEvents() {
	s.inbox.mu.Lock()
	defer s.inbox.mu.Unlock()
	s.inbox.history = history{}
}

// mirror returns what is known without asking: nothing, unless a live connection announces every change.
func (s *session) mirror() *mirror {
	if !s.pushes || s.main.Load().Err() != nil {
		return &mirror{}
	}
	s.inbox.mu.Lock()
	defer s.inbox.mu.Unlock()
	return s.inbox.mirror
}

// Events implements engines.EventReader.
func (s *session) Events(context.Context) ([]engines.GameEvent, error) {
	s.inbox.mu.Lock()
	defer s.inbox.mu.Unlock()
	return s.inbox.read()
}

// Changed implements engines.Watcher.
func (s *session) Changed() <-chan struct{} { return s.inbox.changed }
