package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/console"
	"github.com/brewrun/brewrun/reporters/history"
	"github.com/brewrun/brewrun/reporters/output"
	"github.com/brewrun/brewrun/runner/baseline"
)

func (a *app) reportCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "report DIR",
		Short:  "Rebuild an output folder's reports from its events, even after a kill, and exit as the run would have",
		Args:   cobra.ExactArgs(1),
		PreRun: func(*cobra.Command, []string) { collectEarly() },
		RunE: func(_ *cobra.Command, args []string) error {
			report, err := output.Rebuild(args[0])
			if err != nil {
				return err
			}
			return a.conclude(report, args[0])
		},
	}
}

func (a *app) mergeCommand() *cobra.Command {
	var flags nightlyFlags
	var out string
	cmd := &cobra.Command{
		Use:    "merge DIR…",
		Short:  "Join the output folders of shards into one report, which fails unless they are all there",
		Args:   cobra.MinimumNArgs(1),
		PreRun: func(*cobra.Command, []string) { collectEarly() },
		RunE: func(_ *cobra.Command, dirs []string) error {
			_, options, err := flags.options()
			if err != nil {
				return err
			}
			options.Relocate = hcl.Relocate
			report, err := output.Merge(expand(dirs), out, options)
			if err != nil {
				return err
			}
			return a.conclude(report, out)
		},
	}
	cmd.Flags().StringVar(&out, "out", defaultOut, "write the merged reports and evidence to `DIR`")
	flags.registerHistory(cmd)
	return cmd
}

// conclude prints the results of a run that was played elsewhere, and returns its exit code.
func (a *app) conclude(report *reporters.Report, dir string) error {
	console.Print(console.Options{Stdout: a.stdout, Dir: dir}, report)
	a.tellGitHub(report)
	return verdict(report.Summary())
}

func (a *app) compareCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "compare OLD NEW",
		Short: "Say what changed between two runs, each an output folder or a history file; exit 1 on a new failure",
		Long: "Say what changed between two runs, and exit 1 on a new failure.\n\n" +
			"Each is an output folder or a file of a history. OLD may also be a whole history folder.",
		Args:   cobra.ExactArgs(2),
		PreRun: func(*cobra.Command, []string) { collectEarly() },
		RunE:   func(_ *cobra.Command, args []string) error { return a.compare(args[0], args[1], asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the comparison as JSON")
	return cmd
}

func (a *app) compare(oldPath, newPath string, asJSON bool) error {
	now, err := recordAt(newPath)
	if err != nil {
		return err
	}
	var comparison *reporters.Comparison
	past := &history.Folder{}
	if info, err := os.Stat(oldPath); err == nil && info.IsDir() {
		if past, err = history.Open(oldPath); err != nil {
			return err
		}
	}
	if past.Len() > 0 {
		if comparison = past.Compare(now); comparison == nil {
			return fmt.Errorf("the history %s has no earlier run of these scenarios", oldPath)
		}
	} else {
		before, err := recordAt(oldPath)
		if err != nil {
			return err
		}
		comparison = history.Between(before, now)
	}
	if asJSON {
		err = a.printJSON(comparison)
	} else {
		console.PrintComparison(console.Options{Stdout: a.stdout}, comparison)
	}
	if err == nil && comparison.Worse() {
		return exitFailed
	}
	return err
}

func recordAt(path string) (history.Record, error) {
	if info, err := os.Stat(path); err == nil && filepath.Base(path) == reporters.ReportFile {
		path = filepath.Dir(path)
	} else if err == nil && !info.IsDir() {
		return history.ReadRecord(path)
	}
	report, err := output.Read(path)
	if err != nil {
		return history.Record{}, err
	}
	return history.RecordOf(report), nil
}

func (a *app) acceptCommand() *cobra.Command {
	var pattern string
	var list bool
	cmd := &cobra.Command{
		Use:   "accept DIR",
		Short: "Take what a run saw as the new baselines, from its output folder",
		Args:  cobra.ExactArgs(1),
		RunE:  func(_ *cobra.Command, args []string) error { return a.accept(args[0], pattern, list) },
	}
	cmd.Flags().StringVar(&pattern, "run", "", "accept only scenarios whose title matches `REGEXP`")
	cmd.Flags().BoolVar(&list, "list", false, "list the baselines and write none")
	return cmd
}

func (a *app) accept(dir, pattern string, list bool) error {
	titles, err := regexp.Compile(pattern)
	if err != nil {
		return fmt.Errorf("--run: %w", err)
	}
	updates, err := baseline.Offered(dir, func(scenario reporters.Scenario) bool { return titles.MatchString(scenario.Title()) })
	if err != nil {
		return err
	}
	if len(updates) == 0 {
		return engines.Errorf(codeNothingMatched, "%s has no baseline to accept", dir).
			WithHint("Only a scenario that failed on its baselines, and on nothing else, offers any.")
	}
	for _, update := range updates {
		if !list {
			if err := update.Write(); err != nil {
				return engines.AsError(err, engines.CodeInternal)
			}
		}
		a.say(a.stdout, update.Path+"\n")
	}
	return nil
}
