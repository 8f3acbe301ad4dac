package host

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/steps"
)

// journal is what was played on one copy of a game.
type journal struct {
	// start is the first location.
	start string
	// entries hold each step as a recording writes it.
	entries steps.Tape[entry]
	// view is the latest that was returned, and viewer whom it went to.
	view   *engines.View
	viewer *Agent
	// observe follows the route, for the host or for a lender.
	observe func(steps.Call, runner.Outcome)
}

type entry struct {
	Who, Seat, Summary, Location string
	Status                       reporters.Status
	Code                         engines.Code
}

func (j *journal) viewOf(agent *Agent) *engines.View {
	if j.viewer == agent && agent.known() {
		return j.view
	}
	return nil
}

func (j *journal) add(agent *Agent, call steps.Call, outcome runner.Outcome) {
	if view := outcome.View(); view != nil {
		j.view, j.viewer = view, agent
	}
	if chosen, ok := outcome.Result.(steps.Chosen); ok && outcome.Err == nil {
		given := maps.Clone(call.Given)
		maps.DeleteFunc(given, func(name string, _ any) bool {
			return slices.Contains([]string{"label", "number", "target", "expect"}, name)
		})
		maps.Copy(given, chosen.Stable)
		if stable, err := call.Def.Call(given, steps.Decoder{}); err == nil {
			stable.Label = call.Label
			call = stable
		}
	}
	added := entry{Who: agent.Name, Seat: agent.Seat, Summary: call.Summary(), Status: outcome.Step.Status, Location: outcome.Step.Location}
	if outcome.Err != nil {
		added.Code = outcome.Err.Code
	}
	j.entries.Add(call, added)
	if j.observe != nil {
		j.observe(call, outcome)
	}
}

// played returns the latest copy and its journal so far.
func (t *table) played() (*gameCopy, journal, *engines.Error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.copy == nil {
		return nil, journal{}, engines.Errorf(engines.CodeBadArguments, "nothing has been played on %q yet", t.name)
	}
	return t.copy, t.copy.journal, nil
}

type journalArgs struct {
	Last int `json:"last,omitempty" min:"1" doc:"How many steps to show. The default is 30."`
}

var journalTool = define(ownTool{
	name: "journal", doc: "Show the steps played since the game started, the places visited and the coverage.",
	onGame: true, readOnly: true, offered: always,
}, func(c *call, args journalArgs) (work, *engines.Error) {
	return work{run: func(context.Context) Reply {
		played, written, failure := c.table.played()
		if failure != nil {
			return Reply{Text: steps.Sentence(failure.Message)}
		}
		if c.Seat != "" {
			own := journal{}
			for call, one := range written.entries.All() {
				if one.Seat == c.Seat {
					own.entries.Add(call, one)
				}
			}
			return Reply{Text: own.describeSteps(cmp.Or(args.Last, 30), false)}
		}
		return Reply{Text: written.describeSteps(cmp.Or(args.Last, 30), c.host.options.Shared) + c.describePlaces(played, written)}
	}}, c.aim()
})

func (j journal) describeSteps(last int, named bool) string {
	var text strings.Builder
	first := max(0, j.entries.Len()-last)
	text.WriteString(reporters.Count(j.entries.Len(), "step"))
	if first > 0 {
		fmt.Fprintf(&text, ", of which the last %d", last)
	}
	text.WriteString(":\n")
	at, number := j.start, 0
	for one := range j.entries.Notes() {
		number++
		moved := one.Location != "" && one.Location != at
		if at = cmp.Or(one.Location, at); number <= first {
			continue
		}
		line := one.Summary
		if named {
			line = one.Who + ": " + line
		}
		if moved {
			line += " → " + at
		}
		if one.Status != reporters.Passed {
			line += " [" + cmp.Or(string(one.Code), string(one.Status)) + "]"
		}
		fmt.Fprintf(&text, "%d. %s\n", number, reporters.OneLine(reporters.Clip(line, 300)))
	}
	return text.String()
}

func (c *call) describePlaces(played *gameCopy, written journal) (text string) {
	var visited []string
	seen := map[string]bool{"": true}
	visit := func(location string) {
		if !seen[location] {
			seen[location], visited = true, append(visited, location)
		}
	}
	visit(written.start)
	for one := range written.entries.Notes() {
		visit(one.Location)
	}
	if len(visited) > 0 {
		text = "Visited: " + reporters.List(visited) + "\n"
	}
	coverage, counted := played.game.Stage.Coverage(played.game.Setup)
	if !counted {
		return text
	}
	var unvisited []string
	reached := 0
	for _, place := range coverage.Places {
		if place.Visited {
			reached++
		} else if place.Unshown == "" {
			unvisited = append(unvisited, place.Name)
		}
	}
	text += fmt.Sprintf("Coverage: %d of %d places.", reached, reached+len(unvisited))
	if len(unvisited) > 0 && (c.role == nil || c.role.Spoilers) {
		text += " Not visited: " + reporters.List(unvisited)
	}
	return text
}
