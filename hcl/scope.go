package hcl

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/brewrun/brewrun/steps"
	"github.com/brewrun/brewrun/steps/condition"
)

// Scope is the values that expressions and conditions can read at one point of a run.
type Scope struct {
	// Values holds var, each, args and result for conditions.
	Values map[string]any

	campaign *Campaign
	ctx      *hcl.EvalContext
	// root replaces the file's folder as the base of relative paths.
	root string
}

// NewScope returns a scope with the campaign's variables and no results.
func (c *Campaign) NewScope() *Scope {
	values := map[string]any{condition.Var: c.plainVars, condition.Result: map[string]any{}}
	return &Scope{Values: values, campaign: c, ctx: c.globals}
}

// Fork returns a scope that starts with the same results, and keeps new ones to itself.
func (s *Scope) Fork() *Scope {
	fork := *s
	fork.Values = maps.Clone(s.Values)
	fork.Values[condition.Result] = maps.Clone(s.results())
	return &fork
}

// Remember makes a plain value readable as result.LABEL.
func (s *Scope) Remember(label string, result any) { s.results()[label] = result }

func (s *Scope) results() map[string]any { return s.Values[condition.Result].(map[string]any) }

// with returns a scope that has one more name, and shares its results.
func (s *Scope) with(name string, value cty.Value) *Scope {
	inner := *s
	inner.ctx = s.ctx.NewChild()
	inner.ctx.Variables = map[string]cty.Value{name: value}
	if value.IsWhollyKnown() && (name == condition.Each || name == condition.Args) {
		inner.Values = maps.Clone(s.Values)
		inner.Values[name] = toPlain(value)
	}
	return &inner
}

// withResults gives a block's expressions the results that they name.
func (s *Scope) withResults(attributes hclsyntax.Attributes) *Scope {
	results := map[string]cty.Value{}
	for _, attribute := range attributes {
		for _, traversal := range attribute.Expr.Variables() {
			if traversal.RootName() != condition.Result {
				continue
			}
			for label, result := range s.results() {
				if wanted := fieldOf(traversal); wanted == label || wanted == "" {
					results[label] = fromPlain(result)
				}
			}
		}
	}
	return s.with(condition.Result, cty.ObjectVal(results))
}

func (s *Scope) lookup(name string) (cty.Value, bool) { return lookupIn(s.ctx, name) }

func lookupIn(ctx *hcl.EvalContext, name string) (cty.Value, bool) {
	for ; ctx != nil; ctx = ctx.Parent() {
		if value, ok := ctx.Variables[name]; ok {
			return value, true
		}
	}
	return cty.NilVal, false
}

// dir is the folder that paths written at a place are relative to.
func (s *Scope) dir(at hcl.Range) string {
	if s.root != "" {
		return s.root
	}
	return filepath.Dir(s.campaign.sources[at.Filename].path)
}

// evaluate returns an unknown value if the expression has a problem, so that one mistake gives one message.
func (s *Scope) evaluate(expression hcl.Expression, found *problems) cty.Value {
	value, diags := s.campaign.limited(expression, s.ctx)
	for _, diag := range diags {
		s.explain(diag)
	}
	found.extend(diags)
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	return value
}

var scopeHints = map[string]string{
	condition.Each:   "`each` exists only in a scenario with for_each.",
	condition.Args:   "`args` exists only in a flow or a bind block.",
	condition.Result: "`result` exists only in the attributes of steps.",
	condition.State:  `Only conditions read the live game; put this in quotes, or dump it and use result.NAME.`,
	condition.View:   `Only conditions read the live game; put this in quotes, or observe it and use result.NAME.`,
	"self":           "`self` exists only in an input's args and env.",
}

// explain adds names and suggestions to HCL's messages about references.
func (s *Scope) explain(diag *hcl.Diagnostic) {
	reference, ok := diag.Expression.(*hclsyntax.ScopeTraversalExpr)
	if !ok {
		return
	}
	owner, exists := s.lookup(reference.Traversal.RootName())
	if !exists {
		if diag.Summary == "Unknown variable" {
			diag.Detail = strings.TrimSpace(diag.Detail + " " + scopeHints[reference.Traversal.RootName()])
		}
		return
	}
	path := reference.Traversal.RootName()
	for _, step := range reference.Traversal[1:] {
		attribute, isName := step.(hcl.TraverseAttr)
		if !isName || !owner.Type().IsObjectType() || owner.IsNull() {
			return
		}
		if !owner.Type().HasAttribute(attribute.Name) {
			diag.Summary, diag.Detail = "Unknown name", unknownName(path, attribute.Name, attributeNames(owner))
			return
		}
		owner, path = owner.GetAttr(attribute.Name), path+"."+attribute.Name
	}
}

func attributeNames(object cty.Value) []string {
	return slices.Collect(maps.Keys(object.Type().AttributeTypes()))
}

func unknownName(owner, name string, names []string) string {
	advice := steps.Suggest(name, names)
	if before, _, dashed := strings.Cut(name, "-"); dashed && slices.Contains(names, before) {
		advice = "A name may hold a dash; to subtract, put spaces around the minus sign."
	}
	return strings.TrimSpace("There is no " + owner + "." + name + ". " + advice)
}

// fieldOf names the first field that a reference reads, or nothing.
func fieldOf(traversal hcl.Traversal) string {
	if len(traversal) < 2 {
		return ""
	}
	switch step := traversal[1].(type) {
	case hcl.TraverseAttr:
		return step.Name
	case hcl.TraverseIndex:
		if step.Key.Type() == cty.String {
			return step.Key.AsString()
		}
	}
	return ""
}
