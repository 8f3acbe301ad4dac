package main

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/runner"
)

// Each starter is named after what `init` is given.
//
//go:embed starters/*.hcl
var starters embed.FS

func (a *app) initCommand() *cobra.Command {
	var file string
	var agents bool
	cmd := &cobra.Command{
		Use:   "init [STORY.html|ENGINE]",
		Short: "Write a first campaign: for the built-in sample game, a story or an engine",
		Example: "  brewrun init              for the built-in sample game\n" +
			"  brewrun init story.html   from the opening of a story or web page\n" +
			"  brewrun init ENGINE       for one of: " + strings.Join(starterNames(), ", "),
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if agents && len(args) == 0 {
				return a.initCrew(cmd, file)
			}
			if err := a.initCampaign(cmd.Context(), cmp.Or(strings.Join(args, ""), "sandbox"), file); err != nil || !agents {
				return err
			}
			return a.installKit(file)
		},
	}
	cmd.Flags().StringVar(&file, "file", "campaign.hcl", "write the campaign to `FILE`")
	cmd.Flags().BoolVar(&agents, "agents", false, "install or update the crew kit, for coding agents to play that campaign")
	return cmd
}

func (a *app) initCampaign(ctx context.Context, subject, file string) error {
	if _, err := os.Lstat(file); err == nil {
		return engines.Errorf(engines.CodeBadArguments, "%s already exists", file).WithHint("Choose another name with --file.")
	}
	text, err := starters.ReadFile("starters/" + subject + ".hcl")
	text = bytes.ReplaceAll(text, []byte("campaign.hcl"), []byte(strings.Join(strings.Fields(file), " ")))
	var fault *engines.Error
	if err != nil {
		if text, fault, err = a.draftForStory(ctx, subject, file); err != nil {
			return err
		}
	}
	if err := createFile(file, text); err != nil {
		return err
	}
	// A campaign's first line says what to do next.
	next, _, _ := strings.Cut(strings.TrimPrefix(string(text), "# "), "\n")
	a.say(a.stdout, fmt.Sprintf("Wrote %s. %s\n", file, next))
	if fault != nil {
		return engines.Errorf(fault.Code, "the campaign fails, because the story has a fault at %q: %s", fault.Location, fault.Message)
	}
	return nil
}

// createFile writes a file that must not exist yet.
func createFile(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

func starterNames() []string {
	names, _ := fs.Glob(starters, "starters/*.hcl")
	for i, name := range names {
		names[i] = strings.TrimSuffix(filepath.Base(name), ".hcl")
	}
	return names
}

// draftForStory plays the story's opening. fault is what the story did wrong meanwhile.
func (a *app) draftForStory(ctx context.Context, story, file string) (text []byte, fault *engines.Error, err error) {
	if _, err := os.Stat(story); err != nil {
		advice := "Name a story's HTML file, or one of: " + strings.Join(starterNames(), ", ") + "."
		return nil, nil, engines.Errorf(engines.CodeBadArguments, "there is no story file or engine %q", story).
			WithHint("%s", cmp.Or(engines.DidYouMean(story, starterNames()), advice))
	}
	options, err := a.loadOptions(loadFlags{})
	if err != nil {
		return nil, nil, err
	}
	campaign, diags := storyCampaign(story, options)
	if err := a.refuse(diags); err != nil {
		return nil, nil, err
	}
	draft := hcl.Draft{Name: "the story opens", Comment: "Play it with: brewrun " + file + "\n`brewrun steps` lists what a scenario can do."}
	if draft.Path, err = filepath.Abs(file); err != nil {
		return nil, nil, err
	}
	if draft.Setup, err = campaign.Games[0].Setup("", nil); err != nil {
		return nil, nil, err
	}
	stage := &runner.Stage{Steps: a.steps, Mask: a.mask}
	if draft.Calls, fault = stage.Opening(ctx, draft.Setup); fault != nil && fault.Code.Inconclusive() {
		return nil, nil, fault
	}
	return draft.Text(), fault, nil
}
