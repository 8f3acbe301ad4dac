package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/runner/lease"
	"github.com/brewrun/brewrun/runner/resident"
)

const noneRunning = "No game was left running.\n"

var errAllAndOne = errors.New("--all takes no game or campaign")

type endFlags struct {
	kill, force, all bool
	wait             time.Duration
}

func (a *app) gamesEndCommand(kill bool) *cobra.Command {
	var query gameQuery
	flags := endFlags{kill: kill}
	name, short := "stop", "Ask a game that was left running to exit, and kill it after its grace period"
	if kill {
		name, short = "kill", "End a game that was left running, with no grace period"
	}
	cmd := query.command(name, short, func(cmd *cobra.Command) error { return a.endGames(cmd.Context(), &query, flags) })
	cmd.Flags().DurationVar(&flags.wait, "wait", 10*time.Second, "wait up to `DURATION` for whoever is playing it")
	cmd.Flags().BoolVar(&flags.force, "force", false, "end it even while someone is playing it")
	cmd.Flags().BoolVar(&flags.all, "all", false, "end every game that was left running, whatever its campaign")
	return cmd
}

func (a *app) endGames(ctx context.Context, query *gameQuery, flags endFlags) (err error) {
	slots := resident.All()
	if flags.all && query.game+query.campaign != "" {
		return errAllAndOne
	}
	if !flags.all {
		if slots, err = a.slots(query); err != nil {
			return err
		}
	}
	var live []resident.Claim
	var places string
	for _, slot := range slots {
		if claim := slot.Read(); claim.Live() {
			live, places = append(live, claim), places+fmt.Sprintf("\n  %s %s", slot.Game, slot.File)
		} else if claim.State != resident.Stopped {
			err = errors.Join(err, slot.Clear())
		}
	}
	switch {
	case len(live) == 0 && query.game != "":
		a.say(a.stdout, query.game+" was not left running.\n")
	case len(live) == 0:
		a.say(a.stdout, noneRunning)
	case len(live) > 1 && !flags.all:
		return engines.Errorf(engines.CodeBadArguments, "several games are running").WithHint("Name one, or give --all:%s", places)
	}
	for _, claim := range live {
		err = errors.Join(err, a.endGame(ctx, claim, flags))
	}
	return err
}

func (a *app) endGame(ctx context.Context, claim resident.Claim, flags endFlags) error {
	if shared := lease.New(claim.Identity()); !flags.force {
		if holder := shared.Status().Holder; holder != nil {
			a.say(a.stderr, fmt.Sprintf("Waiting for %q to finish with %s.\n", holder.Holder, claim.Game))
		}
		turn, err := shared.Acquire(ctx, lease.Terms{Holder: "games stop", Wait: max(flags.wait, time.Nanosecond)})
		if err != nil {
			return engines.AsError(err, engines.CodeLease).WithHint("Give it longer with --wait, or end it regardless with --force.")
		}
		defer turn.Release()
	}
	if err := claim.End(ctx, flags.kill); err != nil {
		return engines.AsError(err, engines.CodeLaunch)
	}
	a.say(a.stdout, claim.Game+" has stopped.\n")
	return nil
}
