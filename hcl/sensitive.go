package hcl

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"
)

// sensitiveMark follows a sensitive variable through expressions.
type sensitiveMark struct{}

// reveal removes the marks, and has what carried them masked.
func (c *Campaign) reveal(value cty.Value) cty.Value {
	if !value.ContainsMarked() {
		return value
	}
	conceal := c.options.ConcealDerived
	if conceal == nil {
		conceal = c.options.Conceal
	}
	bare, marked := value.UnmarkDeepWithPaths()
	for _, mark := range marked {
		if part, err := mark.Path.Apply(bare); err == nil {
			concealLeaves(part, conceal)
		}
	}
	return bare
}

func concealLeaves(value cty.Value, conceal func(string)) {
	for _, leaf := range cty.DeepValues(value) {
		if leaf.IsKnown() && !leaf.IsNull() && (leaf.Type() == cty.String || leaf.Type() == cty.Number) {
			conceal(fmt.Sprint(toPlain(leaf)))
		}
	}
}
