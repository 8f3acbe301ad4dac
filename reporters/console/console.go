// Package console shows a run's progress on stderr and its results on stdout.
package console

import (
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
	fold     *reporters.Fold
	titles   map[string]string

	planned, done, broken int
	shown                 time.Time
}

// New returns a sink that prints progress as it comes, and the results at RunFinished.
func New(options Options) reporters.Sink {
	return &console{
		results: &results{screen: newScreen(options.Stdout), dir: options.Dir}, progress: newScreen(options.Stderr),
		fold: reporters.NewFold(), titles: map[string]string{},
	}
}

func (c *console) Emit(event reporters.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.fold.Add(event)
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
	case event.End != nil:
		c.progress.clear()
		c.results.print(c.fold.Report())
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

func (c *console) finish(event reporters.Event) {
	scenario := c.fold.Scenario(event.Scenario)
	status, remark := scenario.Status, reporters.Duration(event.Outcome.DurationMS)
	switch {
	case event.Outcome.Retrying:
		status, remark = reporters.Flaky, fmt.Sprintf("attempt %d %s, trying again", event.Attempt, event.Outcome.Status)
		c.done--
	case status == reporters.Skipped:
		remark = "skipped: " + scenario.Reason
	case status == reporters.Passed && event.Outcome.Warning != "":
		status, remark = warned, "warning: "+reporters.Clip(event.Outcome.Warning, 300)
	case status != reporters.Passed:
		remark = string(status) + " after " + remark
	}
	if c.done++; status.Broken() {
		c.broken++
	}
	c.progress.line(fmt.Sprintf("  %s %s %s", c.progress.mark(status), reporters.OneLine(scenario.Title()),
		c.progress.paint("("+reporters.OneLine(remark)+")", color.Faint)))
}
