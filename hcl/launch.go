package hcl

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/brewrun/brewrun/engines"
)

// layer is what a launch block, a profile or an input adds to a command.
type layer struct {
	Args     []string          `json:"args,omitempty"`
	Env      map[string]string `json:"env,omitempty"`
	UnsetEnv []string          `json:"unset_env,omitempty"`
	Dir      engines.Path      `json:"dir,omitempty"`

	hooks map[string]engines.Hook
}

type launchBlock struct {
	layer
	Command     []string         `json:"command,omitempty"`
	Store       string           `json:"store,omitempty" enum:"steam,steam_url,epic"`
	AppID       string           `json:"app_id,omitempty"`
	ProcessName string           `json:"process_name,omitempty"`
	Grace       engines.Duration `json:"grace,omitempty"`
}

var hookNames = []string{engines.HookBeforeStart, engines.HookAfterExit, engines.HookStatus, engines.HookStop, engines.HookKill}

func (l *loader) loadLaunch(game *Game, block *hclsyntax.Block) *launchBlock {
	scope := game.launchScope()
	launch := &launchBlock{}
	complete := scope.decode(block, l.found, nil, launch).complete
	if launch.Store == "" { // a store's game runs in its own folder
		launch.Dir = cmp.Or(launch.Dir, engines.Path(scope.dir(block.Range())))
	}
	launch.hooks = l.loadHooks(game, block)
	launch.Command = located(launch.Command, scope.dir(block.Range()))
	if complete {
		place(block, "Invalid launch", cmp.Or(launch.check(), launch.checkEnv()), l.found)
	}
	return launch
}

func (b *launchBlock) check() error {
	switch {
	case b.Store == "" && (len(b.Command) == 0 || b.Command[0] == ""):
		return engines.Invalid("command", `Give the program and its arguments, such as command = ["./game", "--windowed"], or a store and an app_id.`)
	case b.Store != "" && b.Command != nil:
		return engines.Invalid("command", "A store starts the game itself. Give arguments with args.")
	case (b.Store == "") != (b.AppID == ""):
		return engines.Invalid("app_id", "store and app_id go together.")
	case b.Store == "" && b.ProcessName != "":
		return engines.Invalid("process_name", "Only a store launch needs this. brewrun follows every process that a command starts.")
	case b.Store != "" && b.Store != engines.StoreEpic && strings.Trim(b.AppID, "0123456789") != "":
		return engines.Invalid("app_id", "A Steam app id is a number, such as the 480 in store.steampowered.com/app/480.")
	case b.opensURL() && b.ProcessName == "" && (!b.hasHook(engines.HookStatus) || !b.hasHook(engines.HookStop) && !b.hasHook(engines.HookKill)):
		return engines.Invalid("store", "brewrun could not find or stop this game. Set process_name, or give a status hook and a stop or kill hook.")
	}
	return b.checkDelivered(b.layer)
}

func (b *launchBlock) opensURL() bool {
	return b != nil && (b.Store == engines.StoreSteamURL || b.Store == engines.StoreEpic)
}

// checkDelivered refuses what a store's URL would drop.
func (b *launchBlock) checkDelivered(added layer) error {
	if b.opensURL() && added.changesCommand() {
		return engines.Invalid("", `A %s launch passes no arguments, environment or folder to the game. Set them in the store's client, or use a command or store = "steam".`, b.Store)
	}
	return nil
}

func (y layer) changesCommand() bool {
	return len(y.Args)+len(y.Env)+len(y.UnsetEnv) > 0 || y.Dir != ""
}

func (y layer) hasHook(name string) bool {
	_, ok := y.hooks[name]
	return ok
}

