package unity

import (
	"context"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/unity/bridge"
)

// parallelReads lets several watches share one Editor tick.
const parallelReads = 8

// State implements engines.StateReader.
func (s *Session) State(ctx context.Context, keys []string) (map[string]any, error) {
	if err := s.console.keepUp(ctx); err != nil {
		return nil, err
	}
	read := func(ctx context.Context, watch Watch) (any, error) { return s.Dump(ctx, watch.Target, watch.Component) }
	return s.config.Watches.State(ctx, keys, parallelReads, read, s.console.Absent)
}

// Set implements engines.Setter.
func (s *Session) Set(ctx context.Context, path string, value any) error {
	watch, member, err := s.config.Watches.Field(strings.NewReplacer("[", ".", "]", "").Replace(path))
	if err == nil {
		err = s.unambiguous(ctx, watch.Target)
	}
	if err == nil {
		watch, err = s.owner(ctx, watch, member)
	}
	if err != nil {
		return err
	}
	args := bridge.Args{"path": watch.Target, "type": watch.Component, "member": member}
	read := maps.Clone(args)
	args["value"] = value
	err = s.Client.Act(ctx, "component.setProperty", args, nil)
	// Gamebrew writes the value, and then fails to mark a playing scene as changed.
	if s.stock() && engines.HasCode(err, engines.CodeRejected) && strings.Contains(err.Error(), "during play mode") && s.holds(ctx, read, value) {
		return nil
	}
	return err
}

// owner fills in the half of a watch that it left open.
func (s *Session) owner(ctx context.Context, watch Watch, member string) (Watch, error) {
	if watch.Target == "" {
		dump, _, err := s.dumpComponent(ctx, "", watch.Component)
		return Watch{dump.Object, watch.Component}, err
	}
	if watch.Component != "" {
		return watch, nil
	}
	field, _, _ := strings.Cut(member, ".")
	_, owners, err := s.dumpObject(ctx, watch.Target)
	if err != nil {
		return watch, err
	}
	if len(owners[field]) != 1 {
		return watch, engines.Errorf(engines.CodeUnknownField, "%d scripts on %s have a field %q", len(owners[field]), watch.Target, field).
			WithHint("Give the watch a component. %s", engines.DidYouMean(field, slices.Sorted(maps.Keys(owners))))
	}
	return Watch{watch.Target, owners[field][0]}, nil
}

func (s *Session) holds(ctx context.Context, property bridge.Args, value any) bool {
	var read struct {
		Value json.RawMessage `json:"value"`
	}
	if s.Client.Read(ctx, "component.getProperty", property, &read) != nil {
		return false
	}
	got, err := engines.DecodeJSON(read.Value)
	wanted, _ := engines.Plain(value)
	return err == nil && reflect.DeepEqual(got, wanted)
}
