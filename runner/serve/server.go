// Package serve puts a host on loopback HTTP, for MCP clients and for other
// brewrun processes, and is those processes' client.
package serve

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"runtime"
	"sync"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/mask"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/host"
	"github.com/brewrun/brewrun/runner/loopback"
	"github.com/brewrun/brewrun/runner/mcp"
)

const (
	// mostIdentities bounds the names, roles and seats that clients may come under.
	mostIdentities = 1024
	largestStacks  = 4 << 20
)

// Options configure the routes.
type Options struct {
	Token, Version string
	Mask           *mask.Masker
	// Lone is the agent that every client is, on a host that is not shared.
	Lone *host.Agent
}

type routes struct {
	Options
	host *host.Host

	mu sync.Mutex
	// doors are by the identity in a request's query, and connections by their secret.
	doors       map[host.Identity]*door
	connections map[string]*host.Agent
}

// door is the agent that stands for all the clients of one identity.
type door struct {
	agent *host.Agent
	mcp   func() (http.Handler, error)
}

// message is one line of an answer from /api.
type message struct {
	Queued     bool             `json:"queued,omitempty"`
	Progress   string           `json:"progress,omitempty"`
	Reply      *host.Reply      `json:"reply,omitempty"`
	Menu       *host.Menu       `json:"menu,omitempty"`
	Connection string           `json:"connection,omitempty"`
	Event      *reporters.Event `json:"event,omitempty"`
	Results    string           `json:"results,omitempty"`
	Error      *reporters.Error `json:"error,omitempty"`
}

// Routes serves /mcp and /api to those with the token. More routes may be added.
func Routes(h *host.Host, options Options) *http.ServeMux {
	r := &routes{Options: options, host: h, doors: map[host.Identity]*door{}, connections: map[string]*host.Agent{}}
	mux := http.NewServeMux()
	for pattern, handler := range map[string]http.HandlerFunc{
		"/mcp":                  r.serveMCP,
		"/{$}":                  r.serveMCP,
		"POST /api/connect":     r.api(r.connect),
		"POST /api/menu":        r.asAgent(menu),
		"POST /api/call/{tool}": r.asAgent(call),
		"POST /api/run":         r.asAgent(run),
		"GET /api/stacks":       stacks,
	} {
		mux.Handle(pattern, loopback.WithToken(options.Token, handler))
	}
	return mux
}

// stacks shows what a host that has run for long is doing, without ending it as SIGQUIT would.
func stacks(w http.ResponseWriter, _ *http.Request) {
	text := make([]byte, largestStacks)
	_, _ = w.Write(text[:runtime.Stack(text, true)])
}

func identityOf(request *http.Request) host.Identity {
	query := request.URL.Query()
	return host.Identity{Name: query.Get("name"), Role: query.Get("role"), Seat: query.Get("seat")}
}

func (r *routes) doorOf(request *http.Request) (*door, error) {
	identity := identityOf(request)
	r.mu.Lock()
	defer r.mu.Unlock()
	if secret := request.Header.Get(connectionHeader); secret != "" {
		if r.connections[secret] == nil {
			return nil, engines.Errorf(engines.CodeUnreachable, "the connection to the host has ended")
		}
		return &door{agent: r.connections[secret]}, nil
	}
	if known := r.doors[identity]; known != nil {
		return known, nil
	}
	agent, err := r.Lone, error(nil)
	switch {
	case agent != nil && identity != host.Identity{}:
		err = engines.Errorf(engines.CodeBadArguments, "this server has one agent, so it takes no name, role or seat").WithHint("brewrun serve takes several.")
	case len(r.doors) >= mostIdentities:
		err = engines.Errorf(engines.CodeLease, "%d different names have already joined", mostIdentities)
	case agent == nil:
		agent, err = r.host.Join(identity)
	}
	if err != nil {
		return nil, err
	}
	r.doors[identity] = &door{agent, sync.OnceValues(func() (http.Handler, error) { return mcp.Handler(context.Background(), agent, r.Version) })}
	return r.doors[identity], nil
}

