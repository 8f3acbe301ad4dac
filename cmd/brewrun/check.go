package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
)

func (a *app) checkCommand() *cobra.Command {
	var flags loadFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:    "check [CAMPAIGN…]",
		Short:  "Report every problem in campaigns, without starting a game",
		PreRun: endAtOnce,
		RunE: func(_ *cobra.Command, paths []string) error {
			return a.check(orHere(paths), flags, asJSON)
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the problems as JSON")
	return cmd
}

func orHere(paths []string) []string {
	if len(paths) == 0 {
		return []string{"."}
	}
	return paths
}

func (a *app) check(paths []string, flags loadFlags, asJSON bool) error {
	options, err := a.loadOptions(flags)
	if err != nil {
		return err
	}
	campaigns, diags := hcl.Load(expand(paths), options)
	if asJSON {
		err := a.printJSON(map[string]any{"valid": len(diags) == 0, "diagnostics": append(hcl.Diagnostics{}, diags...)})
		if err == nil && len(diags) > 0 {
			return exitUsage
		}
		return err
	}
	if err := a.refuse(diags); err != nil {
		return err
	}
	for _, campaign := range campaigns {
		a.say(a.stdout, fmt.Sprintf("%s: %s, %s, no problems\n", campaign.Name, reporters.Count(len(campaign.Games), "game"), reporters.Count(len(campaign.Scenarios), "scenario")))
	}
	return nil
}
