package runner

import (
	"context"
	"time"

	"github.com/brewrun/brewrun/engines"
)

// partingTimeout is short, since a client that has hung up soon kills its server.
const partingTimeout = 2 * time.Second

// FaultSinceLastStep returns what went wrong while nobody was playing, even if ctx has ended. The caller has the game to itself.
func (g *Game) FaultSinceLastStep(ctx context.Context) *engines.Error {
	if g.session == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), partingTimeout)
	defer cancel()
	return g.NewPlayer("", nil).aftermath(ctx, &Outcome{}, nil, checks{})
}
