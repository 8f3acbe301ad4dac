package host

import (
	"cmp"
	"context"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/lease"
	"github.com/brewrun/brewrun/steps"
)

// Run is a campaign that joins the host.
type Run struct {
	Paths []string `json:"paths"`
	// Dir, Env, Vars, VarFiles and Profile are the caller's, so that the campaign loads as it would there.
	Dir      string            `json:"dir"`
	Env      []string          `json:"env"`
	Vars     map[string]string `json:"vars"`
	VarFiles []string          `json:"var_files"`
	Profile  string            `json:"profile"`
	// Scenarios are the IDs to play.
	Scenarios []string      `json:"scenarios"`
	Policy    runner.Policy `json:"policy"`
}

// Play runs a campaign's scenarios on the host's games of the same names, taking
// turns with its agents. It returns the absolute folder of the results.
func (a *Agent) Play(ctx context.Context, run Run, sink reporters.Sink) (string, error) {
	c := &call{Agent: a, edition: a.host.source.current(), progress: func(string) {}}
	if a.Role != "" || a.Seat != "" {
		if c.role = a.role(c.edition); !mayRun(c) {
			return "", c.forbidden(steps.RunCampaign)
		}
	}
	options := a.host.options.Load
	options.Dir, options.Vars, options.VarFiles, options.Profile = run.Dir, run.Vars, run.VarFiles, run.Profile
	options.LookupEnv = func(name string) (value string, found bool) {
		for _, variable := range run.Env {
			if value, found = strings.CutPrefix(variable, name+"="); found {
				return value, true
			}
		}
		return "", false
	}
	for _, path := range slices.Concat(run.Paths, run.VarFiles) {
		if _, err := c.confine(path); err != nil {
			return "", engines.Errorf(engines.CodeNotAllowed, "%w of the host", err)
		}
	}
	campaigns, diags := hcl.Load(run.Paths, options)
	planned := []runner.Planned{}
	if len(diags) == 0 {
		planned = slices.DeleteFunc(runner.Plan(campaigns), func(one runner.Planned) bool { return !slices.Contains(run.Scenarios, one.ID) })
	}
	if len(planned) == 0 || len(planned) != len(run.Scenarios) {
		return "", engines.Errorf(engines.CodeBadArguments, "the host cannot play those scenarios. %s", cmp.Or(diags.String(), "Has the campaign just changed?"))
	}
	var dir string
	var failure *engines.Error
	j, refusal := a.host.start(c, steps.RunCampaign, work{run: func(ctx context.Context) Reply {
		_, dir, failure = c.playRun(ctx, planned, run.Policy, func(*hcl.Setup) bool { return true }, sink)
		return Reply{}
	}})
	if refusal != nil {
		return "", refusal
	}
	defer context.AfterFunc(ctx, j.cancel)()
	if <-j.done; failure != nil {
		return "", failure
	} else if j.reply.Error != nil {
		return "", engines.Errorf(engines.Code(j.reply.Error.Code), "%s", j.reply.Error.Message)
	}
	return filepath.Abs(dir)
}

// borrow makes the host's copy of a scenario's game ready, and returns the scenario to play on it.
func (c *call) borrow(ctx context.Context, scenario *hcl.Scenario, borrowed map[string]*gameCopy) (*hcl.Scenario, *engines.Error) {
	wanted := scenario.Setup
	if borrowed[wanted.Game.Name] == nil {
		guest := &call{Agent: c.Agent, edition: c.edition, role: c.role, progress: c.progress, given: map[string]any{"game": wanted.Game.Name}}
		if failure := guest.aim(); failure != nil {
			return nil, failure
		}
		if c.handle != "" && guest.inLine() {
			c.note("The scenarios needed the game, so your turn has ended. Acquire the lease again.")
		}
		played, failure := guest.lendToScenarios(ctx, wanted)
		if failure != nil {
			return nil, failure
		}
		borrowed[wanted.Game.Name] = played
	}
	running := borrowed[wanted.Game.Name].game.Setup
	if running.Profile != wanted.Profile || len(running.Inputs)+len(wanted.Inputs) > 0 && !reflect.DeepEqual(running.Inputs, wanted.Inputs) {
		return nil, engines.Errorf(engines.CodeBadArguments, "the scenario %q needs another profile or other inputs than %q is running with", scenario.Name, wanted.Game.Name)
	}
	// The copy was started from another game block, whose rules may be looser.
	strict := *scenario
	strict.Rules = scenario.With(wanted.Game.Rules)
	return &strict, nil
}

// actionCounter lets agents learn that scenarios have played their game.
func (c *call) actionCounter(planned []runner.Planned, borrowed map[string]*gameCopy) sinkFunc {
	copies := map[string]*gameCopy{}
	for _, one := range planned {
		copies[one.ID] = borrowed[one.Game]
	}
	return func(event reporters.Event) {
		if played := copies[event.Scenario]; played != nil && event.Type == reporters.StepStarted {
			if def := c.host.options.Load.Steps.Find(event.Step.Step); def != nil && def.Class != steps.Read {
				played.actions.Add(1)
			}
		}
	}
}

// lendToScenarios starts the game if need be, and gives up the agent's turn so that scenarios can take theirs.
func (c *call) lendToScenarios(ctx context.Context, wanted *hcl.Setup) (*gameCopy, *engines.Error) {
	setup, failure := c.host.setup(c.declared, wanted.Profile, wanted.Inputs)
	if failure != nil {
		return nil, failure
	}
	if c.known() {
		c.release()
	}
	played := c.table.running()
	if played == nil {
		c.Agent = c.host.newAgent(Identity{Name: c.Name, Connected: true})
		defer c.Leave()
		reply := c.withTurn(ctx, func(turn *lease.Handle) Reply {
			if played = c.table.running(); played == nil {
				failure = c.start(ctx, turn, setup).Err
				played = c.table.running()
			}
			return Reply{}
		})
		if reply.Error != nil {
			failure = engines.Errorf(engines.Code(reply.Error.Code), "%s", reply.Error.Message)
		}
	}
	if failure != nil {
		return nil, failure
	}
	return played, nil
}
