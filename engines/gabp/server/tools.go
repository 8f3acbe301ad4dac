package server

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/brewrun/brewrun/engines/gabp/wire"
)

// Tool describes a tool. Its schemas come from the types of its function.
type Tool struct {
	Name        string   `json:"name"`
	Title       string   `json:"title"`
	Description string   `json:"description"`
	Tags        []string `json:"tags,omitempty"`
}

type tool struct {
	Tool
	Input  *jsonschema.Schema `json:"inputSchema"`
	Output *jsonschema.Schema `json:"outputSchema"`
	run    func(context.Context, json.RawMessage) (any, error)
}

// Handle adds a tool. Calls run concurrently, and only with arguments that fit In.
// A *wire.Error is sent as it is, and any other error as a failed tool.
func Handle[In, Out any](s *Server, about Tool, run func(context.Context, In) (Out, error)) {
	decode, output := decoder[In](), schemaOf[Out]()
	// The schema of any value would be written as true, and a descriptor needs an object.
	output.Description = "The result of " + about.Name + "."
	s.tools = append(s.tools, tool{Tool: about, Input: schemaOf[In](), Output: output,
		run: func(ctx context.Context, args json.RawMessage) (any, error) {
			in, err := decode(args)
			if err != nil {
				return nil, err
			}
			out, err := run(ctx, in)
			if _, known := errors.AsType[*wire.Error](err); err != nil && !known {
				err = wire.Errorf(wire.CodeToolFailed, "%v", err)
			}
			return out, err
		}})
}

type toolQuery struct {
	Filter struct {
		Tags        []string `json:"tags,omitempty"`
		NamePattern string   `json:"namePattern,omitempty"`
	} `json:"filter,omitzero"`
}

func (s *Server) listTools(_ *peer, query toolQuery) (any, error) {
	listed := []tool{}
	for _, candidate := range s.tools {
		lacks := func(tag string) bool { return !slices.Contains(candidate.Tags, tag) }
		if !slices.ContainsFunc(query.Filter.Tags, lacks) && matches(query.Filter.NamePattern, candidate.Name) {
			listed = append(listed, candidate)
		}
	}
	return map[string][]tool{"tools": listed}, nil
}

func matches(glob, name string) bool {
	return glob == "" || glob == "*" || doublestar.MatchUnvalidated(glob, name)
}

func (s *Server) callTool(ctx context.Context, _ *peer, params json.RawMessage) (any, error) {
	var fields map[string]json.RawMessage
	var name string
	if json.Unmarshal(params, &fields) != nil || json.Unmarshal(fields["name"], &name) != nil || !wire.Name.MatchString(name) {
		return nil, wire.Errorf(wire.CodeInvalidParams, "name must be a tool's name, such as door/open")
	}
	args, given := fields["arguments"]
	if !given {
		args, given = fields["parameters"] // as GABS spells it
	}
	if len(fields) > 2 || len(fields) == 2 && !given {
		return nil, wire.Errorf(wire.CodeInvalidParams, "a call has only a name and arguments")
	}
	index := slices.IndexFunc(s.tools, func(candidate tool) bool { return candidate.Name == name })
	if index < 0 {
		return nil, wire.Errorf(wire.CodeToolNotFound, "there is no tool %.80q", name)
	}
	return s.tools[index].run(ctx, args)
}
