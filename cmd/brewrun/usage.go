package main

import (
	"github.com/spf13/cobra"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
)

// explainArguments has each command show its usage when it gets too few or too many, where cobra only counts them.
func explainArguments(command *cobra.Command) {
	if accepts := command.Args; accepts != nil {
		command.Args = func(cmd *cobra.Command, args []string) error {
			if accepts(cmd, args) == nil {
				return nil
			}
			problem := "needs an argument"
			if len(args) > 0 {
				problem = "cannot take " + reporters.Count(len(args), "argument")
			}
			return engines.Errorf(engines.CodeBadArguments, "%s %s", cmd.Name(), problem).WithHint("Usage: %s", cmd.UseLine())
		}
	}
	for _, child := range command.Commands() {
		explainArguments(child)
	}
}
