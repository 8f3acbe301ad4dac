// Package live is a page on which a person watches games being played. It asks
// the games for nothing unless a browser asks it.
package live

import (
	"context"
	"crypto/rand"
	"embed"
	"encoding/json"
	"io/fs"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/lease"
	"github.com/brewrun/brewrun/runner/loopback"
)

//go:embed page/index.html page/live.js page/live.css
var files embed.FS

const (
	keptSteps    = 200
	frameTimeout = 5 * time.Second
	// An agent's words go into the journal between its steps.
	statusSaid  = "said"
	longestSaid = 2000
)

// Page is a reporters.Sink for the stages that it watches.
type Page struct {
	mu     sync.Mutex
	stages []*runner.Stage
	// scenarios are by ID, and current is the step that each is in.
	scenarios map[string]reporters.Scenario
	current   map[string]*reporters.Step
	recent    []reporters.Event
	server    *loopback.Server
	url       string
}

// New returns a page that is not served yet.
func New() *Page {
	return &Page{scenarios: map[string]reporters.Scenario{}, current: map[string]*reporters.Step{}}
}

// Watch shows a stage's games until stop is called.
func (p *Page) Watch(stage *runner.Stage) (stop func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stages = append(p.stages, stage)
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.stages = slices.DeleteFunc(slices.Clone(p.stages), func(other *runner.Stage) bool { return other == stage })
	}
}

// Emit implements reporters.Sink.
func (p *Page) Emit(event reporters.Event) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch event.Type {
	case reporters.RunStarted:
		for _, scenario := range event.Start.Scenarios {
			p.scenarios[scenario.ID] = scenario
		}
	case reporters.StepStarted:
		p.current[event.Scenario] = event.Step
	case reporters.AgentSaid:
		if event.Said.Kind != reporters.SaidPrompt && event.Said.Kind != reporters.SaidTool {
			event.Step = &reporters.Step{Summary: reporters.Clip(event.Said.Line(), longestSaid), Status: statusSaid}
			p.recent = append(p.recent[max(0, len(p.recent)-keptSteps+1):], event)
		}
	case reporters.StepFinished:
		delete(p.current, event.Scenario)
		p.recent = append(p.recent[max(0, len(p.recent)-keptSteps+1):], event)
	}
}

// Serve starts serving, once, and returns the address. The secret in it lets its holder watch, and nothing else.
func (p *Page) Serve() (string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.server != nil {
		return p.url, nil
	}
	page, _ := fs.Sub(files, "page")
	key := "/" + strings.ToLower(rand.Text())
	routes := http.NewServeMux()
	routes.Handle("GET "+key+"/", http.StripPrefix(key, http.FileServerFS(page)))
	routes.HandleFunc("GET "+key+"/state", p.serveState)
	routes.HandleFunc("GET "+key+"/frame/{game}", p.serveFrame)
	server, err := loopback.Serve("", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		routes.ServeHTTP(w, r)
	}))
	if err == nil {
		p.server, p.url = server, server.URL+key+"/"
	}
	return p.url, err
}

// Stop stops serving.
func (p *Page) Stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.server != nil {
		p.server.Close()
	}
}

type state struct {
	Games   []game `json:"games"`
	Current []line `json:"current"`
	Journal []line `json:"journal"`
}

type game struct {
	Name  string        `json:"name"`
	Lease lease.Status  `json:"lease"`
	View  *engines.View `json:"view"`
}

type line struct {
	Scenario string           `json:"scenario"`
	Within   []string         `json:"within"`
	Summary  string           `json:"summary"`
	Status   reporters.Status `json:"status"`
	Location string           `json:"location"`
	Error    *reporters.Error `json:"error"`
}

// running needs no lock of the page's afterwards, so a slow game never holds up events.
func (p *Page) running() (games []runner.Running, stages []*runner.Stage) {
	p.mu.Lock()
	stages = p.stages
	p.mu.Unlock()
	for _, stage := range stages {
		games = append(games, stage.Running()...)
	}
	return games, stages
}

// stepsOn lists a game's recent steps, the latest first.
func (p *Page) stepsOn(name string) (found []*reporters.Step) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, event := range slices.Backward(p.recent) {
		if p.scenarios[event.Scenario].Game == name {
			found = append(found, event.Step)
		}
	}
	return found
}

func (p *Page) lastView(name string) *engines.View {
	for _, step := range p.stepsOn(name) {
		var result struct {
			engines.View
			After *engines.View `json:"view"`
		}
		switch err := json.Unmarshal(step.Result, &result); {
		case err == nil && result.After != nil:
			return result.After
		case err == nil && step.Step == "observe":
			return &result.View
		}
	}
	return nil
}

func (p *Page) serveState(w http.ResponseWriter, _ *http.Request) {
	now := state{Games: []game{}, Current: []line{}, Journal: []line{}}
	games, stages := p.running()
	for _, one := range games {
		now.Games = append(now.Games, game{Name: one.Name, Lease: one.Lease.Status(), View: p.lastView(one.Name)})
	}
	p.mu.Lock()
	lineOf := func(id string, step *reporters.Step) line {
		return line{p.scenarios[id].Title(), step.Within, step.Summary, step.Status, step.Location, step.Error}
	}
	for id, step := range p.current {
		now.Current = append(now.Current, lineOf(id, step))
	}
	for _, event := range slices.Backward(p.recent) {
		now.Journal = append(now.Journal, lineOf(event.Scenario, event.Step))
	}
	p.mu.Unlock()
	slices.SortFunc(now.Current, func(a, b line) int { return strings.Compare(a.Scenario, b.Scenario) })
	data, _ := json.Marshal(now)
	if len(stages) > 0 {
		data = stages[0].Mask.JSON(data)
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(data)
}

func (p *Page) serveFrame(w http.ResponseWriter, r *http.Request) {
	games, stages := p.running()
	var frame []byte
	if at, err := strconv.Atoi(r.PathValue("game")); err == nil && at >= 0 && at < len(games) {
		ctx, cancel := context.WithTimeout(r.Context(), frameTimeout)
		defer cancel()
		if spectator := games[at].Spectator; spectator != nil {
			frame, _ = spectator.Frame(ctx)
		}
		if frame == nil {
			frame = p.lastCapture(games[at].Name, stages)
		}
	}
	if kind := http.DetectContentType(frame); strings.HasPrefix(kind, "image/") {
		w.Header().Set("Content-Type", kind)
		_, _ = w.Write(frame)
		return
	}
	w.WriteHeader(http.StatusNoContent)
}

// lastCapture stands in for frames on an engine that cannot be watched during play.
func (p *Page) lastCapture(name string, stages []*runner.Stage) []byte {
	for _, step := range p.stepsOn(name) {
		for _, file := range slices.Backward(step.Evidence) {
			for _, stage := range stages {
				if !file.IsImage() {
					break
				}
				if data, err := fs.ReadFile(os.DirFS(stage.Output.Dir()), file.Path); err == nil {
					return data
				}
			}
		}
	}
	return nil
}
