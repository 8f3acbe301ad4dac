package hcl

import (
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// Relocate adapts a Draft's text to a move between two absolute folders, so that
// its game keeps the same root. Text that is no longer a Draft's is left as it is.
func Relocate(text []byte, from, to string) []byte {
	parsed, diags := hclsyntax.ParseConfig(text, "", hcl.InitialPos)
	if diags.HasErrors() {
		return text
	}
	edited, _ := hclwrite.ParseConfig(text, "", hcl.InitialPos)
	for i, block := range parsed.Body.(*hclsyntax.Body).Blocks {
		if block.Type != "game" {
			continue
		}
		root := cty.StringVal(".")
		if written := block.Body.Attributes["root"]; written != nil {
			if root, diags = written.Expr.Value(nil); diags.HasErrors() || root.Type() != cty.String || root.IsNull() {
				return text
			}
		}
		moved := relative(to, resolve(from, filepath.FromSlash(root.AsString())))
		edited.Body().Blocks()[i].Body().SetAttributeValue("root", cty.StringVal(moved))
	}
	return edited.Bytes()
}