// located makes a program's path absolute. A bare name is left to be found on PATH.
func located(command []string, dir string) []string {
	if len(command) > 0 && strings.ContainsAny(command[0], `/\`) {
		command[0] = resolve(dir, command[0])
	}
	return command
}

var envName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func (y layer) checkEnv() error {
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(y.Env)), y.UnsetEnv) {
		switch upper := strings.ToUpper(name); {
		case !envName.MatchString(name):
			return engines.Invalid("env", "%q is not the name of an environment variable.", name)
		case strings.HasPrefix(upper, "GABP_"), strings.HasPrefix(upper, "GABS_"):
			return engines.Invalid("env", "brewrun sets the GABP_ and GABS_ variables itself, so %q cannot be given.", name)
		}
	}
	return nil
}

func (l *loader) loadHooks(game *Game, parent *hclsyntax.Block) map[string]engines.Hook {
	hooks, names := map[string]engines.Hook{}, uniqueNames{}
	for _, block := range parent.Body.Blocks {
		if !slices.Contains(hookNames, block.Type) {
			unknownBlock(block, parent.Type, hookNames, l.found)
			continue
		}
		var hook struct {
			layer
			Command      []string         `json:"command"`
			Timeout      engines.Duration `json:"timeout,omitempty"`
			RunningCodes []int            `json:"running_codes,omitempty"`
			StoppedCodes []int            `json:"stopped_codes,omitempty"`
		}
		dir := game.NewScope().dir(block.Range())
		hook.Dir = engines.Path(dir)
		names.single(block, l.found)
		noBlocks(block, l.found)
		if game.NewScope().decode(block, l.found, nil, &hook).complete && len(hook.Command) == 0 {
			place(block, "Invalid hook", engines.Invalid("command", "The command is empty."), l.found)
		}
		place(block, "Invalid hook", hook.checkEnv(), l.found)
		command := engines.Command{Argv: located(hook.Command, dir)}
		hook.applyTo(&command)
		hooks[block.Type] = engines.Hook{Command: command, Timeout: hook.Timeout, RunningCodes: hook.RunningCodes, StoppedCodes: hook.StoppedCodes}
		place(block, "Invalid hook", checkCodes(block.Type, hooks[block.Type]), l.found)
	}
	return hooks
}

func checkCodes(name string, hook engines.Hook) error {
	running, stopped := hook.Codes()
	switch {
	case name != engines.HookStatus && len(hook.RunningCodes)+len(hook.StoppedCodes) > 0:
		return engines.Invalid("", "Only a status hook has running_codes and stopped_codes.")
	case slices.ContainsFunc(running, func(code int) bool { return slices.Contains(stopped, code) }):
		return engines.Invalid("", "One exit status cannot mean both running (%v) and stopped (%v).", running, stopped)
	}
	return nil
}

// applyTo lets a later layer override an earlier one.
func (y layer) applyTo(command *engines.Command) {
	command.Argv = slices.Concat(command.Argv, y.Args)
	command.Dir = cmp.Or(string(y.Dir), command.Dir)
	if command.Env == nil {
		command.Env = map[string]string{}
	}
	for _, name := range y.UnsetEnv {
		delete(command.Env, name)
	}
	command.Unset = append(command.Unset, y.UnsetEnv...)
	maps.Copy(command.Env, y.Env)
}

// Profile is a named way of starting a game.
type Profile struct {
	Block
	Description string `json:"description,omitempty"`

	layer  layer
	config engines.Config
}

// A profile may also override the engine's own attributes, such as a viewport.
func (l *loader) loadProfile(game *Game, engine engines.Engine, name string, block *hclsyntax.Block) *Profile {
	profile := &Profile{Block: Block{name, l.sourceAt(block.Range())}, config: engine.NewConfig()}
	before := l.found.count
	game.NewScope().decodeGiven(game.block, l.found, gameOwnAttributes, &Game{}, profile.config)
	l.loadConfigBlocks(game, profile.config)
	game.launchScope().decodeGiven(block, l.found, nil, profile, &profile.layer, profile.config)
	profile.layer.hooks = l.loadHooks(game, block)
	place(block, "Invalid profile", cmp.Or(profile.layer.checkEnv(), game.launch.checkDelivered(profile.layer)), l.found)
	if game.launch == nil && (profile.layer.changesCommand() || len(profile.layer.hooks) > 0) {
		l.found.add(block.DefRange(), "Invalid profile", "This game has no launch block, so arguments, environment and hooks would do nothing.")
	}
	if l.found.count == before && game.config.Check(game.launch != nil) == nil {
		place(block, "Invalid profile", profile.config.Check(game.launch != nil), l.found)
	}
	return profile
}
