package lease_test

import (
	"context"
	"testing/synctest"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/runner/lease"
)

var _ = Describe("A lease", func() {
	var game *lease.Lease
	ctx := context.Background()
	BeforeEach(func() { game = lease.New("") })

	It("queues callers in order and hands over on release", func() {
		first := acquire(game, lease.Terms{Holder: "a"})
		b, c := join(game, "b"), join(game, "c")
		Expect([]int{b.Position(), c.Position()}).To(Equal([]int{1, 2}))

		first.Release()
		first.Release()
		Expect(first.Done()).To(BeClosed())
		Expect(lineUp(game)).To(Equal([]string{"b", "c"}))
		Expect(b.Wait(ctx)).To(HaveField("Terms().Holder", "b"))
	})

	It("tells a holder from a namesake", func() {
		first := acquire(game, lease.Terms{Holder: "a"})
		namesake := join(game, "a")
		namesake.Leave()
		Expect(first.Heartbeat()).To(Succeed())
	})

	It("refuses a stale handle, which cannot disturb the next holder", func() {
		stale := acquire(game, lease.Terms{Holder: "a"})
		stale.Release()
		next := acquire(game, lease.Terms{Holder: "a"})
		stale.Release()
		Expect(errorOf(stale.Begin(ctx))).To(beRefused("released"))
		Expect(stale.Heartbeat()).To(beRefused("released"))
		Expect(next.Err()).To(Succeed())
	})

	It("bounds its queue", func() {
		for range lease.MaxQueue + 1 {
			DeferCleanup(join(game, "a").Leave)
		}
		Expect(errorOf(game.Acquire(ctx, lease.Terms{}))).To(beRefused("256 callers are already waiting"))
	})

	It("lapses when idle, unless a heartbeat or command renews it", onFakeTime(func() {
		start := time.Now()
		first := acquire(game, lease.Terms{Holder: "a", TTL: 10 * time.Second})
		time.Sleep(9 * time.Second)
		Expect(first.Heartbeat()).To(Succeed())
		time.Sleep(9 * time.Second)
		begin(first)()
		Expect(game.Status().Holder.Expires.Sub(start)).To(Equal(28 * time.Second))

		acquire(game, lease.Terms{Holder: "b"})
		Expect(time.Since(start)).To(Equal(28 * time.Second))
		Expect(errorOf(first.Begin(ctx))).To(beRefused("lapsed after 10s"))
	}))

	It("is kept by a command that outlasts the TTL", onFakeTime(func() {
		handle := acquire(game, lease.Terms{TTL: time.Second})
		end := begin(handle)
		Expect(handle.Heartbeat()).To(Succeed())
		time.Sleep(time.Hour)
		Expect(game.Status().Holder.Busy).To(BeTrue())
		end()
		Expect(game.Status().Holder.Busy).To(BeFalse())
		Expect(handle.Err()).To(Succeed())
	}))

	It("ends at its maximum however often it is renewed", onFakeTime(func() {
		start := time.Now()
		handle := acquire(game, lease.Terms{TTL: time.Minute, Max: 150500 * time.Millisecond})
		for handle.Heartbeat() == nil {
			time.Sleep(time.Second)
		}
		Expect(time.Since(start)).To(Equal(151 * time.Second))
		Expect(handle.Err()).To(beRefused("maximum"))
	}))

	It("drains a command in flight, and refuses those behind it", onFakeTime(func() {
		first := acquire(game, lease.Terms{Holder: "a"})
		end := begin(first)
		behind, next := make(chan error, 1), make(chan *lease.Handle, 1)
		go func() { behind <- errorOf(first.Begin(ctx)) }()
		go func() { next <- acquire(game, lease.Terms{Holder: "b"}) }()
		synctest.Wait()
		first.Release()
		time.Sleep(time.Hour)
		Expect(behind).To(Receive(beRefused("released")))
		Expect(next).NotTo(Receive())
		end()
		end()
		Expect((<-next).Err()).To(Succeed())
	}))

	It("runs a holder's commands one at a time, in order", onFakeTime(func() {
		handle := acquire(game, lease.Terms{})
		end := begin(handle)
		var order []int
		for i := range 5 {
			go func() {
				defer begin(handle)()
				time.Sleep(time.Duration(5-i) * time.Second)
				order = append(order, i)
			}()
			synctest.Wait()
		}
		end()
		begin(handle)()
		Expect(order).To(Equal([]int{0, 1, 2, 3, 4}))
	}))

	It("gives up after the wait, naming the holder", onFakeTime(func() {
		acquire(game, lease.Terms{Holder: "a", Wait: time.Second})
		Expect(errorOf(game.Acquire(ctx, lease.Terms{Wait: time.Minute}))).To(beRefused(`waited 1m0s for the game, which "a" holds`))
		Expect(lineUp(game)).To(Equal([]string{"a"}))
	}))

	It("forgets a caller that is cancelled", onFakeTime(func() {
		acquire(game, lease.Terms{Holder: "a"})
		brief, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		Expect(errorOf(game.Acquire(brief, lease.Terms{}))).To(MatchError(context.DeadlineExceeded))
		Expect(lineUp(game)).To(Equal([]string{"a"}))
	}))

	It("keeps a ticket's place across polls, and starts its clocks when it is collected", onFakeTime(func() {
		first := acquire(game, lease.Terms{Holder: "a"})
		ticket, _ := game.Join(lease.Terms{Holder: "b", TTL: time.Second})
		for range 3 {
			poll, cancel := context.WithTimeout(ctx, 45*time.Second)
			Expect(errorOf(ticket.Wait(poll))).To(MatchError(context.DeadlineExceeded))
			cancel()
			time.Sleep(lease.Patience / 2)
			Expect(ticket.Position()).To(Equal(1))
		}
		first.Release()
		time.Sleep(lease.Patience / 4)
		Expect(ticket.Wait(ctx)).To(HaveField("Err()", BeNil()))
	}))

	It("drops abandoned tickets together, not one after another", onFakeTime(func() {
		start := time.Now()
		abandoned := join(game, "dead")
		for range 10 {
			join(game, "dead")
		}
		acquire(game, lease.Terms{})
		Expect(time.Since(start)).To(Equal(lease.Patience))
		Expect(errorOf(abandoned.Wait(ctx))).To(beRefused("not in the game's queue"))
	}))
})
