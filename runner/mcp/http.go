package mcp

import (
	"context"
	"crypto/rand"
	"net/http"
	"slices"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/brewrun/brewrun/runner/host"
)

const (
	// From this version on, the protocol has no sessions.
	firstSessionless = "2026-07-28"
	sessionTimeout   = 24 * time.Hour
	// mostSessions bounds those that clients have left without a word.
	mostSessions  = 256
	requestHeader = "Brewrun-Request"
)

// requests holds the context of each HTTP request under way. The SDK hands a tool only the request's headers.
var requests sync.Map

// Handler serves a toolbox over streamable HTTP. It checks no token; see package loopback.
func Handler(ctx context.Context, toolbox host.Toolbox, version string) (http.Handler, error) {
	s, err := newServer(ctx, toolbox, version)
	if err != nil {
		return nil, err
	}
	pick := func(*http.Request) *sdk.Server { return s.Server }
	// Older clients cancel by a notification, which only a session can tie to its call.
	sessions := sdk.NewStreamableHTTPHandler(pick, &sdk.StreamableHTTPOptions{SessionTimeout: sessionTimeout})
	sessionless := sdk.NewStreamableHTTPHandler(pick, &sdk.StreamableHTTPOptions{Stateless: true})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		id := rand.Text()
		r.Header.Set(requestHeader, id)
		requests.Store(id, r.Context())
		defer requests.Delete(id)
		if r.Header.Get("Mcp-Protocol-Version") >= firstSessionless {
			sessionless.ServeHTTP(w, r)
			return
		}
		if r.Header.Get("Mcp-Session-Id") == "" {
			s.makeRoom()
		}
		sessions.ServeHTTP(w, r)
	}), nil
}

// makeRoom ends the oldest sessions, once their calls have been answered. A client that is still there starts another.
func (s *server) makeRoom() {
	open := slices.DeleteFunc(slices.Collect(s.Sessions()), func(session *sdk.ServerSession) bool { return session.ID() == "" })
	for _, old := range open[:max(0, len(open)+1-mostSessions)] {
		go old.Close()
	}
}

// untilHangUp ends a call whose HTTP client has gone, so that it keeps no place in a queue.
func untilHangUp(ctx context.Context, request *sdk.CallToolRequest) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	if request.Extra == nil || request.Extra.Header == nil {
		return ctx, cancel
	}
	carrier, open := requests.Load(request.Extra.Header.Get(requestHeader))
	if !open {
		cancel()
		return ctx, cancel
	}
	stop := context.AfterFunc(carrier.(context.Context), cancel)
	return ctx, func() { stop(); cancel() }
}
