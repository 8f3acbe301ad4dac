package hcl

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"
)

// sensitiveMark follows a sensitive variable through expressions.
type sensitiveMark struct{}

// A short derived value, such as one arm of a conditional, would mask ordinary text.
const shortestDerivedSecret = 8

// reveal removes the marks, and has what carried them masked.
func (c *Campaign) reveal(value cty.Value) cty.Value {
	if !value.ContainsMarked() {
		return value
	}
	bare, marked := value.UnmarkDeepWithPaths()
	for _, mark := range marked {
		if part, err := mark.Path.Apply(bare); err == nil {
			c.concealLeaves(part, shortestDerivedSecret)
		}
	}
	return bare
}

func (c *Campaign) concealLeaves(value cty.Value, shortest int) {
	for _, leaf := range cty.DeepValues(value) {
		if leaf.IsKnown() && !leaf.IsNull() && (leaf.Type() == cty.String || leaf.Type() == cty.Number) {
			if text := fmt.Sprint(toPlain(leaf)); len(text) >= shortest {
				c.options.Conceal(text)
			}
		}
	}
}
