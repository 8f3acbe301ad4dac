package runner

import (
	"slices"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/runner/lease"
)

// Running is a game as an onlooker may use it, without its lease.
type Running struct {
	Name  string
	Lease *lease.Lease
	// Spectator is nil if the engine gives no frames during play.
	Spectator engines.Spectator

	game *Game
}

// Running lists the games that have started and are not closed.
func (s *Stage) Running() []Running {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.running)
}

func (s *Stage) opened(game *Game) {
	spectator, _ := game.session.(engines.Spectator)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running = append(s.running, Running{Name: game.Setup.Game.Name, Lease: game.Lease, Spectator: spectator, game: game})
}

func (s *Stage) closed(game *Game) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running = slices.DeleteFunc(s.running, func(one Running) bool { return one.game == game })
}
