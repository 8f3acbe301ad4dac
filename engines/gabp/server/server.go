// Package server is the in-game side of GABP: a small bridge that keeps strictly to the specification.
package server

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/google/uuid"

	"github.com/brewrun/brewrun/engines/gabp/schema"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

// Limits that the welcome advertises, and one that it has no field for.
const (
	maxMessage     = 8 << 20
	maxInFlight    = 64
	maxConnections = 32
)

// Options describe a bridge.
type Options struct {
	AgentID string
	App     wire.Program
	Token   string
	// Channels are the game's own event channels.
	Channels []string
}

// Server is a bridge. Add its tools, resources and state before it serves.
type Server struct {
	options   Options
	methods   map[string]handler
	tools     []tool
	resources []Resource

	// mu orders events, so that a channel's seq rises on every connection.
	mu        sync.Mutex
	peers     map[*peer]bool
	seq       map[string]int
	attention attention
}

type handler func(ctx context.Context, from *peer, params json.RawMessage) (any, error)

// New returns a bridge with no tools yet.
func New(options Options) *Server {
	options.Channels = slices.Concat(options.Channels,
		[]string{wire.ChannelAttentionOpened, wire.ChannelAttentionUpdated, wire.ChannelAttentionCleared})
	s := &Server{options: options, peers: map[*peer]bool{}, seq: map[string]int{}}
	s.methods = map[string]handler{
		wire.MethodHello:            method(s.hello),
		wire.MethodPing:             method(func(*peer, struct{}) (any, error) { return struct{}{}, nil }),
		wire.MethodToolsList:        method(s.listTools),
		wire.MethodToolsCall:        s.callTool,
		wire.MethodSubscribe:        method(s.subscription("subscribed", true)),
		wire.MethodUnsubscribe:      method(s.subscription("unsubscribed", false)),
		wire.MethodResourcesList:    method(s.listResources),
		wire.MethodResourcesRead:    method(s.readResource),
		wire.MethodAttentionCurrent: method(s.currentAttention),
		wire.MethodAttentionAck:     method(s.acknowledge),
	}
	return s
}

func method[In any](run func(*peer, In) (any, error)) handler {
	decode := decoder[In]()
	return func(_ context.Context, from *peer, params json.RawMessage) (any, error) {
		in, err := decode(params)
		if err != nil {
			return nil, err
		}
		return run(from, in)
	}
}

// schemaOf panics on a type that JSON cannot hold, which is a fault in the program.
func schemaOf[T any]() *jsonschema.Schema {
	inferred, err := jsonschema.For[T](nil)
	if err != nil {
		panic(err)
	}
	return inferred
}

// decoder checks parameters against the schema of In. It compiles that on first use, to start fast.
func decoder[In any]() func(json.RawMessage) (In, error) {
	compile := sync.OnceValues(func() (*schema.Checker, error) { return schema.New(schemaOf[In]()) })
	return func(params json.RawMessage) (in In, err error) {
		checker, err := compile()
		if err != nil {
			return in, err
		}
		if params == nil {
			params = json.RawMessage("{}")
		}
		var args map[string]any
		if json.Unmarshal(params, &args) != nil {
			return in, wire.Errorf(wire.CodeInvalidParams, "the arguments must be an object")
		}
		if err = checker.Check(args); err == nil {
			err = json.Unmarshal(params, &in)
		}
		if err != nil {
			return in, wire.Errorf(wire.CodeInvalidParams, "%v", err)
		}
		return in, nil
	}
}

func (s *Server) hello(from *peer, hello wire.Hello) (any, error) {
	// GABS sends Go's name for macOS.
	platforms := []string{"windows", "macos", "linux", "darwin"}
	if hello.BridgeVersion == "" || !slices.Contains(platforms, hello.Platform) || !isUUID(hello.LaunchID) {
		return nil, wire.Errorf(wire.CodeInvalidParams, "a hello needs a bridgeVersion, a known platform and a UUID as launchId")
	}
	from.authenticated = subtle.ConstantTimeCompare([]byte(hello.Token), []byte(s.options.Token)) == 1
	if !from.authenticated {
		return nil, wire.Errorf(wire.CodeAuthFailed, "the token is wrong")
	}
	capabilities := wire.Capabilities{
		Methods: slices.Sorted(maps.Keys(s.methods)),
		Events:  s.options.Channels,
		Limits:  wire.Limits{MaxMessageSize: maxMessage, MaxConcurrentRequests: maxInFlight},
	}
	for _, resource := range s.resources {
		capabilities.Resources = append(capabilities.Resources, resource.URI)
	}
	return wire.Welcome{AgentID: s.options.AgentID, App: s.options.App, Capabilities: capabilities, SchemaVersion: "1.1"}, nil
}

func isUUID(text string) bool {
	return len(text) == len(uuid.Nil.String()) && uuid.Validate(text) == nil
}

func (s *Server) subscription(resultKey string, on bool) func(*peer, wire.Channels) (any, error) {
	return func(from *peer, asked wire.Channels) (any, error) {
		distinct := slices.Compact(slices.Sorted(slices.Values(asked.Channels)))
		if len(distinct) == 0 || len(distinct) != len(asked.Channels) {
			return nil, wire.Errorf(wire.CodeInvalidParams, "channels must name at least one channel, and none twice")
		}
		known := slices.DeleteFunc(asked.Channels, func(name string) bool { return !slices.Contains(s.options.Channels, name) })
		s.mu.Lock()
		defer s.mu.Unlock()
		for _, name := range known {
			from.subscribed[name] = on
		}
		return map[string][]string{resultKey: known}, nil
	}
}

// Emit sends an event to its subscribers before it returns. The payload must marshal to JSON.
func (s *Server) Emit(channel string, payload any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.emit(channel, payload)
}

func (s *Server) emit(channel string, payload any) {
	s.seq[channel]++
	for to := range s.peers {
		if !to.subscribed[channel] {
			continue
		}
		event := wire.Outgoing{ID: uuid.NewString(), Type: wire.TypeEvent, Channel: channel, Seq: s.seq[channel], Payload: orNull(payload)}
		if err := to.send(event); err != nil {
			panic(fmt.Sprintf("event on %s: %v", channel, err))
		}
	}
}

// orNull keeps a key that the specification requires even when there is nothing to say.
func orNull(value any) any {
	if value == nil {
		return json.RawMessage("null")
	}
	return value
}
