package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/output"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/steps"
)

type runFlags struct {
	load    loadFlags
	stage   stageFlags
	policy  runner.Policy
	pattern string
	tags    []string
	list    bool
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
	return cmd
}

func (f runFlags) selection() (selection runner.Selection, err error) {
	selection.Tags = f.tags
	if f.policy.Retries < 0 {
		return selection, errors.New("--retries cannot be negative")
	}
	if selection.Run, err = regexp.Compile(f.pattern); err != nil {
		return selection, fmt.Errorf("--run: %w", err)
	}
	return selection, nil
}

func (a *app) run(ctx context.Context, paths []string, flags runFlags) error {
	selection, err := flags.selection()
	if err != nil {
		return err
	}
	options, err := a.loadOptions(flags.load)
	if err != nil {
		return err
	}
	campaigns, diags := hcl.Load(expand(paths), options)
	if len(diags) > 0 {
		_ = a.refuse(diags)
		return a.reportRefusal(campaigns, flags, reportedDiagnostics(diags)...)
	}
	all := runner.Plan(campaigns)
	planned := selection.Select(all)
	if len(planned) == 0 {
		failure := nothingMatched(all, flags)
		a.say(a.stderr, "brewrun: "+failure.Message+"\n"+failure.Hint+"\n")
		return a.reportRefusal(campaigns, flags, *runner.ReportedError(failure, nil))
	}
	if flags.list {
		a.list(planned)
		return nil
	}
	stage, err := a.openStage(flags.stage, output.Options{Live: []reporters.Sink{a.console(flags.stage)}})
	if err != nil {
		return err
	}
	end := stage.Begin(runName(campaigns), planned)
	end(stage.Run(ctx, planned, flags.policy)...)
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

func nothingMatched(all []runner.Planned, flags runFlags) *engines.Error {
	if len(all) == 0 {
		return engines.Errorf(codeNothingMatched, "the campaign has no scenario").WithHint(`Add one: scenario "NAME" { … }.`)
	}
	var titles, tags, asked []string
	for _, one := range all {
		titles, tags = append(titles, one.Title()), append(tags, one.Tags...)
	}
	hint := "--list shows the scenarios."
	if flags.pattern != "" {
		asked = append(asked, "--run "+steps.Quote(flags.pattern))
		hint = strings.TrimSpace(engines.DidYouMean(flags.pattern, titles) + " " + hint)
	}
	for _, tag := range flags.tags {
		asked = append(asked, "--tag "+steps.Quote(tag))
		if bare := strings.TrimPrefix(tag, "!"); !slices.Contains(tags, bare) {
			hint = fmt.Sprintf("No scenario has the tag %q. %s", bare, steps.Suggest(bare, slices.Compact(slices.Sorted(slices.Values(tags)))))
		}
	}
	return engines.Errorf(codeNothingMatched, "no scenario matches %s, out of %d", strings.Join(asked, " "), len(all)).WithHint("%s", hint)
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
