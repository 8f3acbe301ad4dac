package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/launch"
	"github.com/brewrun/brewrun/runner/resident"
	"github.com/brewrun/brewrun/steps"
)

func (a *app) gamesDoctorCommand() *cobra.Command {
	var query gameQuery
	return query.command("doctor", "Check that each game's programs can be started, check the crew kit and the evidence, and clear stale claims", func(cmd *cobra.Command) error {
		games, err := a.declaredGames(&query)
		if err != nil {
			return err
		}
		var whole examination
		for _, game := range games {
			var exam examination
			exam.programs(game, query.load.profile)
			exam.claim(cmd.Context(), runner.SlotOf(game))
			a.tell(game.Name, exam, &whole)
		}
		if a.examineProject(whole) {
			return exitUnreachable
		}
		return exitPassed
	})
}

type examination struct {
	lines, problems []string
}

// tell prints one part's examination, and adds its problems to those of the whole.
func (a *app) tell(title string, part examination, whole *examination) {
	a.say(a.stdout, title+"\n"+strings.Join(part.lines, ""))
	for _, problem := range part.problems {
		whole.problems = append(whole.problems, title+": "+a.mask.Text(problem))
	}
}

// record notes a problem or else the good news, once however many profiles share it.
func (e *examination) record(subject, good string, err error) {
	line := fmt.Sprintf("  ok       %s: %s\n", subject, good)
	if err != nil {
		failure := engines.AsError(err, engines.CodeLaunch)
		problem := subject + ": " + strings.TrimSpace(steps.Sentence(failure.Message)+" "+failure.Hint)
		if line = "  PROBLEM  " + problem + "\n"; !slices.Contains(e.problems, problem) {
			e.problems = append(e.problems, problem)
		}
	}
	if !slices.Contains(e.lines, line) {
		e.lines = append(e.lines, line)
	}
}

func (e *examination) programs(game *hcl.Game, onlyProfile string) {
	for _, profile := range append([]string{""}, hcl.Names(game.Profiles)...) {
		if onlyProfile != "" && profile != onlyProfile {
			continue
		}
		setup, err := game.Setup(profile, nil)
		if err != nil || setup.Launch == nil {
			e.record("launch", "none; brewrun starts no program of the game's", err)
			continue
		}
		program, err := launch.Program(*setup.Launch)
		e.record("program", program, err)
		for _, name := range slices.Sorted(maps.Keys(setup.Launch.Hooks)) {
			program, err := launch.Locate(setup.Launch.Hooks[name].Command)
			e.record(name+" hook", program, err)
		}
	}
}

func (e *examination) claim(ctx context.Context, slot resident.Slot) {
	switch claim := slot.Read(); claim.State {
	case resident.Stopped:
		e.record("claim", "none", nil)
	case resident.Stale:
		e.record("claim", "cleared a stale one", slot.Clear())
	case resident.Exited:
		e.record("claim", "cleared that of a game that ended by itself ("+claim.Last.ExitStatus+")", slot.Clear())
	default:
		_, err := claim.Report(ctx)
		e.record("claim", "the game is "+string(claim.State), err)
	}
}
