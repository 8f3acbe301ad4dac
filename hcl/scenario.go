package hcl

import (
	"fmt"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/steps"
	"github.com/brewrun/brewrun/steps/condition"
)

// Scenario is a scenario block, or one instance of a block with for_each.
type Scenario struct {
	Block
	Rules
	// Key is the for_each key.
	Key         string
	Setup       *Setup
	Description string           `json:"description,omitempty"`
	Tags        []string         `json:"tags,omitempty"`
	Skip        string           `json:"skip,omitempty"`
	Timeout     engines.Duration `json:"timeout,omitempty"`
	Retries     *int             `json:"retries,omitempty" min:"0" max:"100"`
	// FirstWindow is the lease of its first window. With one, it holds a shared game only for its windows and single steps.
	FirstWindow *Lease

	written *writtenScenario
	// each is each.value.
	each cty.Value
}

// writtenScenario is what the instances of one block share.
type writtenScenario struct {
	campaign *Campaign
	at       hcl.Range
	// block is nil in a long file, and is then parsed again for each attempt.
	block *hclsyntax.Block
}

// DefaultScenarioTimeout is the time limit of a scenario that states none.
const DefaultScenarioTimeout = time.Hour

const maxScenarios = 100_000

// NewScope returns the scope of one attempt.
func (s *Scenario) NewScope() *Scope {
	scope := s.written.campaign.NewScope()
	switch {
	case s.each == cty.NilVal:
		return scope
	case !s.each.IsKnown():
		return scope.with(condition.Each, cty.DynamicVal)
	}
	return scope.with(condition.Each, cty.ObjectVal(map[string]cty.Value{"key": cty.StringVal(s.Key), "value": s.each}))
}

// Script plans the scenario's steps and those of its teardown.
func (s *Scenario) Script() (body, teardown []Node) {
	l, block := s.written.campaign.replanner(), s.written.block
	defer l.mustHaveFoundNothing()
	if block == nil {
		block = l.blocksAt(s.written.at, l.found)[0]
	}
	plan := l.newPlanner(nil, s.NewScope())
	plan.labels = nil
	return plan.script(block)
}

func (p planner) script(block *hclsyntax.Block) (body, teardown []Node) {
	body, p.firstWindow = p.body(block, "invariant", "teardown"), nil
	names := uniqueNames{}
	for _, inner := range blocksOf(block, "teardown") {
		if names.single(inner, p.found) {
			p.scope.decode(inner, p.found, nil)
			teardown = p.body(inner)
		}
	}
	return body, teardown
}

type scenarioChoices struct {
	Game    string         `json:"game,omitempty"`
	Profile string         `json:"profile,omitempty"`
	Inputs  map[string]any `json:"inputs,omitempty"`
}

func (l *loader) loadScenarios(block *hclsyntax.Block) {
	if !isStandIn(block) {
		l.loadScenario(block, &writtenScenario{l.Campaign, block.Range(), block})
		return
	}
	for _, block := range l.blocksAt(block.Range(), l.found) {
		written := &writtenScenario{l.Campaign, block.Range(), nil}
		if block.Body.Attributes["for_each"] != nil {
			written.block = block // its list may be far longer than its steps
		}
		l.loadScenario(block, written)
	}
}

func (l *loader) loadScenario(block *hclsyntax.Block, written *writtenScenario) {
	name, ok := l.names.named(block, l.found)
	if !ok {
		return
	}
	source := l.sourceAt(block.DefRange())
	for _, scenario := range l.instances(block) {
		if len(l.Scenarios) == maxScenarios {
			l.found.add(block.DefRange(), "Too many scenarios", "A campaign may expand to %d scenarios.", maxScenarios)
			return
		}
		scenario.Block, scenario.written, scenario.Timeout = Block{name, source}, written, engines.Duration(DefaultScenarioTimeout)
		l.planScenario(scenario, block)
		l.Scenarios = append(l.Scenarios, scenario)
	}
}

