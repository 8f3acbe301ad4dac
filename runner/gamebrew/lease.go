package gamebrew

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner/host"
	"github.com/brewrun/brewrun/runner/lease"
)

const (
	mostClients = 2 * lease.MaxQueue
	longestName = 40
)

// client is one run of one of Gamebrew's agents. It cannot be pushed its turn, so it polls.
type client struct {
	agent, run string
	*host.Agent

	mu sync.Mutex
	// handle is the host's, and becomes the client's token once its turn has come.
	handle  string
	granted bool
}

func (c *client) token() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.granted {
		return ""
	}
	return c.handle
}

func (d *dispatcher) find(wanted func(*client) bool) *client {
	d.mu.Lock()
	defer d.mu.Unlock()
	if at := slices.IndexFunc(d.clients, wanted); at >= 0 {
		return d.clients[at]
	}
	return nil
}

// admit keeps the clients in the order that they last asked, and forgets the stalest.
func (d *dispatcher) admit(asked request) (*client, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	c := &client{agent: asked.Agent, run: asked.Run}
	if at := slices.IndexFunc(d.clients, asked.isFrom); at >= 0 {
		c = d.clients[at]
		d.clients = slices.Delete(d.clients, at, at+1)
	} else {
		// The number tells two runs of an agent apart without showing their nonces.
		d.joined++
		var err error
		if c.Agent, err = d.host.Join(host.Identity{Name: fmt.Sprintf("%s #%d", reporters.Clip(asked.Agent, longestName), d.joined)}.Allowing(d.Allow)); err != nil {
			return nil, err
		}
	}
	d.clients = append(d.clients[max(0, len(d.clients)-mostClients):], c)
	return c, nil
}

func (r request) isFrom(c *client) bool { return c.agent == r.Agent && c.run == r.Run }

func (r request) isSignedBy(c *client) bool {
	return c.agent == r.Agent && r.Token != "" && subtle.ConstantTimeCompare([]byte(c.token()), []byte(r.Token)) == 1
}

func (d *dispatcher) lease(ctx context.Context, agent *host.Agent, action, handle string) host.Reply {
	args := map[string]any{"action": action, "lease": handle}
	if action == "acquire" {
		args["wait"] = "1ms"
	}
	// A caller that hangs up keeps its place, as it does with Gamebrew.
	return d.call(context.WithoutCancel(ctx), agent, "lease", args)
}

func (d *dispatcher) acquire(ctx context.Context, asked request) (int, reply) {
	c, err := d.admit(asked)
	if err != nil {
		return http.StatusInternalServerError, refused("%v", err)
	}
	granted := func(token string) reply {
		return reply{"ok": true, "token": token, "agent": asked.Agent, "run": asked.Run}
	}
	if token := c.token(); token != "" && d.lease(ctx, c.Agent, "heartbeat", token).Error == nil {
		renewed := granted(token)
		renewed["reused"] = true
		return http.StatusOK, renewed
	}
	c.mu.Lock()
	answer := d.lease(ctx, c.Agent, "acquire", c.handle)
	if answer.Error != nil && c.handle != "" {
		answer = d.lease(ctx, c.Agent, "acquire", "") // the host has forgotten that handle
	}
	c.handle, c.granted = answer.Lease, answer.Error == nil && !answer.Waiting
	c.mu.Unlock()
	switch {
	case answer.Error != nil:
		return http.StatusOK, refused("%s", answer.Error.Message)
	case !answer.Waiting:
		return http.StatusOK, granted(answer.Lease)
	}
	status := d.standing(ctx)
	return http.StatusOK, reply{
		"ok": false, "held_by": d.nameOf(status.Holder), "reserved_for": nil, "queue_length": len(status.Queue), "ttl_remaining_ms": remaining(status.Holder),
		"queue_position": max(0, slices.IndexFunc(status.Queue, func(entry lease.Entry) bool { return entry.Holder == c.Name })),
	}
}

// release waits for the holder's command to end. With no token, it speaks only for its own run.
func (d *dispatcher) release(ctx context.Context, asked request) (int, reply) {
	c := d.find(asked.isSignedBy)
	if own := d.find(asked.isFrom); c == nil && own != nil && (asked.Token == "" || own.token() == "") {
		c = own
	}
	released := false
	if c != nil {
		c.mu.Lock()
		handle, held := c.handle, c.granted
		c.handle, c.granted = "", false
		c.mu.Unlock()
		outcome, _ := d.lease(ctx, c.Agent, "release", handle).Result.(map[string]any)
		released = held && outcome["released"] == true
	}
	if !released {
		return http.StatusOK, reply{"ok": true, "released": false, "note": "you did not hold the lease"}
	}
	return http.StatusOK, reply{"ok": true, "released": true, "reserved_for": d.nameOf(d.standing(ctx).Holder)}
}

func (d *dispatcher) command(ctx context.Context, asked request) (int, reply) {
	if asked.Command == "" {
		return http.StatusBadRequest, refused("command is required")
	}
	notHolder := func() (int, reply) {
		holder := d.nameOf(d.standing(ctx).Holder)
		answer := refused("you do not hold the bridge lease")
		if answer["held_by"] = holder; holder == nil {
			answer["retry_hint"] = "acquire the lease first"
		}
		return http.StatusForbidden, answer
	}
	c := d.find(asked.isSignedBy)
	if c == nil {
		return notHolder()
	}
	args := map[string]any{"name": asked.Command, "lease": asked.Token}
	if given, _ := host.DecodeArgs(asked.Args); given != nil {
		args["args"] = given
	}
	switch answer := d.call(ctx, c.Agent, "call", args); {
	case answer.Error == nil:
		data, _ := json.Marshal(answer.Result)
		return http.StatusOK, reply{"ok": true, "data": json.RawMessage(d.Mask.JSON(data))}
	case answer.Error.Code == string(engines.CodeLease):
		return notHolder()
	case answer.Error.Code == string(engines.CodeNotAllowed):
		return http.StatusOK, refused("%q is not a browse-safe command. %s", asked.Command, answer.Error.Hint)
	default:
		return http.StatusOK, refused("%s", d.Mask.Text(strings.TrimPrefix(answer.Error.Message, asked.Command+": ")))
	}
}

func (d *dispatcher) standing(ctx context.Context) lease.Status {
	status, _ := d.lease(ctx, d.onlooker, "status", "").Result.(lease.Status)
	return status
}

// status shows no token, unlike Gamebrew's.
func (d *dispatcher) status(ctx context.Context) reply {
	status := d.standing(ctx)
	queue := []any{}
	for _, entry := range status.Queue {
		queue = append(queue, d.nameOf(&entry))
	}
	answer := reply{
		"ok": true, "holder": nil, "reservation": nil, "queue": queue,
		"editor_url": d.EditorURL, "editor_reachable": d.Reachable(ctx), "lease_ttl_ms": d.onlooker.TTL().Milliseconds(),
	}
	if holder := status.Holder; holder != nil {
		answer["holder"] = reply{"agent": d.nameOf(holder), "in_flight": map[bool]int{true: 1}[holder.Busy], "ttl_remaining_ms": remaining(holder)}
	}
	return answer
}

// nameOf is nil for nobody.
func (d *dispatcher) nameOf(entry *lease.Entry) any {
	if entry == nil {
		return nil
	}
	if c := d.find(func(c *client) bool { return c.Name == entry.Holder }); c != nil {
		return c.agent
	}
	return entry.Holder
}

func remaining(holder *lease.Entry) int64 {
	if holder == nil {
		return 0
	}
	return max(0, time.Until(holder.Expires).Milliseconds())
}
