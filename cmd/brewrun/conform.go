package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/output"
	"github.com/brewrun/brewrun/runner/launch"
	"github.com/brewrun/brewrun/steps"
)

func (a *app) conformCommand(suites ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "conform PROTOCOL",
		Short: "Grade a game's bridge against its protocol",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				_ = cmd.Help()
				return exitUsage
			}
			return engines.Errorf(engines.CodeBadArguments, "there are no checks for %q", args[0]).WithHint("%s", steps.Suggest(args[0], commandNames(cmd)))
		},
	}
	cmd.AddCommand(suites...)
	return cmd
}

type conformFlags struct {
	stage            stageFlags
	address, pattern string
	strict, list     bool
}

// conformSuite is one protocol's command, to which the caller adds its own flags.
// address describes --address, and build is called once the flags are parsed.
func (a *app) conformSuite(name, short, address string, build func() (conformance.Runner, error)) *cobra.Command {
	flags := conformFlags{stage: stageFlags{workers: 1}}
	cmd := &cobra.Command{
		Use:   name + " [flags] -- COMMAND…",
		Short: short,
		RunE: func(cmd *cobra.Command, command []string) error {
			suite, err := build()
			if err != nil {
				return err
			}
			return a.conform(cmd.Context(), name, suite, command, flags)
		},
	}
	cmd.Flags().StringVar(&flags.stage.out, "out", "brewrun-out", "write reports and evidence to `DIR`")
	cmd.Flags().StringVar(&flags.address, "address", "", address)
	cmd.Flags().StringVar(&flags.pattern, "run", "", "run only checks whose title matches `REGEXP`")
	cmd.Flags().BoolVar(&flags.strict, "strict", false, "fail on a warning too")
	cmd.Flags().BoolVar(&flags.list, "list", false, "list the checks and run none")
	return cmd
}

func (a *app) conform(ctx context.Context, name string, suite conformance.Runner, command []string, flags conformFlags) error {
	pattern, err := regexp.Compile(flags.pattern)
	if err != nil {
		return fmt.Errorf("--run: %w", err)
	}
	selected := func(rule conformance.Rule) bool { return pattern.MatchString(rule.Title()) }
	switch {
	case !slices.ContainsFunc(suite.Rules(), selected):
		return engines.Errorf(codeNothingMatched, "no check matches --run %s", steps.Quote(flags.pattern)).WithHint("--list shows the checks.")
	case flags.list:
		for _, rule := range suite.Rules() {
			if selected(rule) {
				a.say(a.stdout, rule.Title()+"\n")
			}
		}
		return nil
	case !suite.NeedsTarget() && (len(command) > 0 || flags.address != ""):
		return engines.Errorf(engines.CodeBadArguments, "these checks use no bridge, so give neither a command nor --address")
	case suite.NeedsTarget() && (len(command) == 0) == (flags.address == ""):
		return engines.Errorf(engines.CodeBadArguments, "give either a command to launch, or --address").WithHint("For example: brewrun conform %s -- ./game", name)
	}
	stage, err := a.openStage(flags.stage, output.Options{Live: []reporters.Sink{a.console(flags.stage)}})
	if err != nil {
		return err
	}
	target := conformance.Target{Address: flags.address, Conceal: a.mask.Add}
	copies := launches{spec: engines.LaunchSpec{Game: name, Command: engines.Command{Argv: command}}, conceal: a.mask.Add}
	if len(command) > 0 {
		target.Launch = copies.start
	}
	suite.Run(ctx, target, conformance.Options{Output: stage.Output, Version: stage.Version, Select: selected, Strict: flags.strict, Mask: a.mask.Text})
	if err := copies.stop(context.WithoutCancel(ctx)); err != nil {
		a.say(a.stderr, fmt.Sprintf("brewrun: %v\n", err))
	}
	return closeStage(stage)
}

// launches are the copies of a bridge that a suite has started.
type launches struct {
	spec    engines.LaunchSpec
	conceal func(string)
	mu      sync.Mutex
	started []*launch.Process
}

func (l *launches) start(ctx context.Context, options engines.LaunchOptions) (conformance.Process, error) {
	process, err := launch.Start(ctx, l.spec, options)
	if err != nil {
		return nil, err
	}
	l.conceal(process.Token())
	l.mu.Lock()
	defer l.mu.Unlock()
	l.started = append(l.started, process)
	return process, nil
}

func (l *launches) stop(ctx context.Context) (err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, process := range l.started {
		err = errors.Join(err, process.Stop(ctx))
	}
	return err
}
