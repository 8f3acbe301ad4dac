package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/console"
	"github.com/brewrun/brewrun/reporters/otel"
	"github.com/brewrun/brewrun/reporters/output"
	"github.com/brewrun/brewrun/runner"
)

const defaultOut = "brewrun-out"

// Games are heavy, so a large machine does not get a worker for every core unasked.
const mostDefaultWorkers = 8

// stageFlags are the flags of every command that plays games and writes reports.
type stageFlags struct {
	out     string
	workers int
	headed  bool
	otel    bool
}

func (f *stageFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.out, "out", defaultOut, "write reports and evidence to `DIR`")
	cmd.Flags().IntVar(&f.workers, "workers", min(runtime.NumCPU(), mostDefaultWorkers), "play `N` games at once")
	cmd.Flags().BoolVar(&f.headed, "headed", false, "show the browser")
	cmd.Flags().BoolVar(&f.otel, "otel", false, "send OpenTelemetry spans to $OTEL_EXPORTER_OTLP_ENDPOINT")
}

func (a *app) console(flags stageFlags) reporters.Sink {
	return console.New(console.Options{Stdout: a.stdout, Stderr: a.stderr, Dir: flags.out})
}

// openStage takes the output folder, which closeStage must then give up.
func (a *app) openStage(flags stageFlags, options output.Options) (*runner.Stage, error) {
	if flags.workers < 1 {
		return nil, errors.New("--workers must be at least 1")
	}
	options.Mask = a.mask
	if flags.otel {
		spans, err := otel.New(context.Background(), func(err error) { a.say(a.stderr, "brewrun: "+err.Error()+"\n") })
		if err != nil {
			return nil, fmt.Errorf("--otel: %w", err)
		}
		options.Live = append(options.Live, spans)
	}
	if onGitHub() {
		options.Live = append(options.Live, githubSink{a})
	}
	folder, err := output.Open(flags.out, options)
	if err != nil {
		return nil, err
	}
	return &runner.Stage{Steps: a.steps, Output: folder, Mask: a.mask, Version: version(), Headed: flags.headed, Workers: flags.workers}, nil
}

// closeStage writes the reports, and returns the run's exit code.
func closeStage(stage *runner.Stage) error {
	summary, err := stage.Output.Close()
	if err != nil && summary.Status != reporters.Failed {
		return engines.AsError(err, engines.CodeInternal)
	}
	return verdict(summary)
}
