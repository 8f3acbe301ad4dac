package hcl

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// A few characters of HCL can ask for more than any machine holds, so every expression has these limits.
const (
	maxItems     = 1_000_000
	maxTextBytes = 16 << 20
	// A campaign's expressions together may make this many times as much.
	tanksPerCampaign = 10
	// maxExponent is a float64's. Numbers are written out in full.
	maxExponent = 1074
)

var errTooLarge = fmt.Errorf("an expression may make %d items, %d MiB of text and numbers of 300 digits", maxItems, maxTextBytes>>20)

func tooLarge(at hcl.Range) hcl.Diagnostics {
	return hcl.Diagnostics{{Severity: hcl.DiagError, Subject: &at, Summary: "Value too large", Detail: capitalised(errTooLarge.Error()) + "."}}
}

// fuel is what one evaluation has left. It travels in the evaluation context, under a name that no campaign can write.
type fuel struct{ items, bytes int }

const fuelName = " fuel"

var fuelType = cty.Capsule("fuel", reflect.TypeFor[fuel]())

func fullTank() *fuel { return &fuel{maxItems, maxTextBytes} }

func (f *fuel) spent() bool { return f.items < 0 || f.bytes < 0 }

// burn charges for a value, and stops looking as soon as it is too much.
func (f *fuel) burn(value cty.Value) bool {
	value, _ = value.Unmark()
	f.items--
	switch {
	case !value.IsKnown() || value.IsNull():
	case value.Type() == cty.String:
		f.bytes -= len(value.AsString())
	case value.Type() == cty.Number:
		if exponent := value.AsBigFloat().MantExp(nil); max(exponent, -exponent) > maxExponent {
			return false
		}
	case value.CanIterateElements():
		for _, item := range value.Elements() {
			if !f.burn(item) {
				return false
			}
		}
	}
	return !f.spent()
}

// limited evaluates an expression within the limits.
func (c *Campaign) limited(expression hcl.Expression, outer *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	if c.loadFuel != nil && c.loadFuel.spent() {
		return cty.DynamicVal, nil
	}
	ctx, rounds, result := outer.NewChild(), fullTank(), fullTank()
	ctx.Variables = map[string]cty.Value{fuelName: cty.CapsuleVal(fuelType, rounds)}
	value, diags := expression.Value(ctx)
	if !diags.HasErrors() && !result.burn(value) {
		value, diags = cty.DynamicVal, tooLarge(expression.Range())
	}
	if c.loadFuel == nil {
		return value, diags
	}
	c.loadFuel.items -= maxItems - min(rounds.items, result.items)
	c.loadFuel.bytes -= maxTextBytes - min(rounds.bytes, result.bytes)
	if c.loadFuel.spent() {
		return cty.DynamicVal, append(diags, &hcl.Diagnostic{
			Severity: hcl.DiagError, Subject: expression.Range().Ptr(), Summary: "Campaign too large",
			Detail: fmt.Sprintf("All of a campaign's expressions may make %d items and %d MiB of text.", tanksPerCampaign*maxItems, tanksPerCampaign*maxTextBytes>>20),
		})
	}
	return value, diags
}

// meterLoops makes each round of each `for` expression burn fuel.
func meterLoops(body *hclsyntax.Body) {
	_ = hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics {
		if loop, ok := node.(*hclsyntax.ForExpr); ok {
			for _, part := range []*hclsyntax.Expression{&loop.ValExpr, &loop.CondExpr} {
				if *part != nil {
					*part = metered{&hclsyntax.ParenthesesExpr{Expression: *part, SrcRange: (*part).Range()}}
				}
			}
		}
		return nil
	})
}

type metered struct{ *hclsyntax.ParenthesesExpr }

func (m metered) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	tank := fullTank()
	if found, ok := lookupIn(ctx, fuelName); ok {
		tank = found.EncapsulatedValue().(*fuel)
	}
	if !tank.burn(cty.DynamicVal) {
		return cty.DynamicVal, tooLarge(m.Range())
	}
	value, diags := m.ParenthesesExpr.Value(ctx)
	if !diags.HasErrors() && !tank.burn(value) {
		return cty.DynamicVal, tooLarge(m.Range())
	}
	return value, diags
}

// bounded refuses a call before it is made, for the functions whose result can far outgrow their arguments.
func bounded(inner function.Function, tooMuch func(args []cty.Value) bool) function.Function {
	return function.New(&function.Spec{
		Params: inner.Params(), VarParam: inner.VarParam(), Type: inner.ReturnTypeForValues,
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			all, _ := cty.TupleVal(args).UnmarkDeep()
			if all.IsWhollyKnown() && tooMuch(all.AsValueSlice()) {
				return cty.NilVal, errTooLarge
			}
			return inner.Call(args)
		},
	})
}

func productTooLarge(sets []cty.Value) bool {
	product := len(sets)
	for _, set := range sets {
		if product *= set.LengthInt(); product > maxItems {
			return true
		}
	}
	return false
}

var hugeWidth = regexp.MustCompile(`%[-+# ]*\d*\.?\d{5}`)

func formatTooLarge(args []cty.Value) bool { return hugeWidth.MatchString(args[0].AsString()) }

func replacementTooLarge(args []cty.Value) bool {
	return strings.Count(args[0].AsString(), args[1].AsString())*len(args[2].AsString()) > maxTextBytes
}

func joinTooLarge(args []cty.Value) bool {
	items := 0
	for _, list := range args[1:] {
		items += list.LengthInt()
	}
	return items*len(args[0].AsString()) > maxTextBytes
}
