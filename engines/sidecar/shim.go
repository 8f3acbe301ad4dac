package sidecar

import (
	"context"
	"io"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

// Shim stands where a game spawns its sidecar. It copies bytes between the game
// and the host at address, until either of them closes.
func Shim(ctx context.Context, address string, fromGame io.Reader, toGame io.Writer) error {
	if address == "" {
		return engines.Errorf(engines.CodeBadArguments, "%s is not set", wire.SocketVariable).
			WithHint("A game spawns this command in its sidecar's place. Start the game from a campaign, which sets the variable.")
	}
	conn, err := wire.Dial(ctx, address)
	if err != nil {
		return engines.Errorf(engines.CodeUnreachable, "no host is waiting for this game: %w", err).WithHint("A host takes one connection.")
	}
	defer conn.Close()
	ctx, done := context.WithCancel(ctx)
	defer done()
	go func() {
		// A write that fails is left to the other direction, which may still hold the host's last words.
		if _, err := io.Copy(conn, fromGame); err == nil {
			done()
		}
	}()
	go func() {
		_, _ = io.Copy(toGame, conn)
		done()
	}()
	<-ctx.Done()
	return nil
}
