package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/conformance/gabp"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

func (a *app) conformGABPCommand() *cobra.Command {
	options := gabp.Options{Probes: map[gabp.Role]gabp.Probe{}}
	probes := map[gabp.Role]*string{}
	var transcript string
	cmd := a.conformSuite("gabp", "Grade a GABP bridge", "grade the running bridge at `HOST:PORT`, with the token in $"+wire.EnvToken,
		func() (_ conformance.Runner, err error) {
			if transcript != "" {
				return gabp.Transcript(transcript)
			}
			if options.StartTimeout <= 0 || options.Patience <= 0 {
				return nil, errors.New("--start-timeout and --call-timeout must be positive")
			}
			for role, given := range probes {
				if *given == "" {
					continue
				}
				if options.Probes[role], err = gabp.ParseProbe(role, *given); err != nil {
					return nil, fmt.Errorf("--%s: %w", role, err)
				}
			}
			options.Token = os.Getenv(wire.EnvToken)
			return gabp.Suite(options), nil
		})
	for role, does := range gabp.Roles {
		probes[role] = cmd.Flags().String(string(role), "", "a harmless `TOOL[=JSON]` that "+does)
	}
	cmd.Flags().BoolVar(&options.Play, "play", false, "also try the playtest profile's actions, which walk, load and restart the game")
	cmd.Flags().BoolVar(&options.Stdio, "stdio", false, "talk over the game's standard input and output, launching it again for each connection")
	cmd.Flags().StringVar(&transcript, "transcript", "", "judge the JSON messages recorded in `FILE`, with no bridge")
	cmd.Flags().DurationVar(&options.StartTimeout, "start-timeout", time.Minute, "how long a launched game may take to listen")
	cmd.Flags().DurationVar(&options.Patience, "call-timeout", 10*time.Second, "how long an answer may take")
	return cmd
}
