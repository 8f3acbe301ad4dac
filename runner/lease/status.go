package lease

import (
	"fmt"
	"os"
	"time"
)

// Status is who has the game and who is waiting.
type Status struct {
	Holder *Entry  `json:"holder,omitempty"`
	Queue  []Entry `json:"queue,omitempty"`
}

// Entry is a holder or a waiter.
type Entry struct {
	Holder string `json:"holder"`
	Role   string `json:"role,omitempty"`
	// PID is the brewrun process that it asked through.
	PID int `json:"pid"`
	// Since is when it asked or, for a holder in this process, when its turn came.
	Since time.Time `json:"since"`
	// Busy and Expires are known only of a holder in this process. Expires is
	// when the turn ends if the holder does nothing more.
	Busy    bool      `json:"busy,omitempty"`
	Expires time.Time `json:"expires,omitzero"`
}

// Status reports the holder and the queue, other processes included.
func (l *Lease) Status() Status {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.status()
}

func (l *Lease) status() Status {
	var entries []Entry
	if l.machine == nil {
		for _, t := range l.queue {
			entries = append(entries, t.entry())
		}
	} else {
		for _, placed := range l.machine.entries() {
			if len(l.queue) > 0 && l.queue[0].place.name == placed.name {
				placed.Entry = l.queue[0].entry()
			}
			entries = append(entries, placed.Entry)
		}
	}
	if len(entries) == 0 {
		return Status{}
	}
	return Status{Holder: &entries[0], Queue: entries[1:]}
}

func (t *Ticket) entry() Entry {
	entry := Entry{Holder: t.terms.Holder, Role: t.terms.Role, PID: os.Getpid(), Since: t.joined}
	if h := t.handle; h != nil {
		entry.Since, entry.Busy = h.granted, h.busy
		for _, due := range []time.Time{h.idle.due, h.limit.due, t.abandoned.due} {
			if !due.IsZero() && (entry.Expires.IsZero() || due.Before(entry.Expires)) {
				entry.Expires = due
			}
		}
	}
	return entry
}

// heldBy ends a sentence about the game with its holder.
func (l *Lease) heldBy() string {
	holder := l.status().Holder
	switch {
	case holder == nil:
		return ""
	case holder.PID != os.Getpid():
		return fmt.Sprintf(", which %q holds in process %d", holder.Holder, holder.PID)
	}
	return fmt.Sprintf(", which %q holds", holder.Holder)
}
