package serve_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/runner/host"
	"github.com/brewrun/brewrun/runner/lease"
)

var _ = Describe("the lease of a served game", func() {
	var r *rig
	BeforeEach(func() { r = newRig(rigOptions{}) })

	It("is granted with a handle, and queues the others in order", func() {
		Expect(r.tester("ann").hold().handle).To(HavePrefix("lease-"))
		Expect(r.tester("bob").ask()).To(say("number 1", `"ann" holds`))
		Expect(r.tester("cat").ask()).To(say("number 2", `waiting: "bob", "cat"`))
		Expect(r.owner().do("games_list", nil)).To(say(`"ann" holds`))
	})

	It("gives its holder the same handle again, and a waiter the same place", func() {
		ann, bob := r.tester("ann").hold(), r.tester("bob")
		Expect(ann.lease("acquire").Lease).To(Equal(ann.handle))
		Expect(bob.ask().Lease).To(Equal(bob.ask().Lease))
		Expect(r.status()).To(HaveSuffix(`waiting: "bob".`))
	})

	It("passes the holder's command on once, with its arguments and reply intact", func() {
		sent := args{"text": strings.Repeat("é😀日", 20_000), "big": json.Number("9007199254740993")}
		Expect(r.tester("ann").hold().do("call", args{"name": "play.echo", "args": sent}).Result).To(Equal(sent))
		Expect(r.game.Reached()).To(Equal([]string{"play.echo"}))
	})

	It("keeps everyone else from the game, and from stopping it", func() {
		stale := r.as("old", "keeper").hold()
		stale.lease("release")
		ann, waiter, forger := r.tester("ann").hold(), r.as("bob", "keeper"), r.as("eve", "keeper")
		Expect(ann.do("observe", nil)).To(say("Hall"))
		waiter.ask()
		forger.handle = ann.handle[:len(ann.handle)-1] + "!"
		for _, other := range []*party{stale, waiter, forger, r.as("ann", "keeper")} {
			Expect(other.do("observe", nil)).To(fail(engines.CodeLease))
			Expect(other.do("games_stop", args{"force": true})).To(fail(engines.CodeLease))
			Expect(other.lease("heartbeat")).To(fail(engines.CodeLease))
		}
		Expect(r.tester("eve").command("play.go")).To(fail(engines.CodeLease, `"ann" holds`))
		Expect(r.game.Reached()).To(BeEmpty())
		Expect(r.owner().do("games_list", nil)).To(say("running"))
	})

	It("is pushed to the head of the queue on release, and can be released twice", func() {
		ann := r.tester("ann").hold()
		bob := later(func() host.Reply { return r.tester("bob").lease("acquire") })
		Eventually(r.status).Should(ContainSubstring("bob"))
		Expect(ann.lease("release")).To(say("Released", `"bob" holds`))
		Eventually(bob).Should(Receive(say("You hold")))
		Expect(ann.lease("release")).To(say("You held nothing", `"bob" holds`))
		Expect(ann.command("play.go")).To(fail(engines.CodeLease))
	})

	It("never revives a handle", func() {
		ann := r.tester("ann").hold()
		old := *ann
		ann.lease("release")
		Expect(ann.hold().handle).NotTo(Equal(old.handle))
		Expect(old.command("play.go")).To(fail(engines.CodeLease))
	})

	It("lapses when its holder is idle", func() {
		ann := r.as("ann", "brief").hold()
		r.tester("bob").hold()
		Expect(ann.command("play.go")).To(fail(engines.CodeLease, "lapsed after 300ms"))
		Expect(r.game.Reached()).To(BeEmpty())
	})

	It("outlasts its TTL while a command runs", func() {
		r.owner().do("games_start", nil) // so that the short turn is not spent on it
		ann := r.as("ann", "brief")
		ann.connect()
		held := later(func() host.Reply { return ann.command("play.hold") })
		Eventually(r.game.Reached).ShouldNot(BeEmpty())
		Consistently(r.status, "450ms").Should(ContainSubstring(`"ann" holds the game and is mid-step`))
		close(r.game.proceed)
		Eventually(held).Should(Receive(say()))
		Expect(r.game.Reached()).To(Equal([]string{"play.hold", "held"}))
	})

	It("tells two callers of one name apart, and is released only by its handle", func() {
		first, second := r.tester("ann").hold(), r.tester("ann")
		Expect(r.tester("ann").lease("release")).To(fail(engines.CodeLease))
		Expect(second.ask()).To(say("Not your turn", "more if idle"))
		Expect(second.lease("release")).To(say("Released"))
		Expect(r.status()).NotTo(ContainSubstring("waiting"))
		Expect(first.command("play.go")).To(say())
	})

	It("passes over a turn that nobody uses", func() {
		ann := r.tester("ann").hold()
		idle := later(func() host.Reply { return r.as("idle", "brief").lease("acquire") })
		Eventually(r.status).Should(ContainSubstring("idle" + `".`))
		ann.lease("release")
		Eventually(idle).Should(Receive())
		r.tester("cat").hold()
	})

	It("denies what the role does not list", func() {
		ann := r.tester("ann").hold()
		for _, name := range []string{"editor.stopBridge", "scene.open", "time.advance", "xplay.go"} {
			Expect(ann.command(name)).To(fail(engines.CodeNotAllowed))
		}
		Expect(ann.do("dump", nil)).To(fail(engines.CodeNotAllowed, "It allows only"))
		Expect(r.game.Reached()).To(BeEmpty())
	})

	It("drains a command before the next holder starts, and ends a turn at its maximum", func() {
		r.owner().do("games_start", nil)
		ann, bob := r.as("ann", "capped"), r.tester("bob")
		ann.connect()
		bob.connect()
		held := later(func() host.Reply { return ann.command("play.hold") })
		Eventually(r.game.Reached).ShouldNot(BeEmpty())
		next := later(func() host.Reply { return bob.command("play.next") })
		Eventually(func() host.Reply { return ann.lease("heartbeat") }).Should(fail(engines.CodeLease, "maximum"))
		Consistently(r.game.Reached, "100ms").Should(HaveLen(1))
		close(r.game.proceed)
		Eventually(held).Should(Receive(say()))
		Eventually(next).Should(Receive(say()))
		Expect(r.game.Reached()).To(Equal([]string{"play.hold", "held", "play.next"}))
	})

	It("drains a command whose holder releases meanwhile", func() {
		ann := r.tester("ann").hold()
		held := later(func() host.Reply { return ann.command("play.hold") })
		Eventually(r.game.Reached).ShouldNot(BeEmpty())
		later(func() host.Reply { return ann.lease("release") })
		bob := r.tester("bob")
		Consistently(bob.ask, "100ms").Should(say("Not your turn"))
		close(r.game.proceed)
		Eventually(held).Should(Receive(say()))
		bob.hold()
	})

	It("shows its handle to nobody else", func() {
		ann := r.tester("ann").hold()
		ann.do("choose", args{"label": "Left"})
		eve := r.tester("eve")
		shown := must(json.Marshal([]host.Reply{eve.lease("status"), eve.do("journal", nil), eve.do("games_list", nil), eve.command("play.go"), eve.ask()}))
		r.report()
		Expect(string(shown) + r.Read("out/events.jsonl")).NotTo(ContainSubstring(ann.handle))
	})

	It("is freed by a connected holder that goes away, and forgets a waiter that does", func() {
		ann := r.tester("ann")
		drop := ann.connect()
		Expect(ann.do("observe", nil)).To(say())
		ctx, hangUp := context.WithCancel(context.Background())
		later(func() host.Reply { return r.tester("gone").doWithin(ctx, "lease", args{"action": "acquire"}) })
		Eventually(r.status).Should(ContainSubstring("gone"))
		hangUp()
		Eventually(r.status, lease.Patience*2/3).ShouldNot(ContainSubstring("gone"))
		drop()
		r.tester("bob").hold()
	})

	It("has a queue of bounded length", func() {
		stranger := must(r.host.Join(host.Identity{}))
		var last host.Reply
		for range lease.MaxQueue + 2 {
			last = stranger.Call(context.Background(), host.Request{Tool: "lease", Args: args{"action": "acquire", "wait": "1ns"}})
		}
		Expect(last).To(fail(engines.CodeLease, "already waiting"))
	})

	It("runs one holder's commands one at a time", func() {
		ann := r.tester("ann").hold()
		var wait sync.WaitGroup
		for range 20 {
			wait.Go(func() { ann.command("play.hold") })
		}
		for range 20 {
			r.game.proceed <- struct{}{}
		}
		wait.Wait()
		Expect(r.game.count(&r.game.most, 0)).To(Equal(1))
	})

	It("ends a stalled command at its time limit, and never sends it again", func() {
		ann := r.tester("ann").hold()
		Expect(ann.do("call", args{"name": "play.hold", "timeout": "50ms"})).To(fail(engines.CodeTimeout))
		Expect(r.status()).NotTo(ContainSubstring("mid-step"))
		Expect(r.game.Reached()).To(Equal([]string{"play.hold", "held"}))
	})

	It("honours no handle of an earlier host", func() {
		next := newRig(rigOptions{}).tester("ann")
		next.handle = r.tester("ann").hold().handle
		Expect(next.command("play.go")).To(fail(engines.CodeLease, "not a handle of this host"))
	})

	It("stops an agent from acting on a view that others have changed", func() {
		ann := r.tester("ann")
		ann.connect()
		ann.do("observe", nil)
		ann.lease("release")
		Expect(r.tester("bob").do("choose", args{"number": 1})).To(say("Left"))
		Expect(ann.do("choose", args{"number": 2})).To(fail(engines.CodeLease, "others have played 1 action"))
		Expect(ann.do("observe", args{"since_last": true})).To(say("A hall."))
		Expect(ann.do("choose", args{"number": 2})).To(say("Right"))
	})

	It("has one holder at a time among 32 racing clients", func() {
		var wait sync.WaitGroup
		var holders atomic.Int32
		for i := range 32 {
			wait.Go(func() {
				defer GinkgoRecover()
				racer := r.tester(fmt.Sprint(i))
				for range 2 {
					racer.hold()
					Expect(holders.Add(1)).To(BeEquivalentTo(1))
					Expect(racer.command(fmt.Sprint("play.", i))).To(say())
					Expect(racer.command(fmt.Sprint("play.", i))).To(say())
					holders.Add(-1)
					racer.lease("release")
					Expect(racer.command("play.stale")).To(fail(engines.CodeLease))
				}
			})
		}
		wait.Wait()
		reached := r.game.Reached()
		Expect(reached).To(HaveLen(128))
		for i := 0; i < len(reached); i += 2 {
			Expect(reached[i+1]).To(Equal(reached[i]))
		}
	})

	It("behaves as a plain queue under any order of calls", func() {
		stranger := must(r.host.Join(host.Identity{Role: "playtest"}))
		for seed := range uint64(60) {
			model, random := &queueModel{agent: stranger, game: r.game}, rand.New(rand.NewPCG(seed, 0))
			for range 20 {
				model.step(random)
			}
			model.empty()
		}
	})
})

