package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/brewrun/brewrun/reporters/history"
	"github.com/brewrun/brewrun/reporters/output"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/shard"
)

const mostRepeats = 1000

// nightlyFlags are the flags that place a run among other runs.
type nightlyFlags struct {
	shard   string
	history string
}

func (f *nightlyFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.shard, "shard", "", "play part `I/N`, or the part that the scheduler's variables name: auto, or auto/N")
	f.registerHistory(cmd)
}

func (f *nightlyFlags) registerHistory(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.history, "history", "", "compare with the earlier runs in `DIR`, and add this one")
}

// options reads the flags, and the history that they name.
func (f nightlyFlags) options() (part shard.Shard, options output.Options, err error) {
	if part, err = shard.Parse(f.shard, os.Getenv); err == nil && f.history != "" {
		options.History, err = history.Open(f.history)
	}
	options.Shard = part.String()
	return part, options, err
}

func lastFailed(planned []runner.Planned, out string) ([]runner.Planned, error) {
	last, err := output.Read(out)
	if err != nil {
		return nil, fmt.Errorf("--last-failed needs an earlier run: %w", err)
	}
	if planned = runner.FailedIn(planned, last); len(planned) == 0 {
		return nil, fmt.Errorf("--last-failed: none of these scenarios failed in the last run, whose report in %s is kept", out)
	}
	return planned, nil
}

// spread applies --repeat, --history and --shard to the selected scenarios.
func (s *suite) spread(flags runFlags) (err error) {
	if flags.repeat < 1 || flags.repeat > mostRepeats {
		return fmt.Errorf("--repeat must be from 1 to %d", mostRepeats)
	}
	var part shard.Shard
	if part, s.output, err = flags.nightly.options(); err != nil {
		return err
	}
	var durations map[string]float64
	if s.output.History != nil && part.Total > 0 {
		durations = s.output.History.Durations()
	}
	s.planned, s.whole = runner.Split(runner.Repeat(s.planned, flags.repeat), part, durations)
	return nil
}
