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
	start   string
	entries []entry
	// view is the latest that was returned, and viewer whom it went to.
	view   *engines.View
	viewer *Agent
	// observe follows the route, for the host or for a lender.
	observe func(steps.Call, runner.Outcome)
}

type entry struct {
	who, seat string
	// call is the step as a recording writes it.
	call     steps.Call
	summary  string
	status   reporters.Status
	code     engines.Code
	location string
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
	added := entry{who: agent.Name, seat: agent.Seat, call: call, summary: call.Summary(), status: outcome.Step.Status, location: outcome.Step.Location}
	if call.Def.Name == "assert" {
		added.call.Args = nil // a compiled condition takes kilobytes, and a recording is written from Given
	}
	if outcome.Err != nil {
		added.code = outcome.Err.Code
	}
	j.entries = append(j.entries, added)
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
			written = journal{entries: slices.DeleteFunc(slices.Clone(written.entries), func(e entry) bool { return e.seat != c.Seat })}
			return Reply{Text: written.describeSteps(cmp.Or(args.Last, 30), false)}
		}
		return Reply{Text: written.describeSteps(cmp.Or(args.Last, 30), c.host.options.Shared) + c.describePlaces(played, written)}
	}}, c.aim()
})

func (j journal) describeSteps(last int, named bool) string {
	var text strings.Builder
	first := max(0, len(j.entries)-last)
	text.WriteString(reporters.Count(len(j.entries), "step"))
	if first > 0 {
		fmt.Fprintf(&text, ", of which the last %d", last)
	}
	text.WriteString(":\n")
	at := j.start
	for i, one := range j.entries {
		moved := one.location != "" && one.location != at
		if at = cmp.Or(one.location, at); i < first {
			continue
		}
		line := one.summary
		if named {
			line = one.who + ": " + line
		}
		if moved {
			line += " → " + at
		}
		if one.status != reporters.Passed {
			line += " [" + cmp.Or(string(one.code), string(one.status)) + "]"
		}
		fmt.Fprintf(&text, "%d. %s\n", i+1, reporters.OneLine(reporters.Clip(line, 300)))
	}
	return text.String()
}

func (c *call) describePlaces(played *gameCopy, written journal) (text string) {
	var visited []string
	seen := map[string]bool{"": true}
	for _, one := range append([]entry{{location: written.start}}, written.entries...) {
		if !seen[one.location] {
			seen[one.location], visited = true, append(visited, one.location)
		}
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
