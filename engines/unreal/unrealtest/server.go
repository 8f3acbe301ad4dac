// Package unrealtest is a mock of the Unreal editor plugin, in both dialects,
// written from a reading of its source. It has a one-room game, the cellar.
package unrealtest

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"
)

const (
	mostSessions, mostConnections = 16, 32
	mostBody, mostHeaders         = 5 << 20, 8 << 10
	requestsPerMinute             = 600
)

type object = map[string]any

// Mishap is something that happens to one call.
type Mishap int

// What can happen to a call.
const (
	None Mishap = iota
	// Expire forgets every session first.
	Expire
	// Throttle answers 429.
	Throttle
	// Cut runs the action, and closes the stream with no result.
	Cut
	// Hang never answers.
	Hang
	// Crash closes the stream and stops listening.
	Crash
	// Endless answers without end.
	Endless
)

// Options says which plugin to be.
type Options struct {
	Direct bool
	// Address is a free loopback port by default.
	Address string
	Token   string
	// CallsPerMinute is the Gateway's limit, 120 by default.
	CallsPerMinute int
	// Lacks lists actions, as TOOL.ACTION, that this build does not have.
	Lacks []string
	// LogFile also gets the log.
	LogFile string
	// Before is asked about each action, with the editor locked, and may change its game.
	Before func(game *Game, action string, params map[string]any) Mishap
}

// Editor is a running mock.
type Editor struct {
	Port int

	options         Options
	server          *http.Server
	slots           chan struct{}
	mu              sync.Mutex
	game            *Game
	sessions        map[string]bool
	calls, requests []time.Time
	tally           Tally
}

// Tally is what an editor has seen.
type Tally struct {
	// Ran counts the actions that ran, by name.
	Ran                        map[string]int
	Calls, OverLimit, Sessions int
	Ejected, Paused            bool
	// EditorHealth is the player's in the level that is being edited.
	EditorHealth any
}

// Start starts an editor that is not playing.
func Start(options Options) (*Editor, error) {
	if options.Address == "" {
		options.Address = "127.0.0.1:0"
	}
	if options.CallsPerMinute == 0 {
		options.CallsPerMinute = 120
	}
	listener, err := net.Listen("tcp", options.Address)
	if err != nil {
		return nil, err
	}
	e := &Editor{
		Port: listener.Addr().(*net.TCPAddr).Port, options: options, game: newGame(options),
		slots: make(chan struct{}, mostConnections), sessions: map[string]bool{}, tally: Tally{Ran: map[string]int{}},
	}
	e.server = &http.Server{Handler: http.HandlerFunc(e.serve), MaxHeaderBytes: mostHeaders, ReadHeaderTimeout: 5 * time.Second}
	e.server.SetKeepAlivesEnabled(false)
	go func() { _ = e.server.Serve(listener) }()
	return e, nil
}

// Close stops it.
func (e *Editor) Close() error { return e.server.Close() }

// Tally says what it has seen so far.
func (e *Editor) Tally() Tally {
	e.mu.Lock()
	defer e.mu.Unlock()
	tally := e.tally
	tally.Ran, tally.Sessions, tally.Ejected, tally.Paused = maps.Clone(tally.Ran), len(e.sessions), e.game.ejected, e.game.paused
	tally.EditorHealth = e.game.level[0].properties["Health"]
	return tally
}

type request struct {
	ID     any
	Method string
	Params struct {
		ProtocolVersion, Name string
		Arguments             object
	}
}

type exchange struct {
	http.ResponseWriter
	request
}

func (x exchange) reply(status int, key string, value any) {
	body, _ := json.Marshal(object{"jsonrpc": "2.0", "id": x.ID, key: value})
	x.Header().Set("Content-Type", "application/json")
	x.Header().Set("Content-Length", strconv.Itoa(len(body)))
	x.WriteHeader(status)
	_, _ = x.Write(body)
}

func (x exchange) refuse(status int, message string) {
	x.reply(status, "error", object{"code": -32600, "message": message})
}

