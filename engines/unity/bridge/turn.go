package bridge

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/brewrun/brewrun/engines"
)

const queuePoll = 100 * time.Millisecond

// BrowsableVerbs are those that Gamebrew's dispatcher forwards. The star stands for any ending.
var BrowsableVerbs = []string{
	"play.*", "ping", "editor.captureGameView", "editor.getPlayMode", "editor.getBridgeStatus", "debug.dumpComponent",
	"gameobject.get", "gameobject.find", "scene.getHierarchy", "perceive.aimHit", "perceive.locate",
}

// Browsable reports whether Gamebrew's dispatcher forwards the verb.
func Browsable(verb string) bool {
	return strings.HasPrefix(verb, "play.") || slices.Contains(BrowsableVerbs, verb)
}

// Turn is a lease from Gamebrew's dispatcher, renewed until it is released.
type Turn struct {
	// EditorURL is where the dispatcher forwards to.
	EditorURL string

	address, agent, token string
	// held ends, with the reason as its cause, when the lease is lost or released.
	held     context.Context
	end      context.CancelCauseFunc
	renewing chan struct{}
}

type grant struct {
	OK       bool   `json:"ok"`
	Token    string `json:"token"`
	HeldBy   string `json:"held_by"`
	Reserved string `json:"reserved_for"`
	Error    string `json:"error"`
}

// TakeTurn queues at a dispatcher until the lease is ours.
func TakeTurn(ctx context.Context, address string, conceal func(string)) (*Turn, error) {
	var status struct {
		TTL       int    `json:"lease_ttl_ms"`
		EditorURL string `json:"editor_url"`
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address+"/status", nil)
	if err != nil {
		return nil, err
	}
	if response, err := Send(request); err != nil || json.Unmarshal(response.Body, &status) != nil || status.TTL <= 0 {
		return nil, engines.Errorf(engines.CodeUnreachable, "no dispatcher answers at %s", address).WithHint("Start it, or remove dispatcher from the game.")
	}
	t := &Turn{EditorURL: status.EditorURL, address: address, agent: "brewrun-" + rand.Text()[:8], renewing: make(chan struct{})}
	if err := t.queue(ctx); err != nil {
		leaving, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
		defer cancel()
		_ = t.release(leaving) // an abandoned place would hold up the others
		return nil, err
	}
	conceal(t.token)
	t.held, t.end = context.WithCancelCause(context.Background())
	go t.renew(time.Duration(status.TTL) * time.Millisecond / 4)
	return t, nil
}

func (t *Turn) queue(ctx context.Context) error {
	holder := ""
	for ctx.Err() == nil {
		granted, err := t.acquire(ctx)
		if granted.OK || err != nil && ctx.Err() == nil {
			t.token = granted.Token
			return err
		}
		holder = cmp.Or(granted.HeldBy, granted.Reserved, holder)
		_ = engines.Sleep(ctx, queuePoll)
	}
	return engines.Errorf(engines.CodeLease, "gave up waiting for the dispatcher's lease, which %q holds", holder).WithHint("To wait longer, raise the game's start_timeout.")
}

func (t *Turn) acquire(ctx context.Context) (granted grant, err error) {
	response, err := Post(ctx, t.address+"/lease/acquire", "", Args{"agent": t.agent})
	if err == nil {
		err = json.Unmarshal(response.Body, &granted)
	}
	if err != nil || granted.Error != "" {
		return grant{}, engines.Errorf(engines.CodeLease, "the dispatcher at %s gave no lease: %v", t.address, cmp.Or[any](err, granted.Error))
	}
	return granted, nil
}

func (t *Turn) renew(every time.Duration) {
	defer close(t.renewing)
	for engines.Sleep(t.held, every) == nil {
		// Cancelling this could let it arrive after the release, and take the lease again.
		ctx, cancel := context.WithTimeout(context.Background(), 4*every)
		if granted, _ := t.acquire(ctx); granted.Token != t.token {
			t.lose()
		}
		cancel()
	}
}

func (t *Turn) lose() {
	t.end(engines.Errorf(engines.CodeLease, "the dispatcher's lease was lost, so another agent may have changed the game"))
}

// Err says why the lease is no longer held. A nil Turn needs none.
func (t *Turn) Err() error {
	if t == nil {
		return nil
	}
	return context.Cause(t.held)
}

func (t *Turn) forward(ctx context.Context, request Request) (Response, error) {
	if err := t.Err(); err != nil {
		return Response{}, err
	}
	response, err := Post(ctx, t.address+"/cmd", "", Args{"agent": t.agent, "token": t.token, "command": request.Command, "args": request.Args})
	if response.Status == http.StatusForbidden {
		t.lose()
		return Response{}, t.Err()
	}
	return response, err
}

// Release hands the lease on.
func (t *Turn) Release(ctx context.Context) error {
	if t == nil {
		return nil
	}
	t.end(engines.Errorf(engines.CodeLease, "the dispatcher's lease was released"))
	select {
	case <-t.renewing:
	case <-ctx.Done():
	}
	return t.release(ctx)
}

// It names no token, since a late renewal may have been given a new one. No other run has this agent's name.
func (t *Turn) release(ctx context.Context) error {
	_, err := Post(ctx, t.address+"/lease/release", "", Args{"agent": t.agent})
	return err
}
