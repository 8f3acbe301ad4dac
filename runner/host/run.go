package host

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/host/prose"
	"github.com/brewrun/brewrun/steps"
)

// A scenario may do anything, so a role needs leave to run one.
func mayRun(c *call) bool { return unlessSeated(c) && may(c.role, steps.RunCampaign) }

type runArgs struct {
	Run  *regexp.Regexp `json:"run,omitempty" doc:"Only scenarios whose title matches this regexp."`
	Tags []string       `json:"tags,omitempty"`
	Path engines.Path   `json:"path,omitempty" doc:"A recording of this session, to run instead."`
}

var runTool = define(ownTool{
	name: steps.RunCampaign, doc: "Run the campaign's scenarios as CI would, and report the failures.", offered: mayRun,
}, func(c *call, args runArgs) (work, *engines.Error) {
	campaign, failure := c.campaignAt(string(args.Path))
	if failure != nil {
		return work{}, failure
	}
	all := runner.Plan([]*hcl.Campaign{campaign})
	planned := runner.Selection{Run: args.Run, Tags: args.Tags}.Select(all)
	if len(planned) == 0 {
		return work{}, engines.Errorf(engines.CodeBadArguments, "no scenario matches, out of %d", len(all)).WithHint("games_list shows them.")
	}
	return work{run: func(ctx context.Context) Reply { return c.runScenarios(ctx, planned, runner.Policy{}) }}, nil
})

// campaignAt never loads a file that an agent names, since that could launch anything.
func (c *call) campaignAt(path string) (*hcl.Campaign, *engines.Error) {
	served := c.edition.campaign
	if served != nil && (path == "" || sameFile(path, served.Path)) {
		if len(c.edition.problems) > 0 {
			return nil, engines.Errorf(engines.CodeBadArguments, "the campaign cannot be run until it is mended")
		}
		return served, nil
	}
	if path == "" {
		return nil, engines.Errorf(engines.CodeBadArguments, "there is no campaign to run").WithHint("Give the path of a recording of this session.")
	}
	c.host.mu.Lock()
	draft, recorded := c.host.recordings[path]
	c.host.mu.Unlock()
	if text, _ := os.ReadFile(path); !recorded || !slices.Equal(text, draft.Text()) {
		return nil, engines.Errorf(engines.CodeNotAllowed, "only the campaign being served, or an unedited recording of this session, can be run here").
			WithHint("Any other runs from a shell: brewrun FILE")
	}
	campaign, diags := draft.Load()
	if len(diags) > 0 {
		return nil, engines.Errorf(engines.CodeBadArguments, "%s", diags)
	}
	return campaign, nil
}

type sinkFunc func(reporters.Event)

func (f sinkFunc) Emit(event reporters.Event) { f(event) }

// runScenarios plays on fresh copies, except for a game that exists once and is running here.
func (c *call) runScenarios(ctx context.Context, planned []runner.Planned, policy runner.Policy) Reply {
	finished := 0
	report, dir, failure := c.playRun(ctx, planned, policy, func(setup *hcl.Setup) bool {
		c.host.mu.Lock()
		defer c.host.mu.Unlock()
		t := c.host.tables[setup.Game.Name]
		once := setup.ExistsOnce() || runner.LeftRunning(setup)
		return once && t != nil && (t.running() != nil || t.identity != "")
	}, sinkFunc(func(event reporters.Event) {
		if event.Outcome != nil && !event.Outcome.Retrying {
			finished++
			c.progress(fmt.Sprintf("%d of %d scenarios played", finished, len(planned)))
		}
	}))
	if failure != nil {
		return Failed(failure)
	}
	reply := Reply{Text: prose.Report(report) + "Report: " + filepath.ToSlash(filepath.Join(dir, reporters.PageFile)), Result: report.Totals}
	if report.Status != reporters.Passed {
		code := engines.CodeAssertion
		if summary := report.Summary(); summary.Status == reporters.Errored && len(summary.ErrorCodes) > 0 {
			code = engines.Code(summary.ErrorCodes[0])
		}
		reply.Error = &reporters.Error{Code: string(code), Message: report.Totals.String()}
	}
	return reply
}

// playRun plays scenarios into a folder of their own. borrows says which of them play on the host's copy of their game.
func (c *call) playRun(ctx context.Context, planned []runner.Planned, policy runner.Policy, borrows func(*hcl.Setup) bool, sink reporters.Sink) (*reporters.Report, string, *engines.Error) {
	session, failure := c.host.sessionStage()
	if failure != nil {
		return nil, "", failure
	}
	planned, borrowed := slices.Clone(planned), map[string]*gameCopy{}
	for i, one := range planned {
		if setup := one.Declared.Setup; borrows(setup) && one.Declared.Skip == "" {
			if planned[i].Declared, failure = c.borrow(ctx, one.Declared, borrowed); failure != nil {
				return nil, "", failure
			}
		}
	}
	dir := filepath.Join(session.Output.Dir(), "runs", fmt.Sprint(c.host.nth("run")))
	stage, err := c.host.options.OpenStage(dir, sink, c.host.page, c.actionCounter(planned, borrowed))
	if err != nil {
		return nil, "", engines.AsError(err, engines.CodeInternal)
	}
	stage.Borrowed = map[string]*runner.Game{}
	for name, played := range borrowed {
		stage.Borrowed[name] = played.game
		stage.Workers = 1 // one scenario's reset would undo another's play
	}
	defer c.host.page.Watch(stage)()
	end := stage.Begin(planned[0].Campaign, planned)
	end(stage.Run(ctx, planned, policy)...)
	if _, err := stage.Output.Close(); err != nil {
		return nil, "", engines.AsError(err, engines.CodeInternal)
	}
	return stage.Output.Report(), dir, nil
}
