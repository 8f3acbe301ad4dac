// Package bridge speaks the HTTP protocol that Gamebrew's bridge and brewrun's Unity package share.
package bridge

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/brewrun/brewrun/engines"
)

// Poll is the pause between two looks at an Editor that is reloading or busy.
const Poll = 25 * time.Millisecond

// Client calls one bridge. It may be used from several goroutines.
type Client struct {
	URL   string
	Token string
	// Turn, if set, carries the verbs that a dispatcher allows.
	Turn *Turn

	mu     sync.Mutex
	breaks int
	latest *Pulse
}

// Pulse is what brewrun's package adds to each reply.
type Pulse struct {
	LogCursor int  `json:"logCursor"`
	Playing   bool `json:"playing"`
	Paused    bool `json:"paused"`
}

// Request is one verb on the wire.
type Request struct {
	Command string `json:"command"`
	Args    any    `json:"args,omitempty"`
	ID      string `json:"id,omitempty"`
}

// Args are a verb's arguments.
type Args = map[string]any

// Reply is the envelope of every answer.
type Reply struct {
	OK    *bool           `json:"ok"`
	Data  json.RawMessage `json:"data,omitempty"`
	Error string          `json:"error,omitempty"`
	Code  string          `json:"code,omitempty"`
	Stack string          `json:"stack,omitempty"`
	Pulse *Pulse          `json:"pulse,omitempty"`
	// Retryable is a dispatcher's word for any forward that broke, whether or not the verb ran.
	Retryable bool `json:"retryable,omitempty"`
}

// Read runs a verb that is safe to repeat, through any number of reloads.
func (c *Client) Read(ctx context.Context, verb string, args Args, into any) error {
	return c.persist(ctx, verb, args, into, true)
}

// Act runs a verb at most once. It waits out a reload only while the verb has certainly not run.
func (c *Client) Act(ctx context.Context, verb string, args Args, into any) error {
	return c.persist(ctx, verb, args, into, false)
}

func (c *Client) persist(ctx context.Context, verb string, args Args, into any, repeatable bool) error {
	for {
		err := c.Once(ctx, verb, args, into)
		broken, ok := errors.AsType[*Break](err)
		switch {
		case !ok:
			return err
		case broken.MayHaveRun && !repeatable:
			return engines.Errorf(engines.CodeOutcomeUnknown, "Unity did not answer %s, which may or may not have run: %w", verb, broken).
				WithHint("A domain reload or a crash cut it short. It was not sent again. Avoid saving scripts during a run.")
		case !Pause(ctx):
			return engines.Errorf(engines.CodeDisconnected, "Unity at %s went away and did not come back: %v", c.URL, broken).
				WithHint("If it is only slow to reload, raise the game's step_timeout.")
		}
	}
}

// Once makes one attempt. Its error is a *Break if the bridge was not there to finish.
func (c *Client) Once(ctx context.Context, verb string, args Args, into any) error {
	reply, err := c.Exchange(ctx, Request{Command: verb, Args: args, ID: rand.Text()})
	switch {
	case err != nil:
		return err
	case !*reply.OK:
		return refusal(verb, reply)
	case into == nil:
		return nil
	}
	if err := engines.Unmarshal(reply.Data, into); err != nil {
		return engines.Errorf(engines.CodeProtocol, "the reply to %s has the wrong shape: %w", verb, err)
	}
	return nil
}

// Exchange sends a request once, and returns the bridge's own answer, good or bad.
func (c *Client) Exchange(ctx context.Context, request Request) (reply Reply, err error) {
	var response Response
	if c.Turn != nil && Browsable(request.Command) {
		response, err = c.Turn.forward(ctx, request)
	} else if err = c.Turn.Err(); err == nil {
		response, err = Post(ctx, c.URL, c.Token, request)
	}
	if err == nil {
		reply, err = response.envelope()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, broke := errors.AsType[*Break](err); broke {
		c.breaks++
	}
	c.latest = reply.Pulse
	return reply, err
}

// Breaks counts the attempts that found the bridge gone.
func (c *Client) Breaks() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.breaks
}

// TakePulse returns the pulse of the latest reply, once.
func (c *Client) TakePulse() *Pulse {
	c.mu.Lock()
	defer c.mu.Unlock()
	pulse := c.latest
	c.latest = nil
	return pulse
}

// Pause waits for one poll, and reports false if the context ended.
func Pause(ctx context.Context) bool { return engines.Sleep(ctx, Poll) == nil }