func (r *routes) serveMCP(w http.ResponseWriter, request *http.Request) {
	request.Header.Del(connectionHeader)
	var handler http.Handler
	entered, err := r.doorOf(request)
	if err == nil {
		handler, err = entered.mcp()
	}
	if err != nil {
		http.Error(w, host.Failed(engines.AsError(err, engines.CodeInternal)).Text, http.StatusBadRequest)
		return
	}
	handler.ServeHTTP(w, request)
}

// exchange is one request to /api.
type exchange struct {
	*http.Request
	body []byte
	send func(message)
}

// asAgent serves a request as the agent that it comes from.
func (r *routes) asAgent(serve func(*host.Agent, exchange) error) http.HandlerFunc {
	return r.api(func(x exchange) error {
		entered, err := r.doorOf(x.Request)
		if err != nil {
			return err
		}
		return serve(entered.agent, x)
	})
}

func (r *routes) api(serve func(exchange) error) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		// Reading the body to its end is what lets the server notice a client that hangs up.
		body, err := io.ReadAll(http.MaxBytesReader(w, request.Body, mcp.LargestRequest))
		w.Header().Set("Content-Type", "application/x-ndjson")
		send := func(line message) {
			data, err := json.Marshal(line)
			if err != nil {
				data, _ = json.Marshal(message{Error: &reporters.Error{Code: string(engines.CodeInternal), Message: err.Error()}})
			}
			_, _ = w.Write(append(data, '\n'))
			_ = http.NewResponseController(w).Flush()
		}
		if err == nil {
			err = serve(exchange{request, body, func(line message) { send(r.masked(line)) }})
		}
		if err != nil {
			failure := engines.AsError(err, engines.CodeBadArguments)
			failure.Message = r.Mask.Text(failure.Message)
			send(message{Error: runner.ReportedError(failure, nil)})
		}
	}
}

// masked hides secrets in the parts of a reply that the host leaves as they are.
func (r *routes) masked(line message) message {
	if reply := line.Reply; reply != nil {
		if data, err := json.Marshal(reply.Result); err == nil && reply.Result != nil {
			reply.Result = json.RawMessage(r.Mask.JSON(data))
		}
		if reply.Error != nil {
			reply.Error = &reporters.Error{Code: reply.Error.Code, Message: r.Mask.Text(reply.Error.Message)}
		}
	}
	return line
}

// connect is a held stream: the agent lasts as long as it does, and needs no door.
func (r *routes) connect(x exchange) error {
	if r.Lone != nil {
		return engines.Errorf(engines.CodeBadArguments, "that is the server of one agent").WithHint("Start a shared host with: brewrun serve")
	}
	identity := identityOf(x.Request)
	identity.Connected = true
	agent, err := r.host.Join(identity)
	if err != nil {
		return err
	}
	defer agent.Leave()
	secret := rand.Text()
	r.mu.Lock()
	r.connections[secret] = agent
	r.mu.Unlock()
	x.send(message{Connection: secret})
	<-x.Context().Done()
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.connections, secret)
	return nil
}

func menu(agent *host.Agent, x exchange) error {
	offered, err := agent.Menu(x.Context())
	x.send(message{Menu: &offered})
	return err
}

func call(agent *host.Agent, x exchange) error {
	args, err := host.DecodeArgs(x.body)
	if err != nil {
		return err
	}
	reply := agent.Call(x.Context(), host.Request{
		Tool: x.PathValue("tool"), Args: args,
		Queued: func() { x.send(message{Queued: true}) }, Progress: func(text string) { x.send(message{Progress: cmp.Or(text, "working")}) },
	})
	x.send(message{Reply: &reply})
	return nil
}

type eventSender func(message)

func (send eventSender) Emit(event reporters.Event) { send(message{Event: &event}) }

func run(agent *host.Agent, x exchange) error {
	var asked host.Run
	if err := json.Unmarshal(x.body, &asked); err != nil {
		return err
	}
	dir, err := agent.Play(x.Context(), asked, eventSender(x.send))
	if err == nil {
		x.send(message{Results: dir})
	}
	return err
}
