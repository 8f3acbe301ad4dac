package hcl

import "github.com/hashicorp/hcl/v2/hclsyntax"

const maxPlannedSteps = 1_000_000

// fits counts a block's steps towards the campaign's limit. It looks ahead, so
// that flows which multiply are refused before they are expanded.
func (l *loader) fits(parent *hclsyntax.Block) bool {
	if l.planned > maxPlannedSteps {
		return false
	}
	if l.planned+l.expandedSize(parent) > maxPlannedSteps {
		l.planned = maxPlannedSteps + 1
		l.found.add(parent.DefRange(), "Too many steps", "A campaign may expand to %d steps. Use repeat for a long run.", maxPlannedSteps)
		return false
	}
	l.planned += len(parent.Body.Blocks)
	return true
}

func (l *loader) expandedSize(parent *hclsyntax.Block) (size int) {
	for _, block := range parent.Body.Blocks {
		size += 1 + l.expandedSize(block)
		if block.Type == "use" && len(block.Labels) == 1 {
			size += l.flowSize(block.Labels[0])
		}
	}
	return min(size, maxPlannedSteps+1)
}

func (l *loader) flowSize(name string) int {
	if _, counted := l.flowSizes[name]; !counted && l.flows[name] != nil {
		l.flowSizes[name] = 0 // a flow that uses itself has its own message
		l.flowSizes[name] = l.expandedSize(l.flows[name])
	}
	return l.flowSizes[name]
}
