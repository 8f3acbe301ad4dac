package main

import (
	"github.com/spf13/cobra"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/gabp"
	"github.com/brewrun/brewrun/engines/sidecar"
	"github.com/brewrun/brewrun/engines/twine"
	"github.com/brewrun/brewrun/engines/unity"
	"github.com/brewrun/brewrun/engines/unreal"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/agent"
	"github.com/brewrun/brewrun/runner/explore"
	"github.com/brewrun/brewrun/steps"
)

func allEngines() []engines.Engine {
	return []engines.Engine{
		twine.New(),
		gabp.New(),
		unity.New(),
		unreal.New(),
		sidecar.New(),
	}
}

func allSteps() steps.Registry {
	return steps.Standard(runner.FindingStep, explore.Step, agent.Step(person()))
}

func (a *app) commands() []*cobra.Command {
	return []*cobra.Command{
		a.runCommand(),
		a.exploreCommand(),
		a.initCommand(),
		a.checkCommand(),
		a.fmtCommand(),
		a.stepsCommand(),
		a.mcpCommand(),
		a.serveCommand(),
		a.stepCommand(),
		a.gamesCommand(),
		a.reportCommand(),
		a.mergeCommand(),
		a.compareCommand(),
		a.acceptCommand(),
		a.sandboxCommand(),
		a.shimCommand(),
		a.relayCommand(),
		a.conformCommand(a.conformGABPCommand(), a.conformSidecar(), a.conformUnityCommand()),
		a.versionCommand(),
	}
}
