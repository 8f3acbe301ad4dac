package hcl

import "github.com/hashicorp/hcl/v2/hclsyntax"

const maxPlannedSteps = 1_000_000

// fits counts blocks towards the campaign's limit. It looks ahead, so
// that flows which multiply are refused before they are expanded.
func (l *loader) fits(parent *hclsyntax.Block, blocks hclsyntax.Blocks) bool {
	switch {
	case l.checked:
		return true
	case l.planned > maxPlannedSteps:
		return false
	case l.planned+l.expandedSize(blocks, false) > maxPlannedSteps:
		l.planned = maxPlannedSteps + 1
		l.found.add(parent.DefRange(), "Too many steps", "A campaign may expand to %d steps. Use repeat for a long run.", maxPlannedSteps)
		return false
	}
	for _, block := range blocks {
		if !isStandIn(block) {
			l.planned++
		}
	}
	return true
}

// expandedSize looks into stand-ins only within flows. A scenario's are counted as they are planned.
func (l *loader) expandedSize(blocks hclsyntax.Blocks, inFlow bool) (size int) {
	for _, block := range blocks {
		switch {
		case isStandIn(block) && inFlow:
			size += l.expandedSize(l.blocksAt(block.Range(), l.found), inFlow)
		case isStandIn(block):
		case block.Type == "use" && len(block.Labels) == 1:
			size += 1 + l.flowSize(block.Labels[0])
		default:
			size += 1 + l.expandedSize(block.Body.Blocks, inFlow)
		}
	}
	return min(size, maxPlannedSteps+1)
}

func (l *loader) flowSize(name string) int {
	if _, counted := l.flowSizes[name]; !counted && l.flows[name] != nil {
		l.flowSizes[name] = 0 // a flow that uses itself has its own message
		l.flowSizes[name] = l.expandedSize(l.flows[name].Body.Blocks, true)
	}
	return l.flowSizes[name]
}
