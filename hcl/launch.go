package hcl

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/steps"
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
	launch := &launchBlock{layer: layer{Dir: engines.Path(scope.dir(block.Range()))}}
	complete := scope.decode(block, l.found, nil, launch).complete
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
		return steps.Invalid("command", `Give the program and its arguments, such as command = ["./game", "--windowed"], or a store and an app_id.`)
	case b.Store != "" && b.Command != nil:
		return steps.Invalid("command", "A store starts the game itself. Give arguments with args.")
	case (b.Store == "") != (b.AppID == ""):
		return steps.Invalid("app_id", "store and app_id go together.")
	}
	return nil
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
			return steps.Invalid("env", "%q is not the name of an environment variable.", name)
		case strings.HasPrefix(upper, "GABP_"), strings.HasPrefix(upper, "GABS_"):
			return steps.Invalid("env", "brewrun sets the GABP_ and GABS_ variables itself, so %q cannot be given.", name)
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
			Command []string         `json:"command"`
			Timeout engines.Duration `json:"timeout,omitempty"`
		}
		dir := game.NewScope().dir(block.Range())
		hook.Dir = engines.Path(dir)
		names.single(block, l.found)
		noBlocks(block, l.found)
		if game.NewScope().decode(block, l.found, nil, &hook).complete && len(hook.Command) == 0 {
			place(block, "Invalid hook", steps.Invalid("command", "The command is empty."), l.found)
		}
		place(block, "Invalid hook", hook.checkEnv(), l.found)
		command := engines.Command{Argv: located(hook.Command, dir)}
		hook.applyTo(&command)
		hooks[block.Type] = engines.Hook{Command: command, Timeout: hook.Timeout}
	}
	return hooks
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
	place(block, "Invalid profile", profile.layer.checkEnv(), l.found)
	if y := profile.layer; game.launch == nil && (len(y.Args)+len(y.Env)+len(y.UnsetEnv)+len(y.hooks) > 0 || y.Dir != "") {
		l.found.add(block.DefRange(), "Invalid profile", "This game has no launch block, so arguments, environment and hooks would do nothing.")
	}
	if l.found.count == before && game.config.Check(game.launch != nil) == nil {
		place(block, "Invalid profile", profile.config.Check(game.launch != nil), l.found)
	}
	return profile
}
