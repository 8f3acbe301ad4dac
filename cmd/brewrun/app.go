package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/mask"
	"github.com/brewrun/brewrun/steps"
)

// app is what every command works with.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	engines        []engines.Engine
	steps          steps.Registry
	mask           *mask.Masker
}

func newApp() *app {
	return &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, engines: allEngines(), steps: allSteps(), mask: mask.New()}
}

func (a *app) execute(ctx context.Context, args []string) exitCode {
	defer a.closeEngines()
	root := a.rootCommand()
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	if code, reported := errors.AsType[exitCode](err); reported || err == nil {
		return code
	}
	failure := engines.AsError(err, engines.CodeBadArguments)
	a.say(a.stderr, strings.TrimSpace("brewrun: "+failure.Message+"\n"+strings.TrimSpace(failure.Detail+"\n"+failure.Hint))+"\n")
	return exitCodeOf(failure.Code)
}

func (a *app) rootCommand() *cobra.Command {
	root := a.runCommand()
	root.Use = "brewrun CAMPAIGN…"
	root.Long = "brewrun plays games from HCL campaigns, and writes JUnit and evidence reports.\n\n" +
		"Exit codes: 0 passed; 1 failed; 2 bad campaign or usage; 3 a game could not be reached or started; 130 interrupted."
	root.Example = "  brewrun init                 write a first campaign, for the built-in game\n" +
		"  brewrun campaign.hcl         play it\n" +
		"  brewrun explore story.html   look for bugs with no script"
	root.Version = version()
	root.SilenceUsage, root.SilenceErrors, root.SuggestionsMinimumDistance = true, true, 2
	run := root.RunE
	root.Args = cobra.ArbitraryArgs
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			_ = cmd.Help()
			return exitUsage
		}
		if _, err := os.Stat(args[0]); err != nil && !strings.ContainsAny(args[0], `./\*`) {
			return engines.Errorf(engines.CodeBadArguments, "there is no command or campaign %q", args[0]).
				WithHint("%s", steps.Suggest(args[0], commandNames(cmd)))
		}
		return run(cmd, args)
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return engines.Errorf(engines.CodeBadArguments, "%w", err).WithHint("See: %s --help", cmd.CommandPath())
	})
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.AddCommand(a.commands()...)
	explainArguments(root)
	return root
}

func commandNames(parent *cobra.Command) (names []string) {
	for _, command := range parent.Commands() {
		if !command.Hidden {
			names = append(names, command.Name())
		}
	}
	return names
}

func (a *app) closeEngines() {
	for _, engine := range a.engines {
		if closer, ok := engine.(io.Closer); ok {
			if err := closer.Close(); err != nil {
				a.say(a.stderr, fmt.Sprintf("brewrun: %v\n", err))
			}
		}
	}
}

// say prints text that may hold a secret or a game's words.
func (a *app) say(to io.Writer, text string) {
	_, _ = io.WriteString(to, reporters.Printable(a.mask.Text(text)))
}

func (a *app) printJSON(value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(a.stdout, "%s\n", a.mask.JSON(data))
	}
	return err
}
