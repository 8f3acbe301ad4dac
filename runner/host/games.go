package host

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/host/prose"
	"github.com/brewrun/brewrun/runner/lease"
	"github.com/brewrun/brewrun/steps"
)

var gamesListTool = define(ownTool{
	name: "games_list", doc: "List the games with their status, profiles and inputs, and the campaign's scenarios.",
	readOnly: true, offered: unlessLent,
}, func(c *call, _ steps.None) (work, *engines.Error) {
	return work{run: func(context.Context) Reply {
		var lines []string
		for _, game := range c.edition.games {
			lines = append(lines, c.host.describeGame(game)...)
		}
		if campaign := c.edition.campaign; campaign == nil {
			lines = append(lines, "There is no campaign. games_start takes the path of a story's .html file.")
		} else if mayRun(c) && len(campaign.Scenarios) > 0 {
			lines = append(lines, "Scenarios:")
			for _, one := range runner.Plan([]*hcl.Campaign{campaign}) {
				lines = append(lines, "  "+strings.Join(append([]string{one.Title()}, one.Tags...), " #"))
			}
		}
		if len(c.edition.problems) > 0 {
			lines = append(lines, staleNote(c.edition))
		}
		return Reply{Text: strings.Join(lines, "\n")}
	}}, nil
})

func (h *Host) describeGame(game *hcl.Game) []string {
	h.mu.Lock()
	t := h.tables[game.Name]
	h.mu.Unlock()
	status := "not started"
	if setup, failure := h.setup(game, "", nil); failure == nil && runner.LeftRunning(setup) {
		status = "left running"
	}
	if t != nil {
		status = t.describe(status)
	}
	lines := []string{strings.TrimSpace(fmt.Sprintf("%s (%s): %s %s", game.Name, game.Engine, steps.Sentence(status), game.Description))}
	for _, profile := range game.Profiles {
		line := "  profile " + profile.Name
		if profile.Name == game.DefaultProfile {
			line += " (default)"
		}
		lines = append(lines, strings.TrimSuffix(line+": "+profile.Description, ": "))
	}
	for _, input := range game.Inputs {
		lines = append(lines, "  input "+describeInput(input))
	}
	return lines
}

func (t *table) describe(status string) string {
	t.mu.Lock()
	switch played := t.copy; {
	case played == nil:
	case !played.running:
		status = "stopped"
	case played.broken:
		status = "crashed or frozen"
	default:
		status = strings.TrimSuffix("running with profile "+played.game.Setup.Profile, " with profile ")
	}
	t.mu.Unlock()
	if leased := t.lease.Status(); leased.Holder != nil && (t.host.options.Shared || t.identity != "") {
		status += ". " + describeLease(leased)
	}
	return status
}

func describeInput(input *hcl.Input) string {
	text := input.Name + ": " + input.Type
	for _, fact := range []struct {
		name  string
		value any
	}{{"one of", input.Enum}, {"min", input.Min}, {"max", input.Max}, {"matching", input.Pattern}, {"default", input.Default}, {"with profiles", input.Profiles}} {
		if shown := prose.JSON(fact.value); shown != "null" {
			text += ", " + fact.name + " " + shown
		}
	}
	return strings.TrimSpace(text + ". " + input.Description)
}

type startArgs struct {
	Profile string         `json:"profile,omitempty"`
	Inputs  map[string]any `json:"inputs,omitempty" doc:"Values for the inputs that games_list shows."`
	Path    engines.Path   `json:"path,omitempty" doc:"A story's .html file, where there is no campaign."`
}

var gamesStartTool = define(ownTool{
	name: "games_start", doc: "Start a game and return its view. Any step does this too, with the default settings.",
	onGame: true, offered: unlessLent,
}, func(c *call, args startArgs) (work, *engines.Error) {
	if args.Path != "" {
		if c.edition.campaign != nil {
			return work{}, engines.Errorf(engines.CodeNotAllowed, "only the campaign's games can be started").WithHint("%s", steps.Suggest("", hcl.Names(c.edition.games)))
		}
		game, failure := c.host.source.addStory(string(args.Path))
		if failure != nil {
			return work{}, failure
		}
		c.edition, c.given["game"] = c.host.source.current(), game.Name
	}
	if failure := c.aim(); failure != nil {
		return work{}, failure
	}
	setup, failure := c.host.setup(c.declared, args.Profile, args.Inputs)
	return work{ordered: true, run: func(ctx context.Context) Reply {
		return c.withTurn(ctx, func(turn *lease.Handle) Reply {
			return c.startGame(ctx, turn, setup, args.Profile != "" || args.Inputs != nil)
		})
	}}, failure
})

