package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters/output"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/host"
	"github.com/brewrun/brewrun/runner/serve"
)

func (a *app) serveCommand() *cobra.Command {
	var flags hostFlags
	var gamebrew string
	cmd := &cobra.Command{
		Use:   "serve CAMPAIGN",
		Short: "Share a campaign's games between agents, shells and campaigns, which take turns by lease",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			h, err := a.openHost(cmd, paths, flags, true)
			if err != nil {
				return err
			}
			stop, err := a.serveGamebrew(h, gamebrew, flags.load.profile)
			if err == nil {
				err = a.listen(cmd, h, flags.http, nil)
				stop()
			}
			return a.closeHost(h, err)
		},
	}
	flags.register(cmd, "host")
	cmd.Flags().StringVar(&flags.http, "http", "", "listen on the loopback `ADDR`, such as 127.0.0.1:8790; the default is a free port")
	cmd.Flags().StringVar(&gamebrew, "gamebrew", "", "also be Gamebrew's dispatcher for the unity game, with no token, on the loopback `ADDR`")
	return cmd
}

// findHost finds the host of the first campaign, or of the working directory.
func findHost(campaigns []string, identity host.Identity) (*serve.Client, error) {
	address, err := serve.Find(absolute(append(campaigns, ".")...)[0])
	return &serve.Client{Address: address, Identity: identity}, err
}

// playJoined has the shared host play a suite on its games, and takes the results into the output folder.
func (a *app) playJoined(ctx context.Context, s suite, flags runFlags) error {
	options, err := a.loadOptions(flags.load)
	if err != nil {
		return err
	}
	run := host.Run{Dir: options.Dir, Env: os.Environ(), Vars: options.Vars, VarFiles: absolute(options.VarFiles...), Profile: options.Profile, Policy: flags.policy}
	for _, campaign := range s.campaigns {
		run.Paths = append(run.Paths, campaign.Path)
	}
	for _, one := range s.planned {
		run.Scenarios = append(run.Scenarios, one.ID)
	}
	var results string
	client, err := findHost(run.Paths, host.Identity{Name: runName(s.campaigns)})
	if err == nil {
		results, err = client.Play(ctx, run, a.console(flags.stage))
	}
	if err != nil {
		_ = a.reportRefusal(s.campaigns, flags, *runner.ReportedError(engines.AsError(err, engines.CodeBadArguments), nil))
		return err
	}
	s.output.Mask = a.mask
	report, err := output.Merge([]string{results}, flags.stage.out, s.output)
	if err != nil {
		return err
	}
	return a.conclude(report, flags.stage.out)
}
