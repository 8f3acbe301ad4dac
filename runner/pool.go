package runner

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"sync"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
)

// pool keeps games with `reuse = true` running between scenarios.
type pool struct {
	stage *Stage

	mu   sync.Mutex
	idle []*Game
	errs []error
}

// take returns a game for the setup, and whether it has been played before.
func (p *pool) take(ctx context.Context, setup *hcl.Setup) (game *Game, used bool) {
	if game := p.stage.Borrowed[setup.Game.Name]; game != nil {
		return game, true
	}
	game = p.remove(func(idle *hcl.Setup) bool {
		return idle.Game == setup.Game && idle.Profile == setup.Profile && reflect.DeepEqual(idle.Launch, setup.Launch)
	})
	if game != nil {
		if session, ok := game.session.(engines.EventForgetter); ok {
			session.ForgetEvents()
		}
		return game, true
	}
	// A copy that was started differently makes way, so that the cap on copies holds.
	if other := p.remove(func(idle *hcl.Setup) bool { return copiesKey(idle) == copiesKey(setup) }); other != nil {
		p.closeIdle(ctx, other)
	}
	return p.stage.JoinGame(setup), false
}

func (p *pool) remove(wanted func(*hcl.Setup) bool) *Game {
	p.mu.Lock()
	defer p.mu.Unlock()
	at := slices.IndexFunc(p.idle, func(game *Game) bool { return wanted(game.Setup) })
	if at < 0 {
		return nil
	}
	game := p.idle[at]
	p.idle = slices.Delete(p.idle, at, at+1)
	return game
}

// giveBack closes the game unless it can be reused. After a failure its state is anyone's guess.
func (p *pool) giveBack(ctx context.Context, game *Game, healthy bool) error {
	if game.Stage != p.stage {
		return nil // it was borrowed
	}
	if !keepable(game, healthy) {
		return game.Close(ctx, false)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, game)
	return nil
}

func keepable(game *Game, healthy bool) bool {
	if game.Setup.Attached() {
		_, once := game.Setup.Config.(engines.Unrepeatable)
		return once && game.session != nil && game.Broken() == nil
	}
	return healthy && game.Setup.Game.Reuse && !game.hasQuit()
}

func (p *pool) closeIdle(ctx context.Context, game *Game) {
	var crash error
	if broken := game.Broken(); broken != nil {
		crash = broken
	}
	err := errors.Join(crash, game.Close(ctx, false))
	p.mu.Lock()
	defer p.mu.Unlock()
	p.errs = append(p.errs, err)
}

// close stops the idle games, and returns what went wrong with any game while no scenario had it.
func (p *pool) close(ctx context.Context) error {
	for _, game := range p.idle {
		p.closeIdle(ctx, game)
	}
	return errors.Join(p.errs...)
}
