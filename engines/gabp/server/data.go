package server

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/brewrun/brewrun/engines/gabp/wire"
)

// Resource is something that a client can read.
type Resource struct {
	URI         string `json:"uri"`
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	MimeType    string `json:"mimeType"`
	// Read returns any JSON value, or bytes to be sent in base64.
	Read func() any `json:"-"`
}

// AddResource offers a resource.
func (s *Server) AddResource(resource Resource) { s.resources = append(s.resources, resource) }

type resourceQuery struct {
	Pattern   string `json:"pattern,omitempty"`
	Namespace string `json:"namespace,omitempty"`
}

func (s *Server) listResources(_ *peer, query resourceQuery) (any, error) {
	listed := []Resource{}
	for _, resource := range s.resources {
		inside := query.Namespace == "" || strings.HasPrefix(resource.URI, "gabp://"+query.Namespace+"/")
		if inside && matches(query.Pattern, resource.URI) {
			listed = append(listed, resource)
		}
	}
	return map[string][]Resource{"resources": listed}, nil
}

type resourceName struct {
	URI string `json:"uri"`
}

func (s *Server) readResource(_ *peer, asked resourceName) (any, error) {
	index := slices.IndexFunc(s.resources, func(resource Resource) bool { return resource.URI == asked.URI })
	if index < 0 {
		return nil, wire.Errorf(wire.CodeResourceNotFound, "there is no resource %.80q", asked.URI)
	}
	result := map[string]any{"content": s.resources[index].Read(), "mimeType": s.resources[index].MimeType}
	if data, binary := result["content"].([]byte); binary {
		result["content"], result["encoding"] = base64.StdEncoding.EncodeToString(data), "base64"
	}
	return result, nil
}

type stateQuery struct {
	Components []string `json:"components,omitempty"`
	PlayerID   string   `json:"playerId,omitempty"`
}

type stateUpdate struct {
	Updates  map[string]any `json:"updates"`
	PlayerID string         `json:"playerId,omitempty"`
	Validate bool           `json:"validate,omitempty"`
}

// HandleState offers state/get and state/set. get returns a new map each time.
func (s *Server) HandleState(get func() map[string]any, set func(field string, value any) error) {
	s.methods[wire.MethodStateGet] = method(func(_ *peer, query stateQuery) (any, error) {
		state := get()
		if len(query.Components) > 0 {
			maps.DeleteFunc(state, func(key string, _ any) bool { return !slices.Contains(query.Components, key) })
		}
		return map[string]any{"state": state, "timestamp": time.Now().Unix()}, nil
	})
	s.methods[wire.MethodStateSet] = method(func(_ *peer, update stateUpdate) (any, error) {
		result := wire.StateResult{Applied: map[string]any{}}
		for _, field := range slices.Sorted(maps.Keys(update.Updates)) {
			if err := set(field, update.Updates[field]); err != nil {
				result.Errors = append(result.Errors, wire.FieldError{Field: field, Message: err.Error()})
			} else {
				result.Applied[field] = update.Updates[field]
			}
		}
		return result, nil
	})
}