// queueModel says what each call must answer: only the first in the queue reaches the game.
type queueModel struct {
	agent       *host.Agent
	game        *parlour
	queue, past []string
	collected   bool
}

func (m *queueModel) call(tool, handle string, given args) host.Reply {
	given["lease"] = handle
	return m.agent.Call(context.Background(), host.Request{Tool: tool, Args: given})
}

func (m *queueModel) empty() {
	for _, handle := range m.queue {
		m.call("lease", handle, args{"action": "release"})
	}
}

func (m *queueModel) step(random *rand.Rand) {
	all := append(append([]string{""}, m.queue...), m.past...)
	at := random.IntN(len(all))
	handle, queued := all[at], at > 0 && at <= len(m.queue)
	switch []string{"acquire", "release", "command"}[random.IntN(3)] {
	case "acquire":
		reply := m.call("lease", handle, args{"action": "acquire", "wait": "1ns"})
		if !queued {
			Expect(all).NotTo(ContainElement(reply.Lease))
			m.queue = append(m.queue, reply.Lease)
		}
		Expect(reply.Waiting).To(Equal(reply.Lease != m.queue[0]))
		m.collected = m.collected || !reply.Waiting
	case "release":
		m.call("lease", handle, args{"action": "release"})
		if queued {
			m.queue, m.past, m.collected = append(m.queue[:at-1], m.queue[at:]...), append(m.past, handle), m.collected && at > 1
		}
	case "command":
		before := len(m.game.Reached())
		reply := m.call("call", handle, args{"name": "play.go"})
		allowed := queued && at == 1 && m.collected || at == 0 && len(m.queue) == 0
		Expect(reply.Error == nil).To(Equal(allowed), reply.Text)
		Expect(len(m.game.Reached()) > before).To(Equal(allowed))
	}
}
