package hcl

import "github.com/hashicorp/hcl/v2/hclsyntax"

// Stretch is steps that have been checked, and are planned again each time that they are
// needed. That keeps a campaign's memory near the size of its text, however long it plays.
type Stretch struct {
	Block

	planner planner
	plan    func(planner) []Node
}

// Steps plans the stretch.
func (s *Stretch) Steps() []Node {
	again := s.planner
	again.loader = again.replanner()
	defer again.mustHaveFoundNothing()
	return s.plan(again)
}

func (s *Stretch) children() []Node { return s.Steps() }

// stretch checks the steps, unless that has been done, and does not keep them.
func (p planner) stretch(block *hclsyntax.Block, plan func(planner) []Node) *Stretch {
	if !p.checked {
		plan(p)
	}
	p.loader, p.game, p.labels, p.firstWindow = p.replanner(), nil, nil, nil
	return &Stretch{Block{Source: p.sourceAt(block.TypeRange)}, p, plan}
}

// replanner returns a loader for steps that have been checked. It only reads the campaign, so many may work at once.
func (c *Campaign) replanner() *loader {
	return &loader{Campaign: c, found: &problems{}, checked: true}
}

// mustHaveFoundNothing guards against a fault of our own: a step that went missing would let a scenario pass without it.
func (l *loader) mustHaveFoundNothing() {
	if err := l.found.asError(); err != nil {
		panic("steps that were checked can no longer be planned: " + err.Error())
	}
}
