package hcl

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/steps"
	"github.com/brewrun/brewrun/steps/condition"
)

const (
	maxFlowDepth  = 32
	defaultRounds = 100
	// A flow of more steps is planned each time that it is played.
	largestKeptFlow = 32
)

// planner checks steps in the order that they will run. It is copied on the way into a block.
type planner struct {
	*loader
	// game is nil where it is not known.
	game  *steps.Game
	scope *Scope
	// labels counts the steps so far that have each label. It is nil where any result may exist.
	labels map[string]int
	window *Lease
	// windowless names the enclosing block, if it cannot hold a window.
	windowless  string
	flowsWithin []string
	// firstWindow is set to the lease of the first window met, unless it is nil.
	firstWindow **Lease
}

func (l *loader) newPlanner(game *Game, scope *Scope) planner {
	plan := planner{loader: l, scope: scope.with(condition.Result, cty.DynamicVal), labels: map[string]int{}}
	if game != nil {
		plan.game = new(game.Prototype())
	}
	return plan
}

var structureBlocks = []string{"window", "repeat", "use"}

// body plans the blocks inside parent, less those of the types that the caller reads itself.
func (p planner) body(parent *hclsyntax.Block, own ...string) []Node {
	hasSteps := slices.ContainsFunc(parent.Body.Blocks, func(block *hclsyntax.Block) bool { return !slices.Contains(own, block.Type) })
	if !hasSteps && parent.Body.Attributes["skip"] == nil && parent.Body.Attributes["result"] == nil {
		p.found.add(parent.DefRange(), "No steps", "This %s holds no step, so it would pass by doing nothing.", parent.Type)
	}
	return p.nodes(parent, parent.Body.Blocks, own)
}

func (p planner) nodes(parent *hclsyntax.Block, blocks hclsyntax.Blocks, own []string) (nodes []Node) {
	if !p.fits(parent, blocks) {
		return nil
	}
	for _, block := range blocks {
		switch {
		case slices.Contains(own, block.Type):
		case isStandIn(block):
			nodes = append(nodes, p.stretch(block, func(p planner) []Node { return p.nodes(parent, p.blocksAt(block.Range(), p.found), own) }))
		default:
			if node := p.node(block, own); node != nil {
				nodes = append(nodes, node)
			}
		}
	}
	return nodes
}

func (p planner) node(block *hclsyntax.Block, own []string) Node {
	switch def := p.options.Steps.Find(block.Type); {
	case def != nil:
		return p.step(def, block)
	case block.Type == "window":
		return p.windowNode(block)
	case block.Type == "repeat":
		return p.repeat(block)
	case block.Type == "use":
		return p.use(block)
	case block.Type == "invariant" || block.Type == "teardown":
		p.found.add(block.TypeRange, "Misplaced block", "%s belongs directly inside a scenario.", block.Type)
	default:
		advice := engines.DidYouMean(block.Type, slices.Concat(p.options.Steps.Names(), structureBlocks, own))
		p.found.add(block.TypeRange, "Unknown step", "There is no step %q. %s", block.Type, strings.TrimSpace(advice+" `brewrun steps` lists them."))
	}
	return nil
}

// LeaseNamer is the arguments of a step that may name a lease. Those that depend on a result are still zero.
type LeaseNamer interface {
	// CheckAmong is given the enclosing window's lease, or nil.
	CheckAmong(campaign *Campaign, window *Lease) error
}

func (p planner) step(def *steps.Def, block *hclsyntax.Block) Node {
	if len(block.Labels) > 1 {
		p.found.add(block.LabelRanges[1], "Wrong labels", "A step takes one name at most.")
	}
	noBlocks(block, p.found)
	p.checkResultsExist(block)
	call, complete := p.scope.decodeStep(def, block, p.found)
	step := &Step{Block: Block{call.Label, p.sourceAt(block.Range())}, Def: def, block: block}
	if complete {
		step.call, step.block = &call, nil
	}
	p.checkConditions(block, call.Conditions())
	step.seat = p.seatOf(block, call)
	p.checkPossible(block, call, step.seat, complete)
	if args, names := call.Args.(LeaseNamer); names {
		place(block, "Invalid step", args.CheckAmong(p.Campaign, p.window), p.found)
	}
	if p.labels != nil && call.Label != "" {
		p.labels[call.Label]++
	}
	return step
}

