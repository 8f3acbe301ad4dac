package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/spf13/cobra"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/runner/gabs"
)

type addFlags struct {
	file, engine, store, appID, processName string
	attributes, env                         []string
}

func (a *app) gamesAddCommand() *cobra.Command {
	var flags addFlags
	cmd := &cobra.Command{
		Use:   "add NAME [-- COMMAND…]",
		Short: "Add a game to a campaign file",
		Example: "  brewrun games add cellar -- ./build/cellar --windowed\n  brewrun games add rimworld --store steam --app-id 294100\n" +
			"  brewrun games add story --engine twine --set path=story.html",
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			block, err := flags.block(args[0], args[1:])
			if err != nil {
				return err
			}
			return a.addGames(flags.file, block, args[:1])
		},
	}
	registerCampaignFile(cmd, &flags.file)
	cmd.Flags().StringVar(&flags.engine, "engine", "gabp", "the `ENGINE` that plays it")
	cmd.Flags().StringArrayVar(&flags.attributes, "set", nil, "set an attribute of the game block, as `NAME=VALUE`")
	cmd.Flags().StringArrayVar(&flags.env, "env", nil, "give the game an environment variable, as `NAME=VALUE`")
	cmd.Flags().StringVar(&flags.store, "store", "", "start it through a `STORE`: steam, steam_url or epic; COMMAND is then only arguments")
	cmd.Flags().StringVar(&flags.appID, "app-id", "", "the store's `ID` for it")
	cmd.Flags().StringVar(&flags.processName, "process-name", "", "the `NAME` of the program that the store starts")
	return cmd
}

func registerCampaignFile(cmd *cobra.Command, file *string) {
	cmd.Flags().StringVar(file, "file", defaultCampaign, "add to this campaign `FILE`, creating it if need be")
}

var bareValue = engines.Pattern(`^(true|false|0|-?[1-9]\d*)$`)

func (f addFlags) block(name string, command []string) (string, error) {
	attributes, attributesErr := assigned("--set", f.attributes)
	env, envErr := assigned("--env", f.env)
	if err := errors.Join(attributesErr, envErr); err != nil {
		return "", err
	}
	var w hcl.Writer
	var err error
	w.Block("game", name, func() {
		w.Text("engine", f.engine)
		for _, key := range slices.Sorted(maps.Keys(attributes)) {
			switch value := attributes[key]; {
			case !hclsyntax.ValidIdentifier(key):
				err = fmt.Errorf("--set: %q is not the name of an attribute", key)
			case bareValue().MatchString(value):
				w.Expression(key, value)
			default:
				w.Expression(key, hcl.Quote(value))
			}
		}
		if len(command)+len(env) > 0 || f.store+f.appID+f.processName != "" {
			w.Block("launch", "", func() { f.launch(&w, command, env) })
		}
	})
	return w.String(), err
}

func (f addFlags) launch(w *hcl.Writer, command []string, env map[string]string) {
	w.Text("store", f.store)
	w.Text("app_id", f.appID)
	w.Text("process_name", f.processName)
	if f.store != "" {
		w.List("args", command)
	} else if len(command) > 0 {
		// The command was typed here, but is read from the campaign's folder.
		here, _ := os.Getwd()
		folder, _ := filepath.Abs(filepath.Dir(f.file))
		if back, err := filepath.Rel(folder, here); err == nil && back != "." {
			if back = filepath.ToSlash(back); strings.ContainsAny(command[0], `/\`) && !filepath.IsAbs(command[0]) {
				command[0] = back + "/" + strings.TrimPrefix(command[0], "./")
			}
			defer w.Text("dir", back)
		}
		w.List("command", command)
	}
	w.Map("env", env)
}

func (a *app) addGames(file, blocks string, names []string) error {
	options, err := a.loadOptions(loadFlags{})
	if err != nil {
		return err
	}
	text, diags := hcl.AppendGames(file, blocks, options)
	if len(diags) > 0 {
		a.say(a.stderr, "Nothing was written, because "+file+" would have problems:\n\n")
		return a.refuse(diags)
	}
	if err = createFile(file, text); errors.Is(err, fs.ErrExist) {
		err = replaceFile(file, text)
	}
	if err == nil {
		a.say(a.stdout, fmt.Sprintf("Added %s to %s. Check it with: brewrun games doctor %[2]s\n", strings.Join(names, ", "), file))
	}
	return err
}

func (a *app) gamesImportCommand() *cobra.Command {
	var file string
	cmd := &cobra.Command{
		Use:   "import [CONFIG.json]",
		Short: "Add the games of a GABS configuration (~/.gabs/config.json unless given) to a campaign file",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			home, _ := os.UserHomeDir()
			config := append(args, filepath.Join(home, ".gabs", "config.json"))[0]
			if info, err := os.Stat(config); err == nil && info.IsDir() {
				config = filepath.Join(config, "config.json")
			}
			imported, err := gabs.Import(config)
			if err != nil {
				return engines.AsError(err, engines.CodeBadArguments)
			}
			for _, note := range imported.Notes {
				a.say(a.stderr, "Note: "+note+"\n")
			}
			return a.addGames(file, imported.Blocks, imported.Games)
		},
	}
	registerCampaignFile(cmd, &file)
	return cmd
}
