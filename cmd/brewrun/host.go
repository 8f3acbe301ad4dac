package main

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/brewrun/brewrun/engines/twine"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/output"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/host"
	"github.com/brewrun/brewrun/runner/loopback"
	"github.com/brewrun/brewrun/runner/serve"
	"github.com/brewrun/brewrun/steps"
)

// mostSessionFolders is how many hosts may use one default output folder at once.
const mostSessionFolders = 32

// hostFlags are the flags of the commands that serve games to agents.
type hostFlags struct {
	load  loadFlags
	stage stageFlags
	role  string
	http  string
	live  bool
}

// A host lives long, so it keeps out of the folder that campaigns write to.
func (f *hostFlags) register(cmd *cobra.Command, folder string) {
	f.load.register(cmd)
	f.stage.register(cmd)
	f.stage.out = filepath.Join(defaultOut, folder)
	cmd.Flags().Lookup("out").DefValue = f.stage.out
	cmd.Flags().StringVar(&f.role, "role", "", "hold agents to the lease block `NAME`")
	cmd.Flags().BoolVar(&f.live, "live", false, liveUsage)
}

func (a *app) openHost(cmd *cobra.Command, paths []string, flags hostFlags, shared bool) (*host.Host, error) {
	load, err := a.loadOptions(flags.load)
	if err != nil {
		return nil, err
	}
	options := host.Options{
		Load: load, Mask: a.mask, Shared: shared, Role: flags.role,
		Story: storyCampaign, StoryAbilities: steps.Game{Session: twine.New().NewConfig().Prototype()},
		OpenStage: func(dir string, live ...reporters.Sink) (*runner.Stage, error) {
			own := flags.stage
			if dir != "" {
				own.out = dir
			}
			stage, err := a.openStage(own, output.Options{Live: live})
			for n := 2; err != nil && dir == "" && !cmd.Flags().Changed("out") && n <= mostSessionFolders; n++ {
				own.out = fmt.Sprintf("%s-%d", flags.stage.out, n)
				stage, err = a.openStage(own, output.Options{Live: live})
			}
			return stage, err
		},
	}
	if len(paths) > 0 {
		options.Path = paths[0]
	}
	h, diags := host.New(options)
	if err := a.refuse(diags); err != nil {
		return nil, err
	}
	if _, err = h.Join(host.Identity{}); err == nil && flags.live {
		var url string
		url, err = h.LiveView()
		a.announceLive(url)
	}
	if err != nil {
		return nil, a.closeHost(h, err)
	}
	return h, nil
}

// closeHost returns the error that ended a host, or else the verdict on its games. One on which nothing was played has none.
func (a *app) closeHost(h *host.Host, cause error) error {
	dir, summary, err := h.Close()
	if dir != "" {
		a.say(a.stderr, "Report: "+filepath.Join(dir, reporters.PageFile)+"\n")
	}
	if err = errors.Join(cause, err); err == nil && summary.Failed+summary.Errored+summary.FailingFindings > 0 {
		return verdict(summary)
	}
	return err
}

// listen serves a host over HTTP until the command is interrupted. lone is the one agent of a host that is not shared.
func (a *app) listen(cmd *cobra.Command, h *host.Host, address string, lone *host.Agent) error {
	token, err := serve.NewToken()
	if err != nil {
		return err
	}
	a.mask.Add(token)
	server, err := loopback.Serve(address, serve.Routes(h, serve.Options{Token: token, Version: version(), Mask: a.mask, Lone: lone}))
	if err != nil {
		return err
	}
	defer server.Close()
	var dirs []string
	if lone == nil {
		dirs = absolute(".", h.Campaign().Dir)
	}
	tokenFile, withdraw, err := serve.Announce(serve.Address{URL: server.URL, Token: token, Dirs: dirs})
	if err != nil {
		return err
	}
	defer withdraw()
	a.say(a.stderr, fmt.Sprintf("Serving MCP at %s/mcp\nThe bearer token is in %s\n", server.URL, tokenFile))
	<-cmd.Context().Done()
	return nil
}
