package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/output"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/live"
)

type runFlags struct {
	load                                            loadFlags
	stage                                           stageFlags
	policy                                          runner.Policy
	pattern                                         string
	tags                                            []string
	list                                            bool
	nightly                                         nightlyFlags
	repeat                                          int
	lastFailed, failOnFlaky, updateBaselines, watch bool
	live, join                                      bool
	// page is served for as long as the command runs, with --live.
	page *live.Page
}

func (a *app) runCommand() *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:   "run CAMPAIGN…",
		Short: "Play campaigns, each a file or a folder of .hcl files",
		Args:  cobra.MinimumNArgs(1),
		RunE:  func(cmd *cobra.Command, paths []string) error { return a.run(cmd.Context(), paths, flags) },
	}
	flags.load.register(cmd)
	flags.stage.register(cmd)
	cmd.Flags().StringVar(&flags.pattern, "run", "", "play only scenarios whose title matches `REGEXP`")
	cmd.Flags().StringSliceVar(&flags.tags, "tag", nil, "play only scenarios with this `TAG`, or without it if it starts with !")
	cmd.Flags().BoolVar(&flags.list, "list", false, "list the selected scenarios and play none")
	cmd.Flags().IntVar(&flags.policy.Retries, "retries", 0, "try a failed scenario `N` more times; one that then passes is flaky")
	cmd.Flags().BoolVar(&flags.policy.FailFast, "fail-fast", false, "start no scenario after one has failed")
	cmd.Flags().BoolVar(&flags.lastFailed, "last-failed", false, "play only what failed in the run that the output folder holds")
	cmd.Flags().IntVar(&flags.repeat, "repeat", 1, "play each scenario `N` times; any failure fails the run")
	cmd.Flags().BoolVar(&flags.failOnFlaky, "fail-on-flaky", false, "fail the run if a scenario passed only on a retry")
	cmd.Flags().BoolVar(&flags.updateBaselines, "update-baselines", false, "write missing and mismatched baselines, where the scenario otherwise passes")
	cmd.Flags().BoolVar(&flags.watch, "watch", false, "keep going, and replay what each saved file affects")
	cmd.Flags().BoolVar(&flags.live, "live", false, liveUsage)
	cmd.Flags().BoolVar(&flags.join, "join", false, "take turns on the games of the shared host that serves the campaign's folder")
	flags.nightly.register(cmd)
	for _, other := range []string{"watch", "live", "shard", "repeat", "workers", "headed", "fail-on-flaky", "update-baselines"} {
		cmd.MarkFlagsMutuallyExclusive("join", other)
	}
	for _, other := range []string{"list", "shard", "history", "last-failed"} {
		cmd.MarkFlagsMutuallyExclusive("watch", other)
	}
	return cmd
}

func (a *app) run(ctx context.Context, paths []string, flags runFlags) (err error) {
	if flags.live {
		if flags.page, err = a.openLive(); err != nil {
			return err
		}
		defer flags.page.Stop()
	}
	if flags.watch {
		return a.watch(ctx, paths, flags)
	}
	suite, err := a.loadSuite(paths, flags)
	if err != nil {
		return err
	}
	if flags.list {
		a.list(suite.planned)
		return nil
	}
	if flags.join {
		return a.playJoined(ctx, suite, flags)
	}
	return a.play(ctx, suite, flags)
}

func (a *app) play(ctx context.Context, s suite, flags runFlags) error {
	if len(s.planned) >= manyScenarios {
		collectEarly()
	}
	a.noteLeftRunning(s.planned)
	s.output.Live = []reporters.Sink{a.console(flags.stage)}
	if flags.page != nil {
		s.output.Live = append(s.output.Live, flags.page)
	}
	stage, err := a.openStage(flags.stage, s.output)
	if err != nil {
		return err
	}
	if flags.page != nil {
		defer flags.page.Watch(stage)()
	}
	stage.UpdateBaselines, stage.FailOnFlaky, stage.Suite = flags.updateBaselines, flags.failOnFlaky, s.whole
	end := stage.Begin(runName(s.campaigns), s.planned)
	end(stage.Run(ctx, s.planned, flags.policy)...)
	return closeStage(stage)
}

// reportRefusal replaces the reports of a run that cannot begin, so that CI never reads stale green ones.
func (a *app) reportRefusal(campaigns []*hcl.Campaign, flags runFlags, errs ...reporters.Error) error {
	if flags.list {
		return exitUsage
	}
	stage, err := a.openStage(flags.stage, output.Options{})
	if err != nil {
		return err
	}
	stage.Begin(runName(campaigns), nil)(errs...)
	return closeStage(stage)
}

func runName(campaigns []*hcl.Campaign) string {
	var names []string
	for _, campaign := range campaigns {
		names = append(names, campaign.Name)
	}
	if len(names) > 3 {
		return reporters.Count(len(names), "campaign")
	}
	return strings.Join(names, ", ")
}

func (a *app) list(planned []runner.Planned) {
	for _, one := range planned {
		line := one.Source.String() + ": " + one.Title()
		for _, tag := range one.Tags {
			line += " #" + tag
		}
		if reason := one.Declared.Skip; reason != "" {
			line += " (skipped: " + reason + ")"
		}
		a.say(a.stdout, reporters.OneLine(line)+"\n")
	}
}
