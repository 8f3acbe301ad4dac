package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/explore"
	"github.com/brewrun/brewrun/steps"
)

type exploreFlags struct {
	load    loadFlags
	stage   stageFlags
	nightly nightlyFlags
	game    string
	args    explore.Args
}

func (a *app) exploreCommand() *cobra.Command {
	var flags exploreFlags
	var budget string
	cmd := &cobra.Command{
		Use:     "explore CAMPAIGN|STORY.html",
		Short:   "Play a game with no script, and write a failing campaign for each fault",
		Example: "  brewrun explore story.html\n  brewrun explore campaign.hcl --budget 5m --value swordfish",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := flags.args.Budget.UnmarshalText([]byte(budget)); err != nil {
				return fmt.Errorf("--budget: %s", err.Error())
			}
			return a.explore(cmd.Context(), paths[0], flags)
		},
	}
	flags.load.register(cmd)
	flags.stage.register(cmd)
	flags.nightly.register(cmd)
	cmd.Flags().StringVar(&flags.game, "game", "", "explore the game `NAME`, where the campaign has several")
	cmd.Flags().StringVar(&budget, "budget", explore.Budget{}.String(), "search for a `LIMIT`: a time, or a number of steps for a result that repeats")
	cmd.Flags().Int64Var(&flags.args.Seed, "seed", 0, "vary the search by the number `N`; each shard adds its own")
	cmd.Flags().StringArrayVar(&flags.args.Values, "value", nil, "try `TEXT` in every text box")
	return cmd
}

func (a *app) explore(ctx context.Context, path string, flags exploreFlags) error {
	part, options, err := flags.nightly.options()
	if err != nil {
		return err
	}
	loading, err := a.loadOptions(flags.load)
	if err != nil {
		return err
	}
	campaign, diags := campaignOrStory(path, loading)
	if len(diags) > 0 {
		_ = a.refuse(diags)
		return a.reportRefusal([]*hcl.Campaign{campaign}, runFlags{stage: flags.stage}, reportedDiagnostics(diags)...)
	}
	setup, err := flags.setup(campaign)
	if err != nil {
		failure := engines.AsError(err, engines.CodeBadArguments)
		a.say(a.stderr, strings.TrimSpace("brewrun: "+failure.Message+"\n"+failure.Hint)+"\n")
		return a.reportRefusal([]*hcl.Campaign{campaign}, runFlags{stage: flags.stage}, *runner.ReportedError(failure, nil))
	}
	options.Live = []reporters.Sink{a.console(flags.stage)}
	stage, err := a.openStage(flags.stage, options)
	if err != nil {
		return err
	}
	scenario := explore.Scenario(setup, "explore "+setup.Game.Name)
	if part.Total > 0 {
		stage.Suite = runner.ExploredBy(part, setup, flags.args.Seed)
		flags.args.Seed = flags.args.Seed*int64(part.Total) + int64(part.Index-1)
		scenario = explore.Scenario(setup, fmt.Sprintf("%s with seed %d", scenario.Name, flags.args.Seed))
	}
	end := stage.Begin(campaign.Name, []runner.Planned{{Scenario: scenario}})
	explore.Whole(ctx, stage, setup, scenario, flags.args)
	end()
	return closeStage(stage)
}

// campaignOrStory takes a web page, or a folder with no campaign in it, as a story.
func campaignOrStory(path string, options hcl.Options) (*hcl.Campaign, hcl.Diagnostics) {
	isCampaign := func(name string) bool { return strings.EqualFold(filepath.Ext(name), ".hcl") }
	entries, _ := os.ReadDir(path)
	if isCampaign(path) || slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return isCampaign(entry.Name()) }) {
		campaigns, diags := hcl.Load([]string{path}, options)
		return campaigns[0], diags
	}
	return storyCampaign(path, options)
}

func (f exploreFlags) setup(campaign *hcl.Campaign) (*hcl.Setup, error) {
	game, hint := campaign.Game(f.game), steps.Suggest(f.game, hcl.Names(campaign.Games))
	switch {
	case f.game == "" && len(campaign.Games) == 1:
		game = campaign.Games[0]
	case len(campaign.Games) == 0:
		return nil, engines.Errorf(engines.CodeBadArguments, "the campaign has no game")
	case f.game == "":
		return nil, engines.Errorf(engines.CodeBadArguments, "the campaign has several games, so name one with --game").WithHint("%s", hint)
	case game == nil:
		return nil, engines.Errorf(engines.CodeBadArguments, "there is no game %q", f.game).WithHint("%s", hint)
	}
	if refusal := game.Prototype().RefusesArguments(explore.Step.NewCall()); refusal != nil {
		return nil, refusal
	}
	return game.Setup(f.load.profile, nil)
}
