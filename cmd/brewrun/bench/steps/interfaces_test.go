package steps_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/brewrun/brewrun/cmd/brewrun/bench"
	"github.com/brewrun/brewrun/reporters"
)

// samples are milliseconds, by step.
type samples map[string][]float64

// Each interface plays all the cases on one game, and ends the benchmark at a step that does not pass.
var interfaces = []struct {
	name string
	play func(b *testing.B, project *bench.Project, declared string, cases []timing) samples
}{{"campaign", inCampaign}, {"MCP", overMCP}, {"shell", inShell}}

const file, timedLabel = "campaign.hcl", "timed"

// declare writes the game, and a role that may do all that it can.
func declare(body string, steps []string) string {
	return fmt.Sprintf("game \"g\" {\n%s\n}\nlease \"all\" { allow = %s }\n", body, asJSON(steps))
}

func (c call) fields(b *testing.B) (step string, fields map[string]json.RawMessage) {
	step, args := c.split()
	bench.Check(b, json.Unmarshal([]byte(args), &fields))
	return step, fields
}

func inCampaign(b *testing.B, project *bench.Project, declared string, cases []timing) samples {
	var text strings.Builder
	write := func(label string, calls ...call) {
		for _, one := range calls {
			step, fields := one.fields(b)
			fmt.Fprintf(&text, "%s %s {\n", step, label)
			for name, value := range fields {
				fmt.Fprintf(&text, "%s = %s\n", name, value)
			}
			text.WriteString("}\n")
		}
	}
	for _, t := range cases {
		write("", t.first...)
		fmt.Fprintf(&text, "repeat {\ntimes = %d\n", t.rounds())
		write("", t.each...)
		write(timedLabel, t.call)
		text.WriteString("}\n")
	}
	// An agent's turn needs a verdict after it.
	write("", `assert {"that": "view.location != 'nowhere'"}`)
	project.Write(file, declared+"scenario \"all\" {\n"+text.String()+"}\n").Output(file)

	// A step's own duration leaves out its reporting, so it is timed from the end of the one before.
	events, err := os.Open(filepath.Join(project.Dir, "brewrun-out", reporters.EventsFile))
	bench.Check(b, err)
	defer events.Close()
	times := samples{}
	var last time.Time
	bench.Check(b, reporters.ReadEvents(events, func(event reporters.Event, _ reporters.Line) error {
		if step := event.Step; step != nil {
			if step.Name == timedLabel && step.Status == reporters.Passed {
				times[step.Step] = append(times[step.Step], event.Time.Sub(last).Seconds()*1000)
			}
			last = event.Time
		}
		return nil
	}))
	for _, t := range cases {
		if len(times[t.step()]) != t.rounds() {
			b.Fatalf("%s passed %d times of %d", t.step(), len(times[t.step()]), t.rounds())
		}
	}
	return times
}

// oneByOne plays the cases through an interface that takes a step at a time.
func oneByOne(cases []timing, play func(call)) samples {
	times := samples{}
	play("observe") // starts the game
	for _, t := range cases {
		if t.step() == "agent" {
			continue // only a campaign may start a program
		}
		for _, one := range t.first {
			play(one)
		}
		for range t.rounds() {
			for _, one := range t.each {
				play(one)
			}
			times[t.step()] = append(times[t.step()], bench.Time(func() { play(t.call) }))
		}
	}
	return times
}

func overMCP(b *testing.B, project *bench.Project, declared string, cases []timing) samples {
	client := bench.Connect(b, project.Write(file, declared).Command("mcp", file))
	return oneByOne(cases, func(one call) {
		step, args := one.split()
		if answer := client.Call(step, args, ""); bytes.Contains(answer, []byte("Not finished.")) {
			b.Fatalf("%s", answer)
		}
	})
}

func inShell(b *testing.B, project *bench.Project, declared string, cases []timing) samples {
	project.Write(file, declared).Serve(file, "--role", "all")
	project.Env = append(project.Env, "BREWRUN_LEASE="+strings.TrimSpace(project.Output("step", "lease", "action=acquire")))
	return oneByOne(cases, func(one call) {
		step, fields := one.fields(b)
		words := []string{"step", step}
		for name, value := range fields {
			text := string(value)
			_ = json.Unmarshal(value, &text) // a string goes without its quotes
			words = append(words, name+"="+text)
		}
		project.Output(words...)
	})
}
