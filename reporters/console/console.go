// Package console shows a run's progress on stderr and its results on stdout.
package console

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/fatih/color"

	"github.com/brewrun/brewrun/reporters"
)

// remindEvery is how often a plain log hears of a long step.
const remindEvery = 10 * time.Second

// Options say where the console writes.
type Options struct {
	Stdout, Stderr io.Writer
	// Dir is the output folder.
	Dir string
}

type console struct {
	mu       sync.Mutex
	results  *results
	progress *screen
	titles   map[string]string
	// open folds the outcomes of each scenario that is not over yet.
	open map[string]*reporters.Fold

	planned, done, broken int
	shown                 time.Time
}

// New returns a sink that prints progress as it comes, and the results at a RunFinished that brings its report.
func New(options Options) reporters.Sink {
	return &console{
		results: &results{screen: newScreen(options.Stdout), dir: options.Dir}, progress: newScreen(options.Stderr),
		open: map[string]*reporters.Fold{}, titles: map[string]string{},
	}
}

func (c *console) Emit(event reporters.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case event.Start != nil:
		c.start(event)
	case event.Type == reporters.StepStarted && event.Step != nil:
		c.status(event, event.Step.Summary)
	case event.Type == reporters.Progress && c.progress.terminal:
		c.status(event, event.Text)
	case event.Type == reporters.Progress && event.Time.Sub(c.shown) >= remindEvery:
		c.shown = event.Time
		c.progress.line("  " + c.doing(event, event.Text))
	case event.Said != nil && event.Said.Kind != reporters.SaidPrompt:
		c.said(*event.Said)
	case event.Outcome != nil:
		c.finish(event)
	case event.End != nil && event.End.Report != nil:
		c.progress.clear()
		c.results.print(event.End.Report)
	}
}

// Close takes the status line away, should the run have no end.
func (c *console) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.progress.clear()
	return nil
}

// said gives each line the agent's name, so that its words cannot pass for brewrun's.
func (c *console) said(said reporters.Said) {
	for line := range strings.Lines(reporters.Clip(said.Text, 4000)) {
		if said.Text = line; strings.TrimSpace(line) == "" {
			continue
		}
		text := "    " + reporters.OneLine(reporters.Clip(said.Line(), 500))
		if said.Kind == reporters.SaidThought || said.Kind == reporters.SaidTool {
			text = c.progress.paint(text, color.Faint)
		}
		c.progress.line(text)
	}
}

func (c *console) start(event reporters.Event) {
	for _, scenario := range event.Start.Scenarios {
		c.titles[scenario.ID] = scenario.Title()
	}
	if c.planned = len(c.titles); c.planned == 0 {
		return
	}
	line := "Playing " + reporters.Count(c.planned, "scenario")
	if event.Shard != "" {
		line += " as shard " + event.Shard
	}
	c.progress.line(line)
}

func (c *console) doing(event reporters.Event, what string) string {
	if title := c.titles[event.Scenario]; title != "" {
		what = title + " › " + what
	}
	return reporters.OneLine(reporters.Clip(what, 500))
}

func (c *console) status(event reporters.Event, what string) {
	if !c.progress.terminal {
		return
	}
	count := fmt.Sprintf("%d/%d", c.done, c.planned)
	if c.broken > 0 {
		count += fmt.Sprintf(", %d failed", c.broken)
	}
	c.progress.status("  [" + count + "] " + c.doing(event, what))
}

// verdict is the status of the scenario whose attempt has ended; flaky while another is to come.
func (c *console) verdict(event reporters.Event) reporters.Status {
	fold := cmp.Or(c.open[event.Scenario], reporters.NewFold())
	if fold.Add(event); event.Outcome.Retrying {
		c.open[event.Scenario] = fold
		return reporters.Flaky
	}
	delete(c.open, event.Scenario)
	return fold.Report().Scenarios[0].Status
}

func (c *console) finish(event reporters.Event) {
	status, remark := c.verdict(event), reporters.Duration(event.Outcome.DurationMS)
	switch {
	case event.Outcome.Retrying:
		remark = fmt.Sprintf("attempt %d %s, trying again", event.Attempt, event.Outcome.Status)
		c.done--
	case status == reporters.Skipped:
		remark = "skipped: " + event.Outcome.Reason
	case status == reporters.Passed && event.Outcome.Warning != "":
		status, remark = warned, "warning: "+reporters.Clip(event.Outcome.Warning, 300)
	case status != reporters.Passed:
		remark = string(status) + " after " + remark
	}
	if c.done++; status.Broken() {
		c.broken++
	}
	c.progress.line(fmt.Sprintf("  %s %s %s", c.progress.mark(status), reporters.OneLine(cmp.Or(c.titles[event.Scenario], event.Scenario)),
		c.progress.paint("("+reporters.OneLine(remark)+")", color.Faint)))
}
