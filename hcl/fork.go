package hcl

import (
	"maps"

	"github.com/brewrun/brewrun/steps/condition"
)

// Fork returns a scope that starts with the same results, and keeps new ones to itself.
func (s *Scope) Fork() *Scope {
	fork := *s
	fork.Values = maps.Clone(s.Values)
	fork.Values[condition.Result] = maps.Clone(s.results())
	return &fork
}