func (c *call) startGame(ctx context.Context, turn *lease.Handle, setup *hcl.Setup, particular bool) Reply {
	if played := c.table.running(); played != nil {
		running := played.game.Setup
		switch stopped, failure := c.stop(ctx, turn, true, func() bool { return played.game.Broken() != nil }); {
		case failure != nil:
			return Failed(failure)
		case stopped:
			if !particular {
				setup, _ = c.host.setup(c.declared, running.Profile, running.Inputs)
			}
		case particular && (running.Profile != setup.Profile || !reflect.DeepEqual(running.Launch, setup.Launch)):
			return Failed(engines.Errorf(engines.CodeBadArguments, "%q is already running with other settings", c.table.name).WithHint("End it with games_stop first."))
		default:
			return said("%q is already running.", c.table.name)
		}
	}
	outcome := c.start(ctx, turn, setup)
	if outcome.Err != nil {
		return c.stepFailed(outcome.Err)
	}
	reply := said("Started %q.", c.table.name)
	if view := outcome.View(); view != nil && c.Seat == "" && c.host.mayPlay(c.role, "observe") {
		reply.Text, reply.Result = reply.Text+"\n"+prose.View(*view, nil), outcome.Result
	}
	return reply
}

// stop ends the running copy if it should, as one command under the turn.
func (c *call) stop(ctx context.Context, turn *lease.Handle, force bool, should func() bool) (bool, *engines.Error) {
	end, err := turn.Begin(ctx)
	if err != nil {
		return false, engines.AsError(err, engines.CodeLease)
	}
	defer end()
	if !should() {
		return false, nil
	}
	c.table.lookLast(ctx, !force)
	if err := c.table.retire(ctx, force); err != nil {
		return true, engines.AsError(err, engines.CodeLaunch)
	}
	return true, nil
}

type stopArgs struct {
	Force bool `json:"force,omitempty" doc:"Kill it, and cancel your calls on it."`
}

var gamesStopTool = define(ownTool{
	name: steps.StopGame, doc: "Stop a game, or let go of one that was attached to, and write the session's report.",
	onGame: true, offered: func(c *call) bool { return unlessLent(c) && may(c.role, steps.StopGame) },
}, func(c *call, args stopArgs) (work, *engines.Error) {
	return work{ordered: true, urgent: args.Force, run: func(ctx context.Context) Reply {
		return c.withTurn(ctx, func(turn *lease.Handle) Reply {
			stopped, failure := c.stop(ctx, turn, args.Force, func() bool { return c.table.running() != nil })
			if c.Connected {
				c.release()
			}
			switch {
			case failure != nil:
				return Failed(failure)
			case !stopped:
				return said("%q is not running.", c.table.name)
			}
			c.host.stage.EmitCoverage()
			if err := c.host.stage.Output.Refresh(); err != nil {
				return Failed(engines.AsError(err, engines.CodeInternal))
			}
			if played, _, _ := c.table.played(); played.failure != nil {
				c.note("The session did not pass [%s].", played.failure.Code)
			}
			return said("Stopped %q. Report: %s", c.table.name, c.host.inOutput(reporters.PageFile))
		})
	}}, c.aim()
})

var liveViewTool = define(ownTool{
	name: "live_view", doc: "Return the address of a local page where a person can watch the games. Give it to the user.",
	readOnly: true, offered: unlessSeated,
}, func(c *call, _ steps.None) (work, *engines.Error) {
	return work{run: func(context.Context) Reply {
		url, err := c.host.LiveView()
		if err != nil {
			return Failed(engines.AsError(err, engines.CodeInternal))
		}
		return Reply{Text: url}
	}}, nil
})
