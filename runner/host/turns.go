package host

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/lease"
	"github.com/brewrun/brewrun/steps"
)

// keptHandles is how many holders that are done can still be told so.
const keptHandles = 2 * lease.MaxQueue

type leaseArgs struct {
	Action string           `json:"action" enum:"acquire,release,heartbeat,status"`
	Name   string           `json:"name,omitempty" doc:"Who you are, for the queue."`
	Wait   engines.Duration `json:"wait,omitempty" doc:"How long acquire blocks before it reports your place in the queue."`
}

var leaseTool = define(ownTool{
	name:   "lease",
	doc:    "Take turns on a game that others play too. acquire queues for it; an idle turn lapses, unless a heartbeat renews it.",
	onGame: true, offered: unlessSeated,
}, func(c *call, args leaseArgs) (work, *engines.Error) {
	if failure := c.aim(); failure != nil {
		return work{}, failure
	}
	switch args.Action {
	case "acquire":
		return work{ordered: true, run: func(ctx context.Context) Reply { return c.acquire(ctx, args) }}, nil
	case "release":
		return work{ordered: true, run: func(context.Context) Reply { return c.release() }}, nil
	case "heartbeat":
		return work{run: func(context.Context) Reply { return c.heartbeat() }}, nil
	}
	return work{run: func(context.Context) Reply {
		status := c.table.lease.Status()
		return Reply{Text: describeLease(status), Result: status}
	}}, nil
})

func (h *Host) holderOf(handle string) (*Agent, *engines.Error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, agent := range h.handles {
		if subtle.ConstantTimeCompare([]byte(agent.handle), []byte(handle)) == 1 {
			return agent, nil
		}
	}
	return nil, engines.Errorf(engines.CodeLease, "that is not a handle of this host").WithHint("Acquire the lease without it, and use the handle that comes back.")
}

// newHolder makes the agent that a handle stands for. A handle is good for one turn.
func (h *Host) newHolder(identity Identity, game string) *Agent {
	holder := h.newAgent(identity)
	holder.handle, holder.game = "lease-"+strings.ToLower(rand.Text()), game
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.handles) >= keptHandles {
		if done := slices.IndexFunc(h.handles, (*Agent).isDone); done >= 0 {
			h.handles = slices.Delete(h.handles, done, done+1)
		}
	}
	h.handles = append(h.handles, holder)
	return holder
}

func (a *Agent) isDone() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, held := range a.stakes {
		if held.ticket != nil && held.ticket.Position() >= 0 {
			return false
		}
	}
	return len(a.stakes) > 0
}

// holding returns the agent's place in the game's queue, and its turn once that has come. Either may be over.
func (c *call) holding() (*lease.Ticket, *lease.Handle) {
	c.mu.Lock()
	defer c.mu.Unlock()
	held := c.stakeIn(c.table)
	return held.ticket, held.turn
}

func (c *call) inLine() bool {
	ticket, turn := c.holding()
	return ticket != nil && ticket.Position() >= 0 && (turn == nil || turn.Err() == nil)
}

func (c *call) terms() lease.Terms {
	terms := runner.Terms(c.Name, c.role)
	if c.role == nil && c.table.identity != "" {
		terms.TTL = hcl.DefaultTTL // an owner that has wandered off must not block other processes
	}
	return terms
}

// queue waits for the agent's turn. It keeps its place if ctx runs out of time, and loses it if ctx is cancelled.
func (c *call) queue(ctx context.Context) (*lease.Handle, error) {
	ticket, _ := c.holding()
	if !c.inLine() {
		var err error
		if ticket, err = c.table.lease.Join(c.terms()); err != nil {
			return nil, err
		}
	}
	c.hold(ticket, nil)
	if ticket.Position() > 0 {
		c.progress("waiting for the game. " + describeLease(c.table.lease.Status()))
	}
	turn, err := ticket.Wait(ctx)
	if c.hold(ticket, turn); errors.Is(ctx.Err(), context.Canceled) || c.life.Err() != nil {
		ticket.Leave()
		return nil, runner.Interruption(ctx)
	}
	return turn, err
}

func (c *call) hold(ticket *lease.Ticket, turn *lease.Handle) {
	c.mu.Lock()
	defer c.mu.Unlock()
	held := c.stakeIn(c.table)
	held.ticket, held.turn = ticket, turn
}

