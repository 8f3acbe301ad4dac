package gabp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/gabp/schema"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

type toolbox map[string]*tool

// tool is a descriptor, read loosely. Its schemas are decoded on first use.
type tool struct {
	Name         string          `json:"name"`
	Title        string          `json:"title"`
	Description  string          `json:"description"`
	Tags         []string        `json:"tags"`
	InputSchema  json.RawMessage `json:"inputSchema"`
	OutputSchema json.RawMessage `json:"outputSchema"`
	// Parameters is all that older builds of Lib.GAB send.
	Parameters []parameter `json:"parameters"`

	checker func() (*schema.Checker, error)
}

type parameter struct {
	Name        string `json:"name"`
	Type        string `json:"type"`
	Description string `json:"description"`
	Required    bool   `json:"required"`
}

var clrTypes = map[string]string{
	"String": "string", "Boolean": "boolean", "Single": "number", "Double": "number", "Decimal": "number",
	"Byte": "integer", "Int16": "integer", "Int32": "integer", "Int64": "integer", "UInt32": "integer", "UInt64": "integer",
}

func object(raw json.RawMessage) map[string]any {
	value, _ := engines.DecodeJSON(raw)
	fields, _ := value.(map[string]any)
	return fields
}

func (t *tool) input() map[string]any {
	if declared := object(t.InputSchema); declared != nil || t.Parameters == nil {
		return declared
	}
	properties, required := map[string]any{}, []any{}
	for _, parameter := range t.Parameters {
		property := map[string]any{"description": parameter.Description}
		if kind, known := clrTypes[parameter.Type]; known {
			property["type"] = kind
		}
		properties[parameter.Name] = property
		if parameter.Required {
			required = append(required, parameter.Name)
		}
	}
	return map[string]any{"type": "object", "properties": properties, "required": required}
}

func (t *tool) compile() (*schema.Checker, error) {
	input := t.input()
	if input == nil {
		input = map[string]any{}
	}
	return schema.Parse(input)
}

// listTools asks even a bridge that does not advertise the method: some leave their capabilities empty.
func (s *session) listTools(ctx context.Context) error {
	var result struct{ Tools []*tool }
	err := s.ask(ctx, wire.MethodToolsList, struct{}{}, &result)
	if _, refused := errors.AsType[*wire.Error](err); err != nil && (!refused || s.offers(wire.MethodToolsList)) {
		return err
	}
	tools := toolbox{}
	for _, listed := range result.Tools {
		if listed != nil {
			listed.checker = sync.OnceValues(listed.compile)
			tools[listed.Name] = listed
		}
	}
	s.tools.Store(&tools)
	return nil
}

func (s *session) has(name string) bool { return (*s.tools.Load())[name] != nil }

// tool lists again before giving up, since bridges add tools as the game loads.
func (s *session) tool(ctx context.Context, name string) (*tool, error) {
	if !s.has(name) {
		if err := s.listTools(ctx); err != nil {
			return nil, err
		}
	}
	tools := *s.tools.Load()
	if tools[name] == nil {
		hint := cmp.Or(engines.DidYouMean(name, slices.Collect(maps.Keys(tools))), "The tools step lists what it has.")
		return nil, engines.Errorf(engines.CodeUnsupported, "the bridge has no tool %q", name).WithHint("%s", hint)
	}
	return tools[name], nil
}

// Tools implements engines.ToolLister.
func (s *session) Tools(ctx context.Context) ([]engines.Tool, error) {
	if err := s.listTools(ctx); err != nil {
		return nil, err
	}
	var listed []engines.Tool
	for _, t := range *s.tools.Load() {
		listed = append(listed, engines.Tool{
			Name: t.Name, Title: t.Title, Description: t.Description, Tags: t.Tags, Input: t.input(), Output: object(t.OutputSchema),
		})
	}
	slices.SortFunc(listed, func(a, b engines.Tool) int { return cmp.Compare(a.Name, b.Name) })
	return listed, nil
}
