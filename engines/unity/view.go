package unity

import (
	"context"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/unity/bridge"
)

// Observe implements engines.Observer. Gamebrew gives only the scene and the player's position.
func (s *Session) Observe(ctx context.Context) (view engines.View, err error) {
	if !s.stock() {
		err = s.Client.Read(ctx, "play.observe", nil, &view)
		return view, err
	}
	if err := s.console.keepUp(ctx); err != nil {
		return view, err
	}
	listed, err := s.listScene(ctx, 0)
	if err != nil {
		return view, err
	}
	view.Location = listed.Scene
	var player componentDump
	s.console.dumps.Add(1)
	err = s.Client.Read(ctx, "debug.dumpComponent", bridge.Args{"type": "Gamebrew.Bridge.BridgeLocomotor"}, &player)
	if err == nil && player.Instances == 1 {
		view.Position, err = s.position(ctx, player.Object)
	}
	if engines.HasCode(err, engines.CodeNoSuchTarget) {
		return engines.View{Location: view.Location}, nil // no player, or none that a path can reach
	}
	return view, err
}

// Unseen implements engines.PartialObserver.
func (s *Session) Unseen(field string) error {
	switch {
	case field == "inputs" || field == "dialog" || field == "status":
		return engines.Errorf(engines.CodeUnsupported, "a Unity game gives no view.%s", field).WithHint("Read view.text, or the component through a watch.")
	case s.stock() && (field == "text" || field == "choices"):
		return engines.Errorf(engines.CodeUnsupported, "a stock Gamebrew bridge gives no view.%s", field).WithHint("Install brewrun's Unity package in its place.")
	}
	return nil
}

func (s *Session) position(ctx context.Context, path string) (*engines.Vector, error) {
	var property struct {
		Value *engines.Vector `json:"value"`
	}
	err := s.Client.Read(ctx, "component.getProperty", bridge.Args{"path": path, "type": "UnityEngine.Transform", "member": "position"}, &property)
	return property.Value, err
}

// Targets implements engines.TargetLister.
func (s *Session) Targets(ctx context.Context) ([]string, error) {
	if s.stock() {
		return nil, nil
	}
	var listed struct {
		Targets []string `json:"targets"`
	}
	err := s.Client.Read(ctx, "play.targets", nil, &listed)
	return listed.Targets, err
}
