package gabp

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

// Observe implements engines.Observer.
func (s *session) Observe(ctx context.Context) (view engines.View, err error) {
	known := s.mirror()
	if known.view != nil {
		return *known.view, nil
	}
	result := known.View
	if result == nil {
		if result, err = s.play(ctx, toolObserve, nil); err != nil {
			return view, err
		}
	}
	if result[0] != '{' {
		return view, misshapen(toolObserve, result, "it is not an object")
	}
	if err := decode(toolObserve, result, &view); err != nil {
		return view, err
	}
	for i := range view.Choices {
		if view.Choices[i].Number == 0 {
			view.Choices[i].Number = i + 1
		}
	}
	known.view = &view
	return view, nil
}

// State implements engines.StateReader.
func (s *session) State(ctx context.Context, keys []string) (_ map[string]any, err error) {
	if !s.has(toolDump) {
		return s.protocolState(ctx, keys)
	}
	known := s.mirror()
	if known.state != nil {
		return known.state, nil
	}
	result := known.State
	if result == nil {
		if result, err = s.play(ctx, toolDump, nil); err != nil {
			return nil, err
		}
	}
	if known.state = object(result); known.state == nil {
		return nil, misshapen(toolDump, result, "it is not an object")
	}
	return known.state, nil
}

// protocolState reads by state/get, whose components are the top-level keys.
func (s *session) protocolState(ctx context.Context, keys []string) (map[string]any, error) {
	if !s.offers(wire.MethodStateGet) {
		return nil, lacks(toolDump)
	}
	query := struct {
		Components []string `json:"components,omitempty"`
	}{keys}
	var result struct{ State json.RawMessage }
	if err := s.ask(ctx, wire.MethodStateGet, query, &result); err != nil {
		return nil, err
	}
	state := object(result.State)
	if state == nil {
		return nil, misshapen(wire.MethodStateGet, result.State, "its state is not an object")
	}
	return state, nil
}

// Dump implements engines.Dumper.
func (s *session) Dump(ctx context.Context, target, component string) (any, error) {
	result, err := s.play(ctx, toolDump, struct {
		Target    string `json:"target,omitempty"`
		Component string `json:"component,omitempty"`
	}{target, component})
	if err != nil {
		return nil, err
	}
	return engines.DecodeJSON(result)
}

// Capture implements engines.Capturer.
func (s *session) Capture(ctx context.Context) ([]byte, error) { return s.image(ctx, toolCapture, nil) }

// Orbit implements engines.Orbiter.
func (s *session) Orbit(ctx context.Context, shot engines.Shot) ([]byte, error) {
	return s.image(ctx, toolOrbit, shot)
}

func (s *session) image(ctx context.Context, name string, args any) ([]byte, error) {
	result, err := s.play(ctx, name, args)
	if err != nil {
		return nil, err
	}
	return decodeImage(name, result)
}

func decodeImage(name string, result json.RawMessage) ([]byte, error) {
	var reply struct{ PNG []byte }
	if err := decode(name, result, &reply); err != nil {
		return nil, err
	}
	if len(reply.PNG) == 0 {
		return nil, misshapen(name, result, "it has no png")
	}
	return reply.PNG, nil
}

// Targets implements engines.TargetLister.
func (s *session) Targets(ctx context.Context) (targets []string, err error) {
	err = s.playFor(ctx, toolTargets, nil, "targets", &targets)
	return targets, err
}

// Logs implements engines.LogReader.
func (s *session) Logs(ctx context.Context, since int) (entries []engines.LogEntry, err error) {
	known := s.mirror()
	if known.LogSeq != nil && *known.LogSeq <= since {
		return nil, nil
	}
	if err := s.playFor(ctx, toolLogs, map[string]int{"since": since}, "entries", &entries); err != nil {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(entry engines.LogEntry) bool { return entry.Seq <= since })
	if len(entries) > 0 {
		since = entries[len(entries)-1].Seq
	}
	known.LogSeq = &since
	return entries, nil
}