// stream has no length, no chunks and no event ids: closing the socket ends it.
func (x exchange) stream(result object) {
	conn, _, err := http.NewResponseController(x.ResponseWriter).Hijack()
	if err != nil {
		return
	}
	defer conn.Close()
	_, _ = fmt.Fprint(conn, "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: keep-alive\r\n\r\n")
	frames := []object{{"jsonrpc": "2.0", "method": "notifications/progress", "params": object{"progressToken": "unasked", "progress": 0}}}
	if result != nil {
		frames = append(frames, object{"jsonrpc": "2.0", "id": x.ID, "result": result})
	}
	for _, frame := range frames {
		data, _ := json.Marshal(frame)
		_, _ = fmt.Fprintf(conn, "event: message\ndata: %s\n\n", data)
	}
}

func (e *Editor) serve(w http.ResponseWriter, r *http.Request) {
	x := exchange{ResponseWriter: w}
	select {
	case e.slots <- struct{}{}:
		defer func() { <-e.slots }()
	default:
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	switch {
	case r.RequestURI != "/mcp":
		w.WriteHeader(http.StatusNotFound)
	case r.ContentLength < 0 || r.ContentLength > mostBody:
		w.WriteHeader(http.StatusBadRequest)
	case !e.options.Direct && r.Header.Get("Origin") != "":
		w.WriteHeader(http.StatusForbidden)
	case e.options.Token != "" && r.Header.Get("X-MCP-Capability-Token") != e.options.Token:
		x.refuse(http.StatusUnauthorized, "Invalid capability token")
	case r.Method == http.MethodGet:
		w.WriteHeader(http.StatusNotAcceptable)
	case r.Method == http.MethodPost && json.NewDecoder(r.Body).Decode(&x.request) != nil:
		x.refuse(http.StatusBadRequest, "Not one JSON-RPC request")
	case e.answer(x, r) == Hang:
		<-r.Context().Done()
	}
}

var versions = []string{"2025-11-25", "2025-06-18", "2025-03-26"}

func (e *Editor) answer(x exchange, r *http.Request) Mishap {
	e.mu.Lock()
	defer e.mu.Unlock()
	session, version := r.Header.Get("Mcp-Session-Id"), r.Header.Get("MCP-Protocol-Version")
	switch {
	case !e.options.Direct && version != "" && !slices.Contains(versions, version):
		x.refuse(http.StatusBadRequest, "Unsupported protocol version")
	case e.overLimit(&e.requests, requestsPerMinute*e.options.CallsPerMinute/120):
		x.refuse(http.StatusTooManyRequests, "Too many requests")
	case x.Method == "initialize":
		e.initialize(x)
	case session == "":
		x.refuse(http.StatusBadRequest, "Missing Mcp-Session-Id header")
	case !e.sessions[session]:
		e.refuseStale(x)
	case r.Method == http.MethodDelete:
		delete(e.sessions, session)
	case x.ID == nil:
		x.WriteHeader(http.StatusAccepted)
	case x.Method == "tools/list":
		x.reply(http.StatusOK, "result", object{"tools": e.tools()})
	case x.Method != "tools/call":
		x.reply(e.status(http.StatusBadRequest, http.StatusOK), "error", object{"code": -32601, "message": "Unknown method"})
	case e.overLimit(&e.calls, e.options.CallsPerMinute):
		x.refuse(http.StatusTooManyRequests, "Too many tool calls")
	default:
		return e.call(x)
	}
	return None
}

func (e *Editor) status(direct, gateway int) int {
	if e.options.Direct {
		return direct
	}
	return gateway
}

func (e *Editor) refuseStale(x exchange) {
	x.refuse(e.status(http.StatusBadRequest, http.StatusNotFound), "Invalid or expired session ID")
}

func (e *Editor) overLimit(recent *[]time.Time, limit int) bool {
	*recent = slices.DeleteFunc(*recent, func(at time.Time) bool { return time.Since(at) > time.Minute })
	if !e.options.Direct && len(*recent) >= limit {
		e.tally.OverLimit++
		return true
	}
	*recent = append(*recent, time.Now())
	return false
}

func (e *Editor) initialize(x exchange) {
	version := x.Params.ProtocolVersion
	switch {
	case e.options.Direct:
		version = versions[2]
	case len(e.sessions) >= mostSessions:
		x.refuse(http.StatusTooManyRequests, "Too many sessions")
		return
	case !slices.Contains(versions, version):
		version = versions[0]
	}
	session := rand.Text()
	e.sessions[session] = true
	x.Header().Set("Mcp-Session-Id", session)
	x.reply(http.StatusOK, "result", object{"protocolVersion": version, "capabilities": object{"tools": object{}}, "serverInfo": object{"name": "unreal-mock", "version": "0.5.30"}})
}
