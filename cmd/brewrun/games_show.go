package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/steps/condition"
)

type listedGame struct {
	Name        string   `json:"name"`
	Engine      string   `json:"engine"`
	State       string   `json:"state"`
	Description string   `json:"description,omitempty"`
	Profiles    []string `json:"profiles,omitempty"`
	Inputs      []string `json:"inputs,omitempty"`
}

func listed(game *hcl.Game) listedGame {
	state := string(runner.SlotOf(game).Read().State)
	if setup, _ := game.Setup("", nil); setup.Attached() {
		state = "attached"
	}
	return listedGame{game.Name, game.Engine, state, game.Description, hcl.Names(game.Profiles), hcl.Names(game.Inputs)}
}

func (a *app) gamesListCommand() *cobra.Command {
	var query gameQuery
	var asJSON bool
	cmd := query.command("list", "List a campaign's games", func(*cobra.Command) error {
		games, err := a.declaredGames(&query)
		if err != nil {
			return err
		}
		var all []listedGame
		rows := [][]string{{"GAME", "ENGINE", "STATE", "PROFILES", "INPUTS"}}
		for _, game := range games {
			one := listed(game)
			all = append(all, one)
			rows = append(rows, []string{one.Name, one.Engine, one.State, strings.Join(one.Profiles, ", "), strings.Join(one.Inputs, ", ")})
		}
		if asJSON {
			return a.printJSON(all)
		}
		a.sayTable(rows)
		return nil
	})
	cmd.Use = "list [CAMPAIGN]"
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (a *app) sayTable(rows [][]string) {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for _, cell := range row {
			fmt.Fprint(table, reporters.OneLine(a.mask.Text(cell)), "\t")
		}
		fmt.Fprintln(table)
	}
	_ = table.Flush()
	for line := range strings.Lines(text.String()) {
		a.say(a.stdout, strings.TrimRight(line, " \n")+"\n")
	}
}

func (a *app) gamesShowCommand() *cobra.Command {
	var query gameQuery
	var inputs []string
	cmd := query.command("show", "Show a game's profiles and inputs, and exactly what starting it would run", func(*cobra.Command) error {
		setup, err := a.settle(&query, inputs)
		if err == nil {
			rows := slices.Concat(gameRows(setup), launchRows(setup.Launch))
			a.sayTable(slices.DeleteFunc(rows, func(row []string) bool { return row[1] == "" }))
		}
		return err
	})
	registerInputs(cmd, &inputs)
	return cmd
}

func registerInputs(cmd *cobra.Command, inputs *[]string) {
	cmd.Flags().StringArrayVar(inputs, "input", nil, "set one of the game's inputs, as `NAME=VALUE`")
}

func gameRows(setup *hcl.Setup) [][]string {
	game := setup.Game
	rows := [][]string{
		{"game", game.Name}, {"description", game.Description}, {"declared at", fmt.Sprintf("%s:%d", game.Source.File, game.Source.Line)},
		{"engine", game.Engine}, {"state", listed(game).State},
	}
	for _, profile := range game.Profiles {
		name := profile.Name
		if name == setup.Profile {
			name += " (chosen)"
		}
		rows = append(rows, []string{"profile", strings.TrimSuffix(name+": "+profile.Description, ": ")})
	}
	for _, input := range game.Inputs {
		rows = append(rows, []string{"input", strings.TrimSuffix(fmt.Sprintf("%s (%s): %s", input.Name, inputTerms(input), input.Description), ": ")})
	}
	return rows
}

func inputTerms(input *hcl.Input) string {
	terms := []string{input.Type}
	if input.Enum != nil {
		terms = append(terms, "one of "+condition.Show(input.Enum))
	}
	if input.Min != nil {
		terms = append(terms, fmt.Sprint("at least ", *input.Min))
	}
	if input.Max != nil {
		terms = append(terms, fmt.Sprint("at most ", *input.Max))
	}
	if input.Pattern != nil {
		terms = append(terms, "matching "+input.Pattern.String())
	}
	if input.Default != nil {
		terms = append(terms, "default "+condition.Show(input.Default))
	}
	if input.Profiles != nil {
		terms = append(terms, "only with "+strings.Join(input.Profiles, " or "))
	}
	return strings.Join(terms, ", ")
}

var placeholders = strings.NewReplacer(engines.PortPlaceholder, "<port>", engines.TokenPlaceholder, "<token>")

func launchRows(spec *engines.LaunchSpec) [][]string {
	if spec == nil {
		return nil
	}
	rows := [][]string{
		{"store", strings.TrimSpace(spec.Store + " " + spec.AppID)}, {"process name", spec.ProcessName},
		{"command", commandLine(spec.Argv)}, {"dir", spec.Dir}, {"unset", strings.Join(spec.Unset, ", ")},
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Env)) {
		rows = append(rows, []string{"env", name + "=" + placeholders.Replace(spec.Env[name])})
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Hooks)) {
		rows = append(rows, []string{name + " hook", commandLine(spec.Hooks[name].Argv)})
	}
	return rows
}

func commandLine(argv []string) string {
	var words []string
	for _, arg := range argv {
		if strings.ContainsAny(cmp.Or(arg, " "), " \t\n") {
			arg = `"` + arg + `"`
		}
		words = append(words, placeholders.Replace(arg))
	}
	return strings.Join(words, " ")
}
