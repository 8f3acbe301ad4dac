package runner

import (
	"maps"
	"slices"
	"sync"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
)

// coverage is the places that a run has seen, by game.
type coverage struct {
	mu    sync.Mutex
	games []*visits
}

type visits struct {
	setup  *hcl.Setup
	places map[string]bool
}

func (c *coverage) of(game *hcl.Game) *visits {
	if at := slices.IndexFunc(c.games, func(v *visits) bool { return v.setup.Game == game }); at >= 0 {
		return c.games[at]
	}
	return nil
}

func (c *coverage) visit(setup *hcl.Setup, places ...string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	seen := c.of(setup.Game)
	if seen == nil {
		seen = &visits{setup: setup, places: map[string]bool{}}
		c.games = append(c.games, seen)
	}
	for _, place := range places {
		if place != "" {
			seen.places[place] = true
		}
	}
}

// Coverage is what the run has seen of a game so far. It reports false if the engine cannot list the game's places.
func (s *Stage) Coverage(setup *hcl.Setup) (reporters.Coverage, bool) {
	mapper, ok := setup.Config.(engines.Mapper)
	if !ok {
		return reporters.Coverage{}, false
	}
	atlas, err := mapper.Atlas()
	if err != nil || len(atlas.Places) == 0 {
		return reporters.Coverage{}, false
	}
	s.coverage.mu.Lock()
	defer s.coverage.mu.Unlock()
	var visited map[string]bool
	counted := reporters.Coverage{Game: setup.Game.Name, Start: atlas.Start}
	for _, seen := range s.coverage.games {
		switch other := seen.setup.Game; {
		case other == setup.Game:
			visited = maps.Clone(seen.places)
		case other.Name == setup.Game.Name && other.Campaign.Path != setup.Game.Campaign.Path:
			counted.Game = setup.Game.Source.File + ": " + setup.Game.Name
		}
	}
	for _, place := range atlas.Places {
		counted.Places = append(counted.Places, reporters.Place{Name: place.Name, Visited: visited[place.Name], Links: place.Links, Unshown: place.Unshown})
	}
	return counted, true
}

// EmitCoverage reports the coverage of every game that was played.
func (s *Stage) EmitCoverage() {
	s.coverage.mu.Lock()
	games := slices.Clone(s.coverage.games)
	s.coverage.mu.Unlock()
	for _, seen := range games {
		if counted, ok := s.Coverage(seen.setup); ok {
			s.Output.Emit(reporters.Event{Type: reporters.CoverageCounted, Coverage: &counted})
		}
	}
}
