package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/output"
	"github.com/brewrun/brewrun/runner/agent"
	"github.com/brewrun/brewrun/runner/crew"
)

// person is whoever can answer an agent's requests for permission, or nil.
func person() agent.Person {
	if os.Getenv("CI") != "" || !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil
	}
	return agent.AtTerminal(os.Stdin, os.Stderr)
}

func (a *app) relayCommand() *cobra.Command {
	return &cobra.Command{
		Use: agent.RelayCommand, Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return agent.Relay(cmd.Context(), a.stdin, a.stdout) },
	}
}

// initCrew installs the kit for the campaign that is named, or was last time. A folder with none gets the sample's.
func (a *app) initCrew(cmd *cobra.Command, file string) error {
	if earlier := crew.CampaignIn("."); earlier != "" && !cmd.Flags().Changed("file") {
		file = earlier
	}
	if _, err := os.Stat(file); err != nil {
		if err := a.initCampaign(cmd.Context(), "sandbox", file); err != nil {
			return err
		}
	}
	return a.installKit(file)
}

func (a *app) installKit(campaign string) error {
	statuses, err := crew.Kit{Campaign: filepath.ToSlash(campaign), Steps: a.steps}.Install(".")
	var written, current, kept, failed int
	for _, status := range statuses {
		switch {
		case status.Err != nil:
			failed++
			a.say(a.stdout, fmt.Sprintf("  FAILED   %s: %v\n", status.Name, status.Err))
		case status.State.Stale():
			written++
			a.say(a.stdout, fmt.Sprintf("  wrote    %s\n", status.Name))
		case status.State == crew.Current:
			current++
		default:
			kept++
			a.say(a.stdout, fmt.Sprintf("  kept     %s (%s)\n", status.Name, status.State))
		}
	}
	if err != nil {
		return err
	}
	a.say(a.stdout, fmt.Sprintf("Crew kit: %d written, %d up to date, %d kept, %d failed.\n", written, current, kept, failed))
	if failed > 0 {
		return exitUsage
	}
	a.say(a.stdout, "Start your agent in this folder, with brewrun on PATH, and ask it to playtest.\n")
	return nil
}

// examineProject checks the crew kit and the last run's evidence, where the working directory has them.
// It records that with what was found of the games, and reports whether anything failed.
func (a *app) examineProject(whole examination) (failed bool) {
	examined := false
	for _, subject := range []struct {
		title, sign string
		examine     func(*examination)
	}{
		{"crew kit", crew.ManifestFile, a.examineKit},
		{"evidence in " + defaultOut, defaultOut, examineEvidence},
	} {
		if _, err := os.Lstat(subject.sign); err == nil {
			var exam examination
			subject.examine(&exam)
			a.tell(subject.title, exam, &whole)
			examined = true
		}
	}
	if examined {
		var exam examination
		exam.record("recorded", filepath.Join(defaultOut, output.ValidationsFile), output.RecordValidation(defaultOut, whole.problems))
		a.tell("validation", exam, &whole)
	}
	return len(whole.problems) > 0
}

func (a *app) examineKit(exam *examination) {
	statuses, err := crew.Kit{Steps: a.steps}.Check(".")
	current := 0
	for _, status := range statuses {
		switch {
		case status.Err == nil && status.State.Stale():
			exam.record(status.Name, "", engines.Errorf(engines.CodeLaunch, "it is %s", status.State).WithHint("Run: brewrun init --agents"))
		case status.State == crew.Current:
			current++
		default:
			exam.record(status.Name, string(status.State), status.Err)
		}
	}
	exam.record(fmt.Sprintf("version %d", crew.Version), reporters.Count(current, "part")+" up to date", err)
}

func examineEvidence(exam *examination) {
	saved, err := output.OpenSaved(defaultOut)
	if err != nil {
		exam.record("ledger", "no campaign has been run yet", nil)
		return
	}
	defer saved.Close()
	flaws, err := saved.Audit()
	for _, flaw := range flaws {
		exam.record(flaw.Code, "", errors.New(flaw.Message))
	}
	if len(flaws) == 0 {
		exam.record("ledger", "every event and file is as the run left it", err)
	}
}