func (p planner) seatOf(block *hclsyntax.Block, call steps.Call) string {
	if p.window == nil || p.window.Seat == "" {
		return call.Seat
	}
	if call.Seat != "" && call.Seat != p.window.Seat {
		p.found.add(block.TypeRange, "Step not allowed", "The lease %q is for the seat %q, not %q.", p.window.Name, p.window.Seat, call.Seat)
	}
	return p.window.Seat
}

func (p planner) checkPossible(block *hclsyntax.Block, call steps.Call, seat string, complete bool) {
	if p.window != nil && (!p.window.Allow.Offers(call.Def) || complete && !p.window.Allow.Permits(call)) {
		p.found.add(block.TypeRange, "Step not allowed", "The lease %q does not allow this %s. %s", p.window.Name, block.Type, p.window.Allow.Describe())
	}
	if p.game == nil {
		return
	}
	game, refusal := p.game.As(seat)
	if refusal = cmp.Or(refusal, game.RefusesStep(call.Def)); refusal == nil && complete {
		refusal = game.RefusesArguments(call)
	}
	if refusal != nil {
		place(block, "Unsupported step", refusal, p.found)
	}
}

func planAttributes[T any](p planner, block *hclsyntax.Block) attributes[T] {
	planned := attributes[T]{block: block}
	p.checkResultsExist(block)
	planned.complete = p.scope.decode(block, p.found, nil, &planned.known).complete
	return planned
}

func (p planner) group(name string, block *hclsyntax.Block) Group {
	return Group{Block: Block{name, p.sourceAt(block.DefRange())}}
}

func (p planner) windowNode(block *hclsyntax.Block) Node {
	name, ok := label(block, p.found)
	window := &Window{Group: p.group(name, block), Lease: p.Lease(name), attributes: planAttributes[guard](p, block)}
	p.checkConditions(block, map[string]*steps.Condition{"when": window.attributes.known.When})
	switch {
	case p.windowless != "":
		p.found.add(block.DefRange(), "Misplaced block", "A window cannot be inside %s.", p.windowless)
	case ok && window.Lease == nil:
		p.found.add(block.LabelRanges[0], "Unknown lease", "There is no lease %q. %s", name, steps.Suggest(name, Names(p.Leases)))
	}
	if p.firstWindow != nil && *p.firstWindow == nil {
		*p.firstWindow = window.Lease
	}
	p.window, p.windowless = window.Lease, "another window"
	window.Steps = p.body(block)
	return window
}

func (p planner) repeat(block *hclsyntax.Block) Node {
	noLabel(block, p.found)
	repeat := &Repeat{Group: p.group("", block), attributes: planAttributes[Repetition](p, block)}
	known, written := &repeat.attributes.known, block.Body.Attributes
	hasTimes, hasUntil := written["times"] != nil, written["until"] != nil
	if repeat.attributes.complete { // null is no value
		hasTimes, hasUntil = known.Times > 0, known.Until != nil
	}
	place(block, "Invalid repeat", steps.OneOf([]string{"times", "until"}, hasTimes, hasUntil), p.found)
	if written["max"] != nil && written["until"] == nil {
		place(block, "Invalid repeat", engines.Invalid("max", "max goes with until."), p.found)
	}
	p.checkConditions(block, map[string]*steps.Condition{"when": known.When})
	earlier := p.resultsFor(known.Until)
	repeat.Steps = p.body(block)
	p.checkConditions(block, map[string]*steps.Condition{"until": known.Until})
	if known.Until != nil {
		key := repeatKey{block.TypeRange, known.Until.String()}
		if p.resultsFor(known.Until) > earlier {
			p.asksAfterwards[key] = true
		}
		repeat.AsksAfterwards = p.asksAfterwards[key]
	}
	return repeat
}

