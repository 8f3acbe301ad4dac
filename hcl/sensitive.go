package hcl

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"
)

// SensitiveValues learns the values of sensitive variables, and those that expressions derive from them.
type SensitiveValues interface {
	AddSensitive(value string)
	AddDerived(value string)
}

// sensitiveMark follows a sensitive variable through expressions.
type sensitiveMark struct{}

// reveal removes the marks, and has what carried them masked.
func (c *Campaign) reveal(value cty.Value) cty.Value {
	if !value.ContainsMarked() {
		return value
	}
	bare, marked := value.UnmarkDeepWithPaths()
	for _, mark := range marked {
		if part, err := mark.Path.Apply(bare); err == nil {
			c.concealLeaves(part, SensitiveValues.AddDerived)
		}
	}
	return bare
}

func (c *Campaign) concealLeaves(value cty.Value, add func(SensitiveValues, string)) {
	for _, leaf := range cty.DeepValues(value) {
		if leaf.IsKnown() && !leaf.IsNull() && (leaf.Type() == cty.String || leaf.Type() == cty.Number) {
			if text := fmt.Sprint(toPlain(leaf)); c.options.Sensitive != nil {
				add(c.options.Sensitive, text)
			} else {
				c.options.Conceal(text)
			}
		}
	}
}
