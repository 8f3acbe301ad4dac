package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/conformance/unity"
)

func (a *app) conformUnityCommand() *cobra.Command {
	var options unity.Options
	cmd := a.conformSuite("unity", "Grade a Unity bridge; this enters Play Mode",
		"grade the running bridge at this `URL`; its token comes from --project or $BREWRUN_UNITY_TOKEN",
		func() (conformance.Runner, error) {
			options.Token = os.Getenv("BREWRUN_UNITY_TOKEN")
			return unity.Suite(options), nil
		})
	cmd.Flags().StringVar(&options.Project, "project", "", "the Unity project's `DIR`")
	cmd.Flags().StringVar(&options.Target, "target", "", "walk to and photograph the object at this `PATH` in the scene")
	return cmd
}
