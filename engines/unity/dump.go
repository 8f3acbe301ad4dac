package unity

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/unity/bridge"
)

const (
	dumpDepth = 8
	// unreadKey lists what a dump leaves out. A condition that reads such a field fails, where a partial value might pass.
	unreadKey = "_unread"
)

type componentDump struct {
	Type      string          `json:"type"`
	Instances int             `json:"instanceCount"`
	Object    string          `json:"gameObject"`
	Fields    json.RawMessage `json:"fields"`
}

func (d componentDump) builtIn() bool { return strings.HasPrefix(d.Type, "UnityEngine.") }

// Dump implements engines.Dumper.
func (s *Session) Dump(ctx context.Context, target, component string) (any, error) {
	if err := s.unambiguous(ctx, target); err != nil {
		return nil, err
	}
	if component == "" {
		object, _, err := s.dumpObject(ctx, target)
		return object, err
	}
	dump, fields, err := s.dumpComponent(ctx, target, component)
	if err == nil && s.stock() && dump.builtIn() {
		return nil, engines.Errorf(engines.CodeUnsupported, "a stock Gamebrew bridge cannot dump %s, whose state is in properties", dump.Type).
			WithHint("Call component.getProperty, or install brewrun's Unity package.")
	}
	return fields, err
}

func (s *Session) dumpComponent(ctx context.Context, target, component string) (dump componentDump, fields map[string]any, err error) {
	args := bridge.Args{"path": target, "component": component}
	if target == "" {
		args = bridge.Args{"type": component}
	}
	if !s.stock() {
		args["depth"], args["properties"] = dumpDepth, true
	}
	s.console.dumps.Add(1)
	if err := s.Client.Read(ctx, "debug.dumpComponent", args, &dump); err != nil {
		return dump, nil, err
	}
	if dump.Instances > 1 {
		return dump, nil, engines.Errorf(engines.CodeAmbiguousTarget, "there are %d of %s", dump.Instances, component).
			WithHint("Name an object that has one as the target, or call debug.dumpComponent with an index.")
	}
	value, _ := engines.DecodeJSON(dump.Fields)
	fields, ok := value.(map[string]any)
	if !ok {
		return dump, nil, engines.Errorf(engines.CodeProtocol, "the dump of %s has no fields", component)
	}
	dropPartial(fields)
	return dump, fields, nil
}

// dropPartial removes what the bridge cut short or could not read, and reports whether the value itself is such.
func dropPartial(value any) bool {
	switch v := value.(type) {
	case string:
		return strings.HasPrefix(v, "…truncated: ") || strings.HasPrefix(v, "System.Collections.")
	case []any:
		return slices.ContainsFunc(v, dropPartial)
	case map[string]any:
		if _, failed := v["__error"]; failed {
			return true
		}
		var unread []any
		for _, name := range slices.Sorted(maps.Keys(v)) {
			if name == "__truncatedFieldList" || dropPartial(v[name]) {
				delete(v, name)
				unread = append(unread, name)
			}
		}
		if unread != nil {
			v[unreadKey] = unread
		}
	}
	return false
}

// dumpObject merges the fields of the object's own scripts, and says which script each came from.
// A name that occurs twice is kept only under its script's name.
func (s *Session) dumpObject(ctx context.Context, target string) (object map[string]any, owners map[string][]string, err error) {
	var got struct {
		Name       string          `json:"name"`
		Active     bool            `json:"active"`
		Components []string        `json:"components"`
		Scripts    []string        `json:"scripts"`
		Position   *engines.Vector `json:"position"`
	}
	if err = s.Client.Read(ctx, "gameobject.get", bridge.Args{"path": target}, &got); err == nil && s.stock() {
		got.Scripts = slices.DeleteFunc(slices.Clone(got.Components), func(name string) bool { return name == "" || name == "Transform" })
		got.Position, err = s.position(ctx, target)
	}
	if err != nil {
		return nil, nil, err
	}
	plain, _ := engines.Plain(bridge.Args{"name": got.Name, "active": got.Active, "position": got.Position, "components": got.Components})
	object, owners = plain.(map[string]any), map[string][]string{}
	scripts := map[string]map[string]any{}
	for _, script := range slices.Compact(slices.Sorted(slices.Values(got.Scripts))) {
		dump, fields, err := s.dumpComponent(ctx, target, script)
		switch {
		case engines.HasCode(err, engines.CodeAmbiguousTarget) || err == nil && dump.builtIn():
			continue
		case err != nil:
			return nil, nil, err
		}
		scripts[script] = fields
		for name := range fields {
			owners[name] = append(owners[name], script)
		}
	}
	merged := maps.Clone(object)
	for name, from := range owners {
		if _, taken := object[name]; !taken && len(from) == 1 {
			merged[name] = scripts[from[0]][name]
			continue
		}
		for _, script := range from {
			merged[script[strings.LastIndex(script, ".")+1:]] = scripts[script]
		}
	}
	return merged, owners, nil
}
