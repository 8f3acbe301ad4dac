package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/launch"
)

// hostOrder is what the background process is told. It travels on a pipe, since
// arguments would show sensitive values to everyone for as long as the game runs.
type hostOrder struct {
	Game, Campaign, Profile string
	Vars, VarFiles, Inputs  []string
}

func (a *app) gamesStartCommand() *cobra.Command {
	var query gameQuery
	var inputs []string
	cmd := query.command("start", "Start a game and leave it running, for later campaigns and agents to play", func(cmd *cobra.Command) error {
		setup, err := a.settle(&query, inputs)
		if err != nil {
			return err
		}
		if setup.Launch == nil {
			return engines.Errorf(engines.CodeBadArguments, "the game %q has no launch block, so there is nothing to leave running", setup.Game.Name)
		}
		return a.startGame(cmd.Context(), setup, hostOrder{query.game, query.campaign, query.load.profile, query.load.vars, query.load.varFiles, inputs})
	})
	registerInputs(cmd, &inputs)
	return cmd
}

func (a *app) gamesHostCommand() *cobra.Command {
	return &cobra.Command{Use: "host", Hidden: true, RunE: func(cmd *cobra.Command, _ []string) error {
		var order hostOrder
		if err := json.NewDecoder(a.stdin).Decode(&order); err != nil {
			return err
		}
		load := loadFlags{vars: order.Vars, varFiles: order.VarFiles, profile: order.Profile}
		setup, err := a.settle(&gameQuery{order.Game, order.Campaign, load}, order.Inputs)
		if err != nil {
			return err
		}
		return a.host(cmd.Context(), setup)
	}}
}

func (a *app) startGame(ctx context.Context, setup *hcl.Setup, order hostOrder) error {
	name, slot := setup.Game.Name, runner.SlotOf(setup.Game)
	switch {
	case runner.LeftRunning(setup):
		a.say(a.stdout, name+" is already running.\n")
		return nil
	case slot.Read().Live():
		return engines.Errorf(engines.CodeLaunch, "%s is still starting, or is running with other settings or an older build", name).
			WithHint("End it with: brewrun games stop %s", name)
	}
	if err := startHost(ctx, order); err != nil {
		return err
	}
	a.say(a.stdout, fmt.Sprintf("%s is running. Campaigns and agents will play this copy until: brewrun games stop %[1]s\n", name))
	return nil
}

// startHost starts the background process, and waits for its one line of news.
func startHost(ctx context.Context, order hostOrder) error {
	self, err := os.Executable()
	if err != nil {
		return engines.AsError(err, engines.CodeLaunch)
	}
	cmd := exec.Command(self, "games", "host")
	lifeline, inErr := cmd.StdinPipe()
	news, outErr := cmd.StdoutPipe()
	if err = errors.Join(inErr, outErr); err == nil {
		err = launch.StartApart(cmd)
	}
	if err != nil {
		return engines.AsError(err, engines.CodeLaunch)
	}
	_ = json.NewEncoder(lifeline).Encode(order) // a host that cannot read it has exited, which is noticed below
	defer context.AfterFunc(ctx, func() { _ = lifeline.Close() })()
	var failure *engines.Error
	if err := json.NewDecoder(news).Decode(&failure); err == nil && failure == nil {
		return nil
	}
	if exit := cmd.Wait(); failure == nil {
		return engines.Errorf(engines.CodeLaunch, "the background brewrun process ended unexpectedly (%v)", exit)
	}
	return failure
}

// host gives up if the command that started it goes away before the game is ready.
func (a *app) host(ctx context.Context, setup *hcl.Setup) error {
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	var ready atomic.Bool
	go func() {
		if _, _ = io.Copy(io.Discard, a.stdin); !ready.Load() {
			abandon()
		}
	}()
	stage := &runner.Stage{Steps: a.steps, Mask: a.mask}
	err := stage.Host(ctx, setup, func() {
		ready.Store(true)
		if a.printJSON(nil) != nil {
			abandon()
		}
	})
	if err != nil && !ready.Load() {
		return a.printJSON(engines.AsError(err, engines.CodeLaunch))
	}
	return err
}
