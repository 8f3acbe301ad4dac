package hcl

import (
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/steps"
)

// Game is a game block.
type Game struct {
	Block
	Rules
	Campaign *Campaign
	// Engine is the engine's main name.
	Engine         string
	Description    string           `json:"description,omitempty"`
	DefaultProfile string           `json:"default_profile,omitempty"`
	Instances      int              `json:"instances,omitempty" min:"1"`
	Reuse          bool             `json:"reuse,omitempty"`
	StartTimeout   engines.Duration `json:"start_timeout,omitempty"`
	StepTimeout    engines.Duration `json:"step_timeout,omitempty"`
	// Ready is awaited before the first step.
	Ready *steps.Condition `json:"ready,omitempty"`
	// Endings is true where the game is meant to end.
	Endings  *steps.Condition `json:"endings,omitempty"`
	Profiles []*Profile
	Inputs   []*Input
	// Reset stands in for a fresh start on a game that is attached or reused.
	Reset []Node
	Binds map[string]*Bind

	block  *hclsyntax.Block
	config engines.Config
	launch *launchBlock
	// root is the folder of the game's relative paths, if that is not its file's.
	root string
}

// The time limits of a game that states none.
const (
	DefaultStartTimeout = time.Minute
	DefaultStepTimeout  = 30 * time.Second
)

// NewScope is the scope of the game's reset steps, and of steps that no scenario holds.
func (g *Game) NewScope() *Scope {
	scope := g.Campaign.NewScope()
	scope.root = g.root
	return scope
}

// Prototype says what the game can do, as far as that is known before it starts.
func (g *Game) Prototype() steps.Game {
	bindings := map[string]steps.Binding{}
	for step := range g.Binds {
		bindings[step] = notRunning
	}
	return steps.Game{Engine: g.Engine, Session: g.config.Prototype(), Bindings: bindings}
}

var (
	gameBlocks        = []string{"launch", "profile", "input", "invariant", "reset", "bind"}
	gameOwnAttributes = []string{"engine", "root"}
)

func (l *loader) loadGame(block *hclsyntax.Block) {
	name, ok := l.names.named(block, l.found)
	if !ok {
		return
	}
	game := &Game{
		Block: Block{name, l.sourceAt(block.Range())}, Campaign: l.Campaign, block: block, Binds: map[string]*Bind{},
		StartTimeout: engines.Duration(DefaultStartTimeout), StepTimeout: engines.Duration(DefaultStepTimeout),
	}
	l.Games = append(l.Games, game)
	engine := l.engineOf(game)
	if engine == nil {
		return
	}
	game.Engine, game.config = engine.Names()[0], engine.NewConfig()
	complete := game.NewScope().decode(block, l.found, gameOwnAttributes, game, game.config).complete
	complete = l.loadConfigBlocks(game, game.config) && complete
	l.loadLaunching(game, engine)
	if complete {
		place(block, "Invalid game", game.config.Check(game.launch != nil), l.found)
	}
	if game.DefaultProfile != "" && named(game.Profiles, game.DefaultProfile) == nil {
		place(block, "Unknown profile", game.unknownProfile("default_profile", game.DefaultProfile), l.found)
	}
	l.loadBehaviour(game)
}

// engineOf reads the attributes that the others depend on.
func (l *loader) engineOf(game *Game) engines.Engine {
	var head struct {
		Engine string       `json:"engine" doc:"It says what kind of game this is."`
		Root   engines.Path `json:"root,omitempty"`
	}
	others := slices.DeleteFunc(slices.Collect(maps.Keys(game.block.Body.Attributes)), func(name string) bool { return slices.Contains(gameOwnAttributes, name) })
	before := l.found.count
	complete := l.NewScope().decode(game.block, l.found, others, &head).complete
	game.root = string(head.Root)
	var names []string
	for _, engine := range l.options.Engines {
		if names = append(names, engine.Names()...); slices.Contains(engine.Names(), head.Engine) {
			return engine
		}
	}
	switch {
	case game.block.Body.Attributes["engine"] == nil && l.found.count == before:
		l.found.add(game.block.DefRange(), "Missing attribute", `game needs "engine". %s`, steps.Suggest("", names))
	case complete:
		place(game.block, "Unknown engine", engines.Invalid("engine", "There is no engine %q. %s", head.Engine, steps.Suggest(head.Engine, names)), l.found)
	}
	return nil
}

// loadConfigBlocks decodes the labelled blocks that the engine declares, and refuses unknown ones.
func (l *loader) loadConfigBlocks(game *Game, config engines.Config) bool {
	fields := slices.DeleteFunc(slices.Clone(steps.Fields(reflect.TypeOf(config))), func(field steps.Field) bool { return !field.Block })
	values, names, complete := map[string]map[string]any{}, uniqueNames{}, true
	for _, block := range game.block.Body.Blocks {
		field, isOwn := steps.FindField(fields, block.Type)
		if !isOwn {
			if !slices.Contains(gameBlocks, block.Type) {
				unknownBlock(block, "a "+game.Engine+" game", append(steps.FieldNames(fields), gameBlocks...), l.found)
			}
			continue
		}
		name, ok := names.named(block, l.found)
		noBlocks(block, l.found)
		decoded := game.NewScope().decode(block, l.found, nil, reflect.New(field.Type.Elem()).Interface())
		if values[field.Name] == nil {
			values[field.Name] = map[string]any{}
		}
		values[field.Name][name] = decoded.given
		complete = complete && ok && decoded.complete && game.NewScope().decoder(block.Range()).Set(config, field, values[field.Name]) == nil
	}
	return complete
}

func (l *loader) loadLaunching(game *Game, engine engines.Engine) {
	names := uniqueNames{}
	for _, block := range blocksOf(game.block, "launch") {
		if names.single(block, l.found) {
			game.launch = l.loadLaunch(game, block)
		}
	}
	for _, block := range blocksOf(game.block, "profile") {
		if name, ok := names.named(block, l.found); ok {
			game.Profiles = append(game.Profiles, l.loadProfile(game, engine, name, block))
		}
	}
	for _, block := range blocksOf(game.block, "input") {
		if name, ok := names.named(block, l.found); ok {
			game.Inputs = append(game.Inputs, l.loadInput(game, name, block))
		}
	}
	l.checkInputsApart(game)
}

func (l *loader) loadBehaviour(game *Game) {
	names := uniqueNames{}
	binds := l.declareBinds(game, names)
	plan := l.newPlanner(game, game.NewScope())
	plan.checkConditions(game.block, map[string]*steps.Condition{"ready": game.Ready, "endings": game.Endings})
	game.Invariants = plan.invariants(game.block)
	plan.windowless = "a game's reset or bind block"
	for _, block := range blocksOf(game.block, "reset") {
		if names.single(block, l.found) {
			plan.scope.decode(block, l.found, nil)
			game.Reset = plan.body(block)
		}
	}
	for _, bind := range binds {
		l.planBind(game, bind)
	}
}

func blocksOf(parent *hclsyntax.Block, blockType string) []*hclsyntax.Block {
	return slices.DeleteFunc(slices.Clone(parent.Body.Blocks), func(block *hclsyntax.Block) bool { return block.Type != blockType })
}

// launchScope adds the names that only have a value at launch.
func (g *Game) launchScope() *Scope {
	builtins := g.Campaign.options.builtins()
	builtins["port"], builtins["token"] = cty.StringVal(engines.PortPlaceholder), cty.StringVal(engines.TokenPlaceholder)
	return g.NewScope().with("brewrun", cty.ObjectVal(builtins))
}