func (c *call) acquire(ctx context.Context, args leaseArgs) Reply {
	if !c.Connected && !c.inLine() {
		identity := c.Identity
		identity.Name = cleanName(cmp.Or(args.Name, c.Name))
		c.Agent = c.host.newHolder(identity, c.table.name)
	}
	longest := c.host.options.Patience * 7 / 8
	waiting, cancel := context.WithTimeout(ctx, min(longest, cmp.Or(args.Wait.Std(), longest)))
	defer cancel()
	turn, err := c.queue(waiting)
	reply := Reply{Lease: c.handle}
	switch ticket, _ := c.holding(); {
	case err == nil:
		_ = turn.Heartbeat()
		reply.Text = "You hold " + steps.Quote(c.table.name) + "."
		if terms := turn.Terms(); terms.TTL > 0 {
			reply.Text += fmt.Sprintf(" The turn lapses after %s without a call.", terms.TTL)
		}
	case errors.Is(err, context.DeadlineExceeded):
		reply.Waiting = true
		reply.Text = fmt.Sprintf("Not your turn yet: you are number %d in the queue. %s\nAcquire again within %s to keep your place.",
			ticket.Position(), describeLease(c.table.lease.Status()), lease.Patience)
	default:
		return Failed(engines.AsError(err, engines.CodeLease))
	}
	if c.handle != "" {
		reply.Text += fmt.Sprintf("\nPass lease %q in every call, and keep it to yourself.", c.handle)
	}
	return reply
}

func (c *call) release() Reply {
	if !c.known() {
		return Failed(c.notHolder())
	}
	held := c.inLine()
	c.mu.Lock()
	c.stakeIn(c.table).giveUp()
	c.mu.Unlock()
	reply := said("Released. %s", describeLease(c.table.lease.Status()))
	if reply.Result = map[string]any{"released": held}; !held {
		reply.Text = "You held nothing. " + describeLease(c.table.lease.Status())
	}
	return reply
}

func (c *call) heartbeat() Reply {
	if _, turn := c.holding(); turn == nil || turn.Heartbeat() != nil {
		return Failed(c.notHolder())
	}
	return said("Renewed. %s", describeLease(c.table.lease.Status()))
}

func (c *call) notHolder() *engines.Error {
	failure := engines.Errorf(engines.CodeLease, "you do not hold the game's lease").
		WithHint("Acquire the lease, and pass the handle that comes back as `lease`.")
	if _, turn := c.holding(); turn != nil && turn.Err() != nil {
		failure = engines.AsError(turn.Err(), engines.CodeLease)
	}
	failure.Detail = describeLease(c.table.lease.Status())
	return failure
}

// turn returns the turn that a call acts under, and what ends the call's use of it.
func (c *call) turn(ctx context.Context) (turn *lease.Handle, done func(), failure *engines.Error) {
	_, turn = c.holding()
	var err error
	switch {
	case turn != nil && turn.Err() == nil:
		return turn, func() {}, nil
	case c.handle != "" || turn != nil && c.host.lent:
		return nil, nil, c.notHolder()
	case c.Seat != "" || c.host.lent:
		turn, err = c.table.lease.Acquire(ctx, c.terms())
	case !c.Connected:
		// A stranger gets one step of a game that nobody wants.
		if turn, err = c.ifFree(ctx); err != nil {
			return nil, nil, c.notHolder()
		}
	default:
		if turn != nil && c.table.identity != "" {
			c.note("Your turn had lapsed, so another process may have played this game meanwhile.")
		}
		if turn, err = c.queue(ctx); err == nil {
			return turn, func() {}, nil
		}
	}
	if err != nil {
		return nil, nil, engines.AsError(err, engines.CodeLease)
	}
	return turn, turn.Release, nil
}

func (c *call) ifFree(ctx context.Context) (*lease.Handle, error) {
	terms := c.terms()
	terms.Wait = time.Millisecond
	return c.table.lease.Acquire(ctx, terms)
}

// withTurn runs work with the game to itself.
func (c *call) withTurn(ctx context.Context, work func(turn *lease.Handle) Reply) Reply {
	turn, done, failure := c.turn(ctx)
	if failure != nil {
		return Failed(failure)
	}
	defer done()
	c.table.playing.Lock()
	defer c.table.playing.Unlock()
	if turn.Err() != nil {
		return Failed(engines.AsError(turn.Err(), engines.CodeLease))
	}
	return work(turn)
}

func describeLease(status lease.Status) string {
	holder := status.Holder
	if holder == nil {
		return "The game is free."
	}
	text := steps.Quote(holder.Holder) + " holds the game"
	switch {
	case holder.Busy:
		text += " and is mid-step"
	case !holder.Expires.IsZero():
		text += fmt.Sprintf(" for %s more if idle", time.Until(holder.Expires).Round(time.Second))
	}
	var waiting []string
	for _, entry := range status.Queue {
		waiting = append(waiting, steps.Quote(entry.Holder))
	}
	if waiting != nil {
		text += "; waiting: " + strings.Join(waiting, ", ")
	}
	return text + "."
}
