package unity

import (
	"context"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/unity/bridge"
)

// parallelReads lets several watches share one Editor tick.
const parallelReads = 8

// State implements engines.StateReader. A watch whose object is not there is absent, so a condition that reads it fails.
func (s *Session) State(ctx context.Context, keys []string) (map[string]any, error) {
	if err := s.console.keepUp(ctx); err != nil {
		return nil, err
	}
	state := map[string]any{}
	var mu sync.Mutex
	var reads errgroup.Group
	reads.SetLimit(parallelReads)
	for name, watch := range s.config.Watches {
		if keys != nil && !slices.Contains(keys, name) {
			continue
		}
		reads.Go(func() error {
			value, err := s.Dump(ctx, watch.Target, watch.Component)
			mu.Lock()
			defer mu.Unlock()
			if err == nil {
				state[name] = value
			} else if bridge.Is(err, engines.CodeNoSuchTarget) {
				s.console.Absent(name, err)
				return nil
			}
			return err
		})
	}
	err := reads.Wait()
	return state, err
}

// Set implements engines.Setter.
func (s *Session) Set(ctx context.Context, path string, value any) error {
	name, member, _ := strings.Cut(strings.NewReplacer("[", ".", "]", "").Replace(path), ".")
	watch, watched := s.config.Watches[name]
	if !watched || member == "" {
		return engines.Errorf(engines.CodeBadArguments, "%q is not a field of a watch", path).
			WithHint("Write WATCH.FIELD, after a watch block in the game. %s", engines.DidYouMean(name, slices.Sorted(maps.Keys(s.config.Watches))))
	}
	watch, err := s.owner(ctx, watch, member)
	if err != nil {
		return err
	}
	args := bridge.Args{"path": watch.Target, "type": watch.Component, "member": member}
	read := maps.Clone(args)
	args["value"] = value
	err = s.Client.Act(ctx, "component.setProperty", args, nil)
	// Gamebrew writes the value, and then fails to mark a playing scene as changed.
	if s.stock() && bridge.Is(err, engines.CodeRejected) && strings.Contains(err.Error(), "during play mode") && s.holds(ctx, read, value) {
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
