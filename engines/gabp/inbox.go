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

// How much of the past is kept for conditions.
const (
	maxEvents     = 10_000
	maxEventBytes = 32 << 20
)

// inbox holds what the bridge said unasked.
type inbox struct {
	mu      sync.Mutex
	events  []engines.GameEvent
	sizes   []int
	size    int
	items   []item
	mirror  *mirror
	changed chan struct{}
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
		if json.Unmarshal(event.Payload, b.mirror) != nil {
			b.mirror = &mirror{}
		}
		return
	}
	if event.Channel == wire.ChannelAttentionOpened || event.Channel == wire.ChannelAttentionUpdated {
		b.hold(parseItem(event.Payload))
	}
	payload, _ := engines.DecodeJSON(event.Payload) // one that is left out reads as null
	b.events = append(b.events, engines.GameEvent{Channel: event.Channel, Seq: event.Seq, Payload: payload})
	b.sizes = append(b.sizes, len(event.Payload))
	for b.size += len(event.Payload); len(b.events) > maxEvents || b.size > maxEventBytes; {
		b.size -= b.sizes[0]
		b.events, b.sizes = b.events[1:], b.sizes[1:]
	}
}

// hold queues an item. In a flood, the newest takes the last place.
func (b *inbox) hold(next item) {
	const maxItems = 1000
	b.items = append(b.items[:min(len(b.items), maxItems-1)], next)
}

func (b *inbox) takeItems() []item {
	b.mu.Lock()
	defer b.mu.Unlock()
	items := b.items
	b.items = nil
	return items
}

// forget drops the mirror, for when changes may have been missed.
func (b *inbox) forget() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.mirror = &mirror{}
}

// ForgetEvents implements engines.EventForgetter.
func (s *session) ForgetEvents() {
	b := s.inbox
	b.mu.Lock()
	defer b.mu.Unlock()
	b.events, b.sizes, b.size = nil, nil, 0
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
	return slices.Clip(s.inbox.events), nil
}

// Changed implements engines.Watcher.
func (s *session) Changed() <-chan struct{} { return s.inbox.changed }
