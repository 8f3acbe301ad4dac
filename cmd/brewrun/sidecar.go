package main

import (
	"errors"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/brewrun/brewrun/conformance"
	checks "github.com/brewrun/brewrun/conformance/sidecar"
	"github.com/brewrun/brewrun/engines/sidecar"
	"github.com/brewrun/brewrun/engines/sidecar/host"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

func (a *app) shimCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "sidecar --stdio",
		Short: "Stand in for the sidecar that a PlayerThree game spawns",
		Long: "A game that a campaign launched spawns this in its sidecar's place, and is joined to that campaign.\n" +
			"The sidecar's own flags are accepted, and change nothing.",
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if slices.Contains(args, "--help") || slices.Contains(args, "-h") {
				return cmd.Help()
			}
			return sidecar.Shim(cmd.Context(), os.Getenv(wire.SocketVariable), a.stdin, a.stdout)
		},
	}
}

func (a *app) conformSidecar() *cobra.Command {
	var options checks.Options
	var transcript string
	cmd := a.conformSuite("sidecar", "Check a PlayerThree engine", "wait at this socket `PATH` or named pipe, for an engine that is started anew after each close",
		func() (_ conformance.Runner, err error) {
			if options.StartTimeout <= 0 || options.CallTimeout <= 0 {
				return nil, errors.New("--start-timeout and --call-timeout must be positive")
			}
			if transcript != "" {
				options.Transcript, err = checks.ReadTranscript(transcript)
			}
			return checks.Suite(options), err
		})
	cmd.Flags().StringVar(&transcript, "transcript", "", "replay the recorded conversation in `FILE`, line for line")
	cmd.Flags().DurationVar(&options.StartTimeout, "start-timeout", time.Minute, "how long the engine may take to connect and create its match")
	cmd.Flags().DurationVar(&options.CallTimeout, "call-timeout", host.DefaultCallTimeout, "how long the engine may take over one call")
	return cmd
}
