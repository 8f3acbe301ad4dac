// Package host lets live agents play a campaign's games: it holds the games,
// their leases and journals, and the tools that agents call. It knows no transport.
package host

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/mask"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/live"
	"github.com/brewrun/brewrun/steps"
)

// DefaultPatience is how long a call may take before it becomes a job. Clients give up after a minute.
const DefaultPatience = 40 * time.Second

// Options configure a Host.
type Options struct {
	// Path is a campaign or a story. With none, agents may start the stories below Load.Dir.
	Path string
	Load hcl.Options
	// Story makes the campaign of a story that has none, and StoryAbilities is what any story can do.
	Story          func(path string, options hcl.Options) (*hcl.Campaign, hcl.Diagnostics)
	StoryAbilities steps.Game
	// OpenStage takes an output folder: the session's own if dir is empty. It is not called until a game is needed.
	OpenStage func(dir string, live ...reporters.Sink) (*runner.Stage, error)
	Mask      *mask.Masker
	// Shared means that nobody owns the games: an agent without a role may only read and play.
	Shared bool
	// Role is every agent's, whichever it asks for.
	Role string
	// Patience replaces DefaultPatience.
	Patience time.Duration
}

// Host serves games to agents. It must be closed.
type Host struct {
	options Options
	source  *source
	page    *live.Page
	jobs    jobs
	// life ends when the host closes.
	life context.Context
	end  context.CancelFunc
	// lent means that the one game is somebody else's; see Lend.
	lent bool
	// listeners maps a scenario's ID to the function that takes its progress.
	listeners sync.Map

	mu      sync.Mutex
	stage   *runner.Stage
	endRun  func(...reporters.Error)
	tables  map[string]*table
	handles []*Agent
	// uses counts the names given to agents, scenarios and runs.
	uses map[string]int
	// recordings are the campaigns that were recorded here, by absolute path.
	recordings map[string]hcl.Draft
}

func newHost(options Options) *Host {
	if options.Patience == 0 {
		options.Patience = DefaultPatience
	}
	h := &Host{options: options, tables: map[string]*table{}, uses: map[string]int{}, recordings: map[string]hcl.Draft{}}
	h.source, h.page = &source{options: &h.options}, live.New()
	h.life, h.end = context.WithCancel(context.Background())
	return h
}

// New loads the campaign and starts nothing.
func New(options Options) (*Host, hcl.Diagnostics) {
	h := newHost(options)
	if diags := h.source.load(); len(diags) > 0 {
		h.end()
		return nil, diags
	}
	return h, nil
}

// Campaign is the last good campaign, or nil if the host has none.
func (h *Host) Campaign() *hcl.Campaign { return h.source.current().campaign }

// LiveView returns the address of the page that shows the games.
func (h *Host) LiveView() (string, error) { return h.page.Serve() }

// Emit passes a step's progress to whoever is waiting for it.
func (h *Host) Emit(event reporters.Event) {
	if listener, ok := h.listeners.Load(event.Scenario); ok && event.Type == reporters.Progress {
		listener.(func(string))(event.Text)
	}
}

// openStage takes the output folder when it is first needed. The caller holds h.mu.
func (h *Host) openStage() (*runner.Stage, *engines.Error) {
	if h.life.Err() != nil {
		return nil, closing()
	}
	if h.stage == nil {
		stage, err := h.options.OpenStage("", h, h.page)
		if err != nil {
			return nil, engines.AsError(err, engines.CodeInternal)
		}
		name := "agent session"
		if campaign := h.Campaign(); campaign != nil {
			name = campaign.Name + ", " + name
		}
		h.stage, h.endRun = stage, stage.Begin(name, nil)
		h.page.Watch(stage)
	}
	return h.stage, nil
}

func (h *Host) sessionStage() (*runner.Stage, *engines.Error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.openStage()
}

func closing() *engines.Error {
	return engines.Errorf(engines.CodeUnreachable, "the host is stopping")
}

// nth counts one more use of a name.
func (h *Host) nth(name string) int {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.uses[name]++
	return h.uses[name]
}

// Close cancels what is under way, stops the games and writes the reports. It
// returns their folder, which is empty if nothing was played, and their summary.
func (h *Host) Close() (dir string, summary reporters.Summary, err error) {
	h.mu.Lock()
	h.end()
	h.mu.Unlock()
	h.jobs.close()
	defer h.page.Stop()
	if h.stage == nil || h.lent {
		return "", summary, nil
	}
	for _, agent := range h.handles {
		agent.Leave()
	}
	for _, t := range h.tables {
		err = errors.Join(err, t.close(h.life))
	}
	h.endRun()
	summary, unwritten := h.stage.Output.Close()
	return h.stage.Output.Dir(), summary, errors.Join(err, unwritten)
}
