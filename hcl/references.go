package hcl

import (
	"maps"
	"reflect"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/steps"
	"github.com/brewrun/brewrun/steps/condition"
)

func resultReferences(block *hclsyntax.Block) []hcl.Traversal {
	var references []hcl.Traversal
	for _, attribute := range block.Body.Attributes {
		for _, traversal := range attribute.Expr.Variables() {
			if traversal.RootName() == condition.Result {
				references = append(references, traversal)
			}
		}
	}
	return references
}

func readsResult(block *hclsyntax.Block) bool { return len(resultReferences(block)) > 0 }

func (p planner) checkResultsExist(block *hclsyntax.Block) {
	for _, traversal := range resultReferences(block) {
		p.checkResultExists(traversal.SourceRange(), fieldOf(traversal))
	}
}

func (p planner) checkResultExists(at hcl.Range, label string) {
	if p.labels != nil && label != "" && p.labels[label] == 0 {
		p.found.add(at, "Unknown result", "No earlier step is labelled %q. %s", label, steps.Suggest(label, slices.Collect(maps.Keys(p.labels))))
	}
}

var viewFields = steps.FieldNames(steps.Fields(reflect.TypeFor[engines.View]()))

// checkConditions finds what conditions read that can be known not to exist.
func (p planner) checkConditions(block *hclsyntax.Block, byAttribute map[string]*steps.Condition) {
	for name, asked := range byAttribute {
		if asked == nil {
			continue
		}
		attribute := block.Body.Attributes[name]
		for _, read := range asked.Reads() {
			p.checkRead(p.within(attribute, read.Offset), read)
		}
		if p.game == nil {
			continue
		}
		if refusal := p.game.RefusesCondition(asked); refusal != nil {
			p.found.add(attribute.Expr.Range(), "Unsupported condition", "%s.", capitalised(refusal.Message))
		}
	}
}

func (p planner) checkRead(at hcl.Range, read condition.Read) {
	var names []string
	switch read.Root {
	case condition.View:
		names = viewFields
	case condition.Result:
		p.checkResultExists(at, read.Field)
		return
	case condition.Var, condition.Each, condition.Args:
		value, exists := p.scope.lookup(read.Root)
		if !exists {
			p.found.add(at, "Unknown name", "%s", scopeHints[read.Root])
		}
		if !exists || read.Optional && read.Root == condition.Args || !value.Type().IsObjectType() {
			return
		}
		names = attributeNames(value)
	default:
		return
	}
	if read.Field != "" && !slices.Contains(names, read.Field) {
		p.found.add(at, "Unknown name", "%s", unknownName(read.Root, read.Field, names))
	}
}
