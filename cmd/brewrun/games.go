package main

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/resident"
	"github.com/brewrun/brewrun/steps"
)

const defaultCampaign = "campaign.hcl"

func (a *app) gamesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "games",
		Short: "List, add and check a campaign's games, and keep one running between commands",
		Long: "List, add and check a campaign's games, and keep one running between commands.\n\n" +
			"CAMPAIGN is " + defaultCampaign + " unless given, or else the working directory.",
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return engines.Errorf(engines.CodeBadArguments, "there is no command %q", "games "+args[0]).WithHint("%s", steps.Suggest(args[0], commandNames(cmd)))
			}
			_ = cmd.Help()
			return exitUsage
		},
	}
	cmd.AddCommand(a.gamesListCommand(), a.gamesShowCommand(), a.gamesAddCommand(), a.gamesImportCommand(),
		a.gamesStartCommand(), a.gamesHostCommand(), a.gamesEndCommand(false), a.gamesEndCommand(true), a.gamesStatusCommand(), a.gamesDoctorCommand())
	return cmd
}

// gameQuery is the [GAME] [CAMPAIGN] of a command. Either may be empty.
type gameQuery struct {
	game, campaign string
	load           loadFlags
}

// command builds a subcommand that fills in the query before it runs.
func (q *gameQuery) command(name, short string, run func(cmd *cobra.Command) error) *cobra.Command {
	cmd := &cobra.Command{
		Use: name + " [GAME] [CAMPAIGN]", Short: short, Args: cobra.MaximumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			// They may come in either order.
			args = append(args, "", "")
			if q.game, q.campaign = args[0], args[1]; namesCampaign(q.game) && !namesCampaign(q.campaign) {
				q.game, q.campaign = q.campaign, q.game
			}
			return run(cmd)
		},
	}
	q.load.register(cmd)
	cmd.Flags().Lookup("profile").Usage = "use this `PROFILE` instead of the game's default"
	return cmd
}

func namesCampaign(arg string) bool {
	files, isFolder := hcl.FilesIn(arg)
	return strings.EqualFold(filepath.Ext(arg), ".hcl") || strings.ContainsAny(arg, `/\`) || isFolder && len(files) > 0
}

func (q *gameQuery) path() string {
	if _, err := os.Stat(defaultCampaign); err == nil {
		return cmp.Or(q.campaign, defaultCampaign)
	}
	return cmp.Or(q.campaign, ".")
}

func (q *gameQuery) pick(campaigns []*hcl.Campaign) ([]*hcl.Game, error) {
	var all []*hcl.Game
	for _, campaign := range campaigns {
		all = append(all, campaign.Games...)
	}
	picked := slices.DeleteFunc(slices.Clone(all), func(game *hcl.Game) bool { return q.game != "" && game.Name != q.game })
	switch {
	case len(all) == 0:
		return nil, engines.Errorf(engines.CodeBadArguments, "%s declares no game", q.path()).WithHint("Add one with: brewrun games add NAME -- COMMAND")
	case len(picked) == 0:
		return nil, engines.Errorf(engines.CodeBadArguments, "%s declares no game %q", q.path(), q.game).WithHint("%s", steps.Suggest(q.game, hcl.Names(all)))
	}
	return picked, nil
}

func (a *app) declaredGames(q *gameQuery) ([]*hcl.Game, error) {
	campaigns, err := a.load([]string{q.path()}, q.load)
	if err != nil {
		return nil, err
	}
	return q.pick(campaigns)
}

// settle applies the query's profile and the inputs, each NAME=VALUE, to its one game.
func (a *app) settle(q *gameQuery, assignments []string) (*hcl.Setup, error) {
	games, err := a.declaredGames(q)
	if err != nil {
		return nil, err
	}
	if len(games) > 1 {
		return nil, engines.Errorf(engines.CodeBadArguments, "say which game").WithHint("%s", steps.Suggest("", hcl.Names(games)))
	}
	given, err := assigned("--input", assignments)
	if err != nil {
		return nil, err
	}
	inputs := map[string]any{}
	for name, value := range given {
		inputs[name] = value
	}
	return games[0].Setup(q.load.profile, inputs)
}

// slots finds where games may be running. A game can be found and stopped even
// if its campaign has since been broken or deleted, or is somewhere else.
func (a *app) slots(q *gameQuery) (slots []resident.Slot, err error) {
	options, err := a.loadOptions(q.load)
	if err != nil {
		return nil, err
	}
	campaigns, diags := hcl.Load([]string{q.path()}, options)
	games, unknown := q.pick(campaigns)
	for _, game := range games {
		slots = append(slots, runner.SlotOf(game))
	}
	anywhere := q.campaign == "" && len(slots) == 0
	path := resident.SlotOf(campaigns[0].Path, "").File
	for _, slot := range resident.All() {
		inCampaign := slot.File == path || filepath.Dir(slot.File) == path
		if (inCampaign || anywhere && q.game != "") && (q.game == "" || q.game == slot.Game) && !slices.Contains(slots, slot) {
			slots = append(slots, slot)
		}
	}
	if len(slots) > 0 {
		return slots, nil
	}
	if err := a.refuse(diags); err != nil {
		return nil, err
	}
	return nil, unknown
}

// noteLeftRunning says which games will not get their fresh start.
func (a *app) noteLeftRunning(planned []runner.Planned) {
	noted := map[*hcl.Game]bool{}
	for _, one := range planned {
		if setup := one.Declared.Setup; !noted[setup.Game] && runner.LeftRunning(setup) {
			noted[setup.Game] = true
			a.say(a.stderr, "Playing the copy of "+setup.Game.Name+" that was left running. For fresh starts: brewrun games stop "+setup.Game.Name+"\n")
		}
	}
}
