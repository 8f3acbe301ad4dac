package editor

import (
	"context"

	"github.com/brewrun/brewrun/engines"
)

// Replay stops the game and plays it again. meanwhile, if it is not nil, runs while the game is stopped.
func Replay(ctx context.Context, editor engines.PlayController, meanwhile func() error) error {
	err := editor.SetPlaying(ctx, false)
	if err == nil && meanwhile != nil {
		err = meanwhile()
	}
	if err != nil {
		return err
	}
	return editor.SetPlaying(ctx, true)
}
