package explore

import (
	"fmt"
	"sync"
	"time"

	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner"
)

const progressEvery = 100 * time.Millisecond

// meter is the live progress of an exploration.
type meter struct {
	trace *runner.Trace

	mu    sync.Mutex
	moves int
	news  string
	shown time.Time
}

func (m *meter) count() { m.update(func() { m.moves++ }) }

func (m *meter) say(news string) { m.update(func() { m.news, m.shown = news, time.Time{} }) }

func (m *meter) update(change func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if change(); m.news != "" && time.Since(m.shown) >= progressEvery {
		m.shown = time.Now()
		m.trace.Emit(reporters.Event{Type: reporters.Progress, Text: fmt.Sprintf("%s, %s", reporters.Count(m.moves, "step"), m.news)})
	}
}
