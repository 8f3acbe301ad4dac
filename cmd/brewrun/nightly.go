package main

import (
	"errors"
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

// narrow applies the flags that follow the selection: --last-failed, --repeat and --shard.
func (s *suite) narrow(flags runFlags) (err error) {
	if flags.repeat < 1 || flags.repeat > mostRepeats {
		return fmt.Errorf("--repeat must be from 1 to %d", mostRepeats)
	}
	if flags.lastFailed {
		last, err := output.Read(flags.stage.out)
		if err != nil {
			return fmt.Errorf("--last-failed needs an earlier run: %w", err)
		}
		if s.planned = runner.FailedIn(s.planned, last); len(s.planned) == 0 {
			return errors.New("--last-failed: none of these scenarios failed in the last run, whose report in " + flags.stage.out + " is kept")
		}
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
