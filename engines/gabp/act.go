package gabp

import (
	"context"
	"encoding/json"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

// Choose implements engines.Chooser.
func (s *session) Choose(ctx context.Context, choice engines.Choice, args map[string]any) error {
	return s.act(ctx, toolChoose, struct {
		Number int            `json:"number"`
		Args   map[string]any `json:"args,omitempty"`
	}{choice.Number, args})
}

// NavTo implements engines.Navigator.
func (s *session) NavTo(ctx context.Context, to engines.Destination) (arrival engines.Arrival, err error) {
	result, err := s.play(ctx, toolNavTo, to)
	if err == nil {
		err = decodeKey(toolNavTo, result, "position", &arrival.Position)
	}
	if err == nil {
		err = decode(toolNavTo, result, &arrival)
	}
	return arrival, err
}

// Advance implements engines.Advancer.
func (s *session) Advance(ctx context.Context, span engines.Span) error {
	return s.act(ctx, toolAdvance, span)
}

// Restart implements engines.Restarter. Events of the game before do not count in the new one.
func (s *session) Restart(ctx context.Context, seed *int64) error {
	s.ForgetEvents()
	return s.act(ctx, toolRestart, struct {
		Seed *int64 `json:"seed,omitempty"`
	}{seed})
}

// Save implements engines.Snapshotter.
func (s *session) Save(ctx context.Context) (engines.Snapshot, error) {
	var snapshot json.RawMessage
	err := s.playFor(ctx, toolSave, nil, "snapshot", &snapshot)
	return snapshot, err
}

// Load implements engines.Snapshotter.
func (s *session) Load(ctx context.Context, snapshot engines.Snapshot) error {
	return s.act(ctx, toolLoad, map[string]any{"snapshot": snapshot})
}

// Set implements engines.Setter.
func (s *session) Set(ctx context.Context, path string, value any) error {
	if s.has(toolSet) || !s.offers(wire.MethodStateSet) {
		return s.act(ctx, toolSet, map[string]any{"path": path, "value": value})
	}
	_, err := s.runMethod(ctx, wire.MethodStateSet, map[string]any{"updates": map[string]any{path: value}})
	return err
}

// Move implements engines.Mover.
func (s *session) Move(ctx context.Context, motion engines.Motion) (position engines.Vector, err error) {
	err = s.playFor(ctx, toolMove, motion, "position", &position)
	return position, err
}

// Look implements engines.Looker.
func (s *session) Look(ctx context.Context, gaze engines.Gaze) error {
	return s.act(ctx, toolLook, gaze)
}

// Press implements engines.Presser.
func (s *session) Press(ctx context.Context, key engines.Keystroke) error {
	return s.act(ctx, toolPress, key)
}

// Click implements engines.Clicker.
func (s *session) Click(ctx context.Context, click engines.Click) error {
	return s.act(ctx, toolClick, click)
}