// instances expands for_each. Where that fails, one instance with unknown values is left to check the steps with.
func (l *loader) instances(block *hclsyntax.Block) []*Scenario {
	attribute := block.Body.Attributes["for_each"]
	if attribute == nil {
		return []*Scenario{{}}
	}
	unknown := []*Scenario{{each: cty.DynamicVal}}
	collection, at := l.NewScope().evaluate(attribute.Expr, l.found), attribute.Expr.Range()
	switch {
	case collection.ContainsMarked():
		l.found.add(at, "Invalid for_each", "Its keys name scenarios and files, so it cannot hold a sensitive value.")
		return unknown
	case !collection.IsWhollyKnown():
		return unknown
	case !collection.IsNull() && collection.CanIterateElements() && len(l.Scenarios)+collection.LengthInt() > maxScenarios:
		l.found.add(at, "Too many scenarios", "A campaign may expand to %d scenarios.", maxScenarios)
		return unknown
	case collection.IsNull() || !collection.CanIterateElements() || collection.LengthInt() == 0:
		l.found.add(at, "Invalid for_each", "It must be a list or a map with at least one item.")
		return unknown
	}
	keyed := collection.Type().IsObjectType() || collection.Type().IsMapType()
	var scenarios []*Scenario
	taken := map[string]bool{}
	for key, value := range collection.Elements() {
		if !keyed {
			key = cty.NumberIntVal(int64(len(scenarios)))
			if value.Type().IsPrimitiveType() && !value.IsNull() {
				key = value
			}
		}
		text := fmt.Sprint(toPlain(key))
		if taken[text] {
			l.found.add(at, "Invalid for_each", "It holds %q twice.", text)
			return unknown
		}
		taken[text] = true
		scenarios = append(scenarios, &Scenario{Key: text, each: value})
	}
	return scenarios
}

func (l *loader) planScenario(scenario *Scenario, block *hclsyntax.Block) {
	scope := scenario.NewScope()
	var choices scenarioChoices
	decoded := scope.decode(block, l.found, []string{"for_each"}, scenario, &choices)
	if _, isBool := decoded.given["skip"].(bool); isBool {
		place(block, "Invalid value", engines.Invalid("skip", `skip takes the reason, such as skip = "the boss is not built yet", or null.`), l.found)
	}
	var game *Game
	if _, known := decoded.given["game"]; known || block.Body.Attributes["game"] == nil {
		game = l.gameOf(block, choices.Game)
	}
	if game != nil {
		if choices.Profile == "" && named(game.Profiles, l.options.Profile) != nil {
			choices.Profile = l.options.Profile
		}
		var err error
		scenario.Setup, err = l.sharedSetup(game, choices)
		place(block, "Invalid scenario", err, l.found)
	}
	plan := l.newPlanner(game, scope)
	plan.firstWindow = &scenario.FirstWindow
	plan.script(block)
	scenario.Invariants = plan.invariants(block)
}

type setupKey struct {
	game            *Game
	profile, inputs string
}

// sharedSetup gives scenarios that start their game alike the same Setup.
func (l *loader) sharedSetup(game *Game, choices scenarioChoices) (*Setup, error) {
	key := setupKey{game, choices.Profile, fmt.Sprintf("%#v", choices.Inputs)}
	if setup := l.setups[key]; setup != nil {
		return setup, nil
	}
	setup, err := game.Setup(choices.Profile, choices.Inputs)
	if err == nil {
		l.setups[key] = setup
	}
	return setup, err
}

// gameOf returns nil if the game is unknown or broken, which has then been reported.
func (l *loader) gameOf(block *hclsyntax.Block, name string) *Game {
	game := l.Game(name)
	switch {
	case name == "" && len(l.Games) == 1:
		game = l.Games[0]
	case len(l.Games) == 0:
		l.found.add(block.DefRange(), "No game", `The campaign has no game. Declare one: game "NAME" { engine = … }.`)
	case name == "":
		l.found.add(block.DefRange(), "Missing attribute", `With several games, a scenario needs "game". %s`, steps.Suggest("", Names(l.Games)))
	case game == nil:
		place(block, "Unknown game", engines.Invalid("game", "There is no game %q. %s", name, steps.Suggest(name, Names(l.Games))), l.found)
	}
	if game == nil || game.config == nil {
		return nil
	}
	return game
}
