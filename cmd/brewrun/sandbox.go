package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sandbox"
)

func (a *app) sandboxCommand() *cobra.Command {
	options := sandbox.Options{Getenv: os.Getenv, Stdin: a.stdin, Stdout: a.stdout, Log: a.stderr}
	command := &cobra.Command{
		Use:   "sandbox",
		Short: "Run the sample game, as a campaign's launch block does",
		Long:  "The sample game: a brewer's cellar, played over GABP. --bug plants one of these:\n",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := sandbox.Run(cmd.Context(), options); err != nil {
				return engines.AsError(err, engines.CodeLaunch)
			}
			return nil
		},
	}
	var bugs []string
	for _, bug := range sandbox.Bugs {
		command.Long += fmt.Sprintf("\n  %-14s%s", bug.Name, bug.Effect)
		bugs = append(bugs, bug.Name)
	}
	flags := command.Flags()
	flags.Int64Var(&options.Seed, "seed", 0, "pick the ale on tap by the number `N`")
	flags.BoolVar(&options.Night, "night", false, "dim the lights")
	flags.StringVar(&options.Difficulty, "difficulty", "easy", "play at this `LEVEL`: easy or hard")
	flags.StringVar(&options.Bug, "bug", "none", "plant the bug `NAME`")
	_ = command.RegisterFlagCompletionFunc("bug", cobra.FixedCompletions(bugs, cobra.ShellCompDirectiveNoFileComp))
	return command
}
