package hcl

import (
	"iter"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/steps"
	"github.com/brewrun/brewrun/steps/condition"
)

// Node is a *Step, *Window, *Repeat, *Use or *Stretch.
type Node interface {
	// Where is its place in the campaign.
	Where() Source
	children() []Node
}

// Where returns the block's place.
func (b Block) Where() Source { return b.Source }

// Step is a step block. Its Name is the label.
type Step struct {
	Block
	Def *steps.Def

	// call is set when the attributes do not depend on a result; block when they do.
	call  *steps.Call
	block *hclsyntax.Block
	// seat is its own or its window's, as far as that is known at load.
	seat string
}

func (*Step) children() []Node { return nil }

// Call returns the request, evaluating now whatever depends on earlier results.
func (s *Step) Call(scope *Scope) (steps.Call, error) {
	if s.call != nil {
		return *s.call, nil
	}
	var found problems
	call, _ := scope.withResults(s.block.Body.Attributes).decodeStep(s.Def, s.block, &found)
	return call, found.asError()
}

// RefusedBy says why the game cannot do the step, as far as is known before any step has run.
func (s *Step) RefusedBy(game steps.Game) *engines.Error {
	game, refusal := game.As(s.seat)
	if refusal != nil {
		return refusal
	}
	if s.call != nil {
		return game.Refuses(*s.call)
	}
	return game.RefusesStep(s.Def)
}

// When returns the step's condition without needing its other attributes, which
// may read the result of a step that the same condition skipped.
func (s *Step) When(scope *Scope) (*steps.Condition, error) {
	if s.call != nil {
		return s.call.When, nil
	}
	return whenOf(s.block, scope)
}

func whenOf(block *hclsyntax.Block, scope *Scope) (*steps.Condition, error) {
	attribute := block.Body.Attributes["when"]
	if attribute == nil {
		return nil, nil
	}
	alone := *block
	alone.Body = &hclsyntax.Body{Attributes: hclsyntax.Attributes{"when": attribute}}
	resolved, err := attributes[guard]{block: &alone}.resolve(scope)
	return resolved.When, err
}

func (s *Scope) decodeStep(def *steps.Def, block *hclsyntax.Block, found *problems) (call steps.Call, complete bool) {
	call = def.NewCall()
	if len(block.Labels) > 0 {
		call.Label = block.Labels[0]
	}
	decoded := s.decode(block, found, nil, call.Args, &call.Common)
	call.Given = decoded.given
	if !decoded.complete {
		return call, false
	}
	err := call.Check()
	place(block, "Invalid step", err, found)
	return call, err == nil
}

// Group is a block that holds steps.
type Group struct {
	Block
	Steps []Node
}

func (g *Group) children() []Node { return g.Steps }

type guard struct {
	When *steps.Condition `json:"when,omitempty"`
}

// Window runs its steps under a lease.
type Window struct {
	Group
	Lease *Lease

	attributes attributes[guard]
}

// When returns the window's condition, or nil.
func (w *Window) When(scope *Scope) (*steps.Condition, error) {
	resolved, err := w.attributes.resolve(scope)
	return resolved.When, err
}

// Repeat runs its steps several times.
type Repeat struct {
	Group
	// AsksAfterwards means that Until reads a result of the steps, so they run before it is first asked.
	AsksAfterwards bool

	attributes attributes[Repetition]
}

// Repetition is how often a Repeat runs: Times, or Until within Max rounds.
type Repetition struct {
	guard
	Times int              `json:"times,omitempty" min:"1" max:"1000000"`
	Until *steps.Condition `json:"until,omitempty"`
	Max   int              `json:"max,omitempty" min:"1" max:"1000000"`
}

// When returns the repeat's condition, or nil, as a step's does.
func (r *Repeat) When(scope *Scope) (*steps.Condition, error) {
	return r.attributes.when(r.attributes.known.When, scope)
}

// Repetition evaluates the block's attributes.
func (r *Repeat) Repetition(scope *Scope) (Repetition, error) { return r.attributes.resolve(scope) }

// Use runs a flow. Its Name is the flow's.
type Use struct {
	Group

	attributes attributes[useAttributes]
}

type useAttributes struct {
	guard
	Args map[string]any `json:"args,omitempty"`
}

// When returns the use's condition, or nil, as a step's does.
func (u *Use) When(scope *Scope) (*steps.Condition, error) {
	return u.attributes.when(u.attributes.known.When, scope)
}

// Enter returns the scope of the flow's steps.
func (u *Use) Enter(outer *Scope) (*Scope, error) {
	resolved, err := u.attributes.resolve(outer)
	return outer.with(condition.Args, fromPlain(resolved.Args)), err
}

// AllSteps yields every step below the nodes, once for each place that it is used.
func AllSteps(nodes []Node) iter.Seq[*Step] {
	return func(yield func(*Step) bool) { walk(nodes, yield) }
}

func walk(nodes []Node, yield func(*Step) bool) bool {
	for _, node := range nodes {
		if step, isStep := node.(*Step); isStep && !yield(step) || !walk(node.children(), yield) {
			return false
		}
	}
	return true
}

// attributes is a block's attributes: decoded at load, unless they depend on a result.
type attributes[T any] struct {
	known    T
	complete bool
	block    *hclsyntax.Block
}

func (a attributes[T]) resolve(scope *Scope) (T, error) {
	if a.complete {
		return a.known, nil
	}
	var found problems
	var resolved T
	scope.withResults(a.block.Body.Attributes).decode(a.block, &found, nil, &resolved)
	return resolved, found.asError()
}

func (a attributes[T]) when(known *steps.Condition, scope *Scope) (*steps.Condition, error) {
	if known != nil {
		return known, nil
	}
	return whenOf(a.block, scope)
}

// CodeBadResult is a result of the game's that does not fit the attribute it was used in.
const CodeBadResult engines.Code = "bad-result"

// asError reports the problems of evaluating at run time. Everything else was checked at load, so a result is the cause.
func (p *problems) asError() error {
	if len(p.found) == 0 {
		return nil
	}
	details := make([]string, len(p.found))
	for i, diag := range p.found {
		details[i] = diag.Detail
	}
	return engines.Errorf(CodeBadResult, "%s", strings.Join(details, " "))
}
