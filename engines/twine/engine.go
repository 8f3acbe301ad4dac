// Package twine plays Twine stories and other web games in Chromium.
//
// The code under page/ runs inside the game's page. It owns the clock, knows the
// story formats, and answers each action with one report. The Go side runs the
// browser, serves the story, and keeps the journal from which a game is replayed.
package twine

import (
	"context"
	"sync"

	"github.com/brewrun/brewrun/engines"
)

type engine struct {
	mu       sync.Mutex
	browsers map[browserChoice]*browser
	closed   bool
}

// New returns the engine. It starts a browser when a game first needs one, and
// ends it when closed.
func New() engines.Engine {
	return &engine{browsers: map[browserChoice]*browser{}}
}

func (e *engine) Names() []string { return []string{"twine", "web"} }

func (e *engine) NewConfig() engines.Config {
	return &Config{engine: e, Seed: 1, Settle: engines.Duration(defaultSettle), Viewport: Viewport{Width: 1280, Height: 800}}
}

// browser returns the running browser for a choice, starting another if it has died.
func (e *engine) browser(ctx context.Context, choice browserChoice) (*browser, error) {
	e.mu.Lock()
	if e.closed {
		e.mu.Unlock()
		return nil, engines.Errorf(engines.CodeInterrupted, "brewrun is shutting down")
	}
	running := e.browsers[choice]
	if running == nil || running.ctx.Err() != nil {
		if running != nil {
			running.close()
		}
		running = startBrowser(choice)
		e.browsers[choice] = running
	}
	e.mu.Unlock()

	select {
	case <-running.started:
		return running, running.failure
	case <-ctx.Done():
		return nil, engines.Errorf(engines.CodeLaunch, "the browser did not start in time: %w", ctx.Err())
	}
}

// Close ends every browser that the engine started, and removes its profile.
func (e *engine) Close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.closed = true
	for _, running := range e.browsers {
		running.close()
	}
	clear(e.browsers)
	return nil
}
