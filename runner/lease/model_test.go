package lease_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing/synctest"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/runner/lease"
)

// client is what the rules say about one caller, beside its real ticket and handle.
// Its timers count whole seconds down to zero, and are off when negative.
type client struct {
	name                       string
	ticket                     *lease.Ticket
	handle                     *lease.Handle
	end                        func()
	over                       bool
	idle, limit, wait, patient int
}

const modelTTL, modelMax, modelWait = 7, 25, 50

type model struct {
	game       *lease.Lease
	all, queue []*client
}

func (m *model) join() {
	c := &client{name: fmt.Sprint(len(m.all)), idle: -1, limit: -1, wait: modelWait, patient: int(lease.Patience.Seconds())}
	// The half second keeps a wait from ending at the very moment of a hand-over.
	c.ticket, _ = m.game.Join(lease.Terms{Holder: c.name, TTL: modelTTL * time.Second, Max: modelMax * time.Second, Wait: modelWait*time.Second - time.Second/2})
	m.all, m.queue = append(m.all, c), append(m.queue, c)
}

func (m *model) poll(c *client) {
	ended, cancel := context.WithCancel(context.Background())
	cancel()
	handle, err := c.ticket.Wait(ended)
	Expect(err == nil).To(Equal(!c.over && m.queue[0] == c), "poll by %s: %v", c.name, err)
	if err == nil && c.handle == nil {
		c.handle, c.idle, c.limit, c.patient = handle, modelTTL, modelMax, -1
	} else if c.handle == nil {
		c.patient = int(lease.Patience.Seconds())
	}
}

func (m *model) command(c *client) {
	switch {
	case c.end != nil:
		c.end()
		c.end, c.idle = nil, modelTTL
	case c.handle != nil:
		var err error
		c.end, err = c.handle.Begin(context.Background())
		Expect(err != nil).To(Equal(c.over), "command by %s: %v", c.name, err)
		c.idle = -1
	}
}

func (m *model) tick() {
	time.Sleep(time.Second)
	synctest.Wait()
	for _, c := range m.queue {
		c.idle, c.limit, c.wait, c.patient = c.idle-1, c.limit-1, c.wait-1, c.patient-1
		c.over = c.over || c.idle == 0 || c.limit == 0 || c.wait == 0 || c.patient == 0
	}
}

func (m *model) settle() {
	m.queue = slices.DeleteFunc(m.queue, func(c *client) bool { return c.over && c.end == nil })
	names := []string{}
	for _, c := range m.queue {
		names, m.queue[0].wait = append(names, c.name), -1
	}
	Expect(lineUp(m.game)).To(Equal(names))
}

var _ = It("follows a model of its rules through seeded random histories", onFakeTime(func() {
	for seed := range uint64(20) {
		random, m := rand.New(rand.NewPCG(seed, 0)), &model{game: lease.New("")}
		m.join()
		for range 600 {
			m.settle()
			c := m.all[random.IntN(len(m.all))]
			if len(m.queue) > 0 && random.IntN(5) > 0 {
				c = m.queue[random.IntN(2)*random.IntN(len(m.queue))]
			}
			switch roll := random.IntN(100); {
			case roll < 5:
				m.join()
			case roll < 7:
				c.ticket.Leave()
				c.over = true
			case roll < 35:
				m.poll(c)
			case roll < 45:
				m.command(c)
			case roll < 50 && c.handle != nil:
				Expect(c.handle.Heartbeat() != nil).To(Equal(c.over))
				if c.end == nil {
					c.idle = modelTTL
				}
			default:
				m.tick()
			}
		}
	}
}))
