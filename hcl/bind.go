package hcl

import (
	"context"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/steps"
	"github.com/brewrun/brewrun/steps/condition"
)

// Bind is a flow that stands in for a step on one game.
type Bind struct {
	Block
	Steps []Node

	game   *Game
	block  *hclsyntax.Block
	result attributes[bindResult]
}

type bindResult struct {
	Result any `json:"result,omitempty"`
}

// Enter returns the scope of one run of the binding. Its results are its own.
func (b *Bind) Enter(args map[string]any) *Scope {
	return b.game.NewScope().with(condition.Args, fromPlain(args))
}

// Result evaluates the binding's result once its steps have run.
func (b *Bind) Result(scope *Scope) (any, error) {
	resolved, err := b.result.resolve(scope)
	return resolved.Result, err
}

func notRunning(context.Context, map[string]any) (any, error) {
	return nil, engines.Errorf(engines.CodeInternal, "the game is not running")
}

// declareBinds comes before any planning, because bindings change what the game can do.
func (l *loader) declareBinds(game *Game, names uniqueNames) []*Bind {
	var bindable []string
	for _, def := range l.options.Steps {
		if def.Bindable() {
			bindable = append(bindable, def.Name)
		}
	}
	var binds []*Bind
	for _, block := range blocksOf(game.block, "bind") {
		name, ok := names.named(block, l.found)
		if !ok {
			continue
		}
		if def := l.options.Steps.Find(name); def == nil || !def.Bindable() {
			l.found.add(block.LabelRanges[0], "Unknown step", "There is no step %q that can be bound. %s", name, steps.Suggest(name, bindable))
			continue
		}
		game.Binds[name] = &Bind{Block: Block{name, l.sourceAt(block.Range())}, game: game, block: block}
		binds = append(binds, game.Binds[name])
	}
	return binds
}

func (l *loader) planBind(game *Game, bind *Bind) {
	def := l.options.Steps.Find(bind.Name)
	args := map[string]cty.Value{}
	for name := range def.BindingArgs(nil) {
		args[name] = cty.DynamicVal
	}
	plan := l.newPlanner(game, game.NewScope().with(condition.Args, cty.ObjectVal(args)))
	plan.windowless = "a game's reset or bind block"
	bind.Steps = plan.body(bind.block)
	bind.result = planAttributes[bindResult](plan, bind.block)
	if def.BindingNeedsResult() && bind.block.Body.Attributes["result"] == nil {
		l.found.add(bind.block.DefRange(), "Missing attribute", `bind %q needs "result", which the step is judged by.`, bind.Name)
	}
}