type repeatKey struct {
	at    hcl.Range
	until string
}

// resultsFor counts the steps so far whose results the condition reads.
func (p planner) resultsFor(asked *steps.Condition) (count int) {
	if asked == nil {
		return 0
	}
	for _, read := range asked.Reads() {
		if read.Root == condition.Result {
			count += p.labels[read.Field]
		}
	}
	return count
}

// Rounds is the most times that the steps run.
func (r Repetition) Rounds() int {
	switch {
	case r.Until == nil:
		return r.Times
	case r.Max > 0:
		return r.Max
	}
	return defaultRounds
}

func (p planner) use(block *hclsyntax.Block) Node {
	name, ok := label(block, p.found)
	noBlocks(block, p.found)
	use := &Use{Group: p.group(name, block), attributes: planAttributes[useAttributes](p, block)}
	p.checkConditions(block, map[string]*steps.Condition{"when": use.attributes.known.When})
	switch {
	case !ok:
	case p.flows[name] == nil:
		p.found.add(block.LabelRanges[0], "Unknown flow", "There is no flow %q. %s", name, steps.Suggest(name, slices.Collect(maps.Keys(p.flows))))
	case slices.Contains(p.flowsWithin, name):
		p.found.add(block.LabelRanges[0], "Flow uses itself", "It would never end: %s.", strings.Join(append(slices.Clone(p.flowsWithin), name), " uses "))
	case len(p.flowsWithin) == maxFlowDepth:
		p.found.add(block.LabelRanges[0], "Nested too deeply", "Flows may use each other %d deep.", maxFlowDepth)
	default:
		args := cty.DynamicVal
		if use.attributes.complete {
			args = fromPlain(use.attributes.known.Args)
		}
		use.Steps = p.flow(name, args)
	}
	return use
}

func (p planner) flow(name string, args cty.Value) []Node {
	if !p.checked {
		p.usedFlows[name] = true
	}
	p.flowsWithin = append(slices.Clone(p.flowsWithin), name)
	p.scope = p.scope.with(condition.Args, args)
	flow := p.flows[name]
	if p.flowSizes[name] <= largestKeptFlow {
		return p.body(flow)
	}
	return []Node{p.stretch(flow, func(p planner) []Node { return p.body(flow) })}
}

func (l *loader) loadFlow(block *hclsyntax.Block) {
	var flow struct {
		Description string `json:"description,omitempty"`
	}
	if name, ok := l.names.named(block, l.found); ok {
		l.NewScope().decode(block, l.found, nil, &flow)
		l.flows[name] = block
	}
}

// checkUnusedFlows checks what can be known of a flow without its caller.
func (l *loader) checkUnusedFlows() {
	for _, name := range slices.Sorted(maps.Keys(l.flows)) {
		if !l.usedFlows[name] {
			plan := l.newPlanner(nil, l.NewScope().with(condition.Each, cty.DynamicVal))
			plan.labels = nil
			plan.flow(name, cty.DynamicVal)
		}
	}
}

func (p planner) invariants(parent *hclsyntax.Block) []*Invariant {
	var invariants []*Invariant
	names := uniqueNames{}
	for _, block := range blocksOf(parent, "invariant") {
		name, _ := names.named(block, p.found)
		invariant := &Invariant{Block: Block{name, p.sourceAt(block.Range())}}
		noBlocks(block, p.found)
		if !p.scope.decode(block, p.found, nil, invariant).complete && readsResult(block) {
			p.found.add(block.DefRange(), "Invalid invariant", `An invariant is settled before the first step. Read a result inside the condition, without "${…}".`)
		}
		p.checkConditions(block, map[string]*steps.Condition{"that": invariant.That, "when": invariant.When})
		invariants = append(invariants, invariant)
	}
	return invariants
}
