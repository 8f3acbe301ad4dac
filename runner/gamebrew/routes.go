// Package gamebrew offers the routes of Gamebrew's dispatcher on a shared host, so
// that its clients queue for the same lease as everyone else, and their verbs are steps.
package gamebrew

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"sync"

	"github.com/brewrun/brewrun/reporters/mask"
	"github.com/brewrun/brewrun/runner/host"
	"github.com/brewrun/brewrun/steps"
)

const maxBody = 5 << 20

// Options say which game is offered.
type Options struct {
	Game string
	// Allow is what clients may do, unless the host holds them to a role.
	Allow steps.Allow
	// EditorURL and Reachable are for /status.
	EditorURL string
	Reachable func(context.Context) bool
	Mask      *mask.Masker
}

type dispatcher struct {
	Options
	host *host.Host
	// onlooker asks who has the game.
	onlooker *host.Agent

	mu      sync.Mutex
	clients []*client
	joined  int
}

type request struct {
	Agent   string          `json:"agent"`
	Run     string          `json:"run"`
	Token   string          `json:"token"`
	Command string          `json:"command"`
	Args    json.RawMessage `json:"args"`
}

type reply = map[string]any

func refused(format string, args ...any) reply {
	return reply{"ok": false, "error": fmt.Sprintf(format, args...)}
}

// Routes serves the dispatcher's protocol. Its clients send no token, so it must listen only on loopback.
func Routes(h *host.Host, options Options) (http.Handler, error) {
	onlooker, err := h.Join(host.Identity{}.Allowing(options.Allow))
	d := &dispatcher{Options: options, host: h, onlooker: onlooker}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		status, answer := d.route(w, r)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(answer)
	}), err
}

func (d *dispatcher) route(w http.ResponseWriter, r *http.Request) (int, reply) {
	route := r.Method + " " + r.URL.Path
	if route == "GET /status" {
		return http.StatusOK, d.status(r.Context())
	}
	handle := map[string]func(context.Context, request) (int, reply){
		"POST /lease/acquire": d.acquire, "POST /lease/release": d.release, "POST /cmd": d.command,
	}[route]
	if handle == nil {
		return http.StatusNotFound, refused("no route for %s", route)
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if err != nil {
		return http.StatusRequestEntityTooLarge, refused("the body is over %d MiB, or was cut short", maxBody>>20)
	}
	var asked request
	switch err := json.Unmarshal(body, &asked); {
	case err != nil:
		return http.StatusBadRequest, refused("invalid JSON body: %v", err)
	case asked.Agent == "":
		return http.StatusBadRequest, refused("agent is required")
	}
	return handle(r.Context(), asked)
}

// call runs one of the host's tools to its end.
func (d *dispatcher) call(ctx context.Context, agent *host.Agent, tool string, args map[string]any) host.Reply {
	args["game"] = d.Game
	answer := agent.Call(ctx, host.Request{Tool: tool, Args: args})
	for answer.Job != "" {
		answer = agent.Call(ctx, host.Request{Tool: "job", Args: map[string]any{"id": answer.Job}})
	}
	return answer
}
