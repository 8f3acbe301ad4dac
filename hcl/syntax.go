package hcl

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// The mistakes that HCL's own messages leave a newcomer puzzled by.
var syntaxHints = map[string]string{
	"Invalid escape sequence":                  `In a path or a regular expression, double each backslash ("C:\\Games"); a path may use forward slashes.`,
	"Invalid single-argument block definition": "Put each attribute on a line of its own.",
	"Argument or block definition required":    "A step always has braces, as in observe {}.",
	"Invalid character encoding":               "Save the file as UTF-8.",
}

// parse returns nil if the file has a problem. A syntax tree takes fifty times the room of its text,
// so a long file's steps and scenarios are left as stand-ins: see isStandIn.
func (f *sourceFile) parse(found *problems) *hclsyntax.Body {
	parts, ok := f.outline(found)
	switch {
	case !ok:
		return nil
	case len(f.text) <= stretchBytes:
		return parseText(f.text, hcl.Range{Filename: f.name, Start: hcl.InitialPos}, found)
	}
	before := found.count
	if body := f.assemble(parts, found); found.count == before {
		return body
	}
	return nil
}

// isStandIn reports whether a block is only the place of a stretch of blocks, and the type of the first.
func isStandIn(block *hclsyntax.Block) bool { return block.Body == nil }

func (f *sourceFile) assemble(parts []part, found *problems) *hclsyntax.Body {
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}}
	for _, one := range parts {
		switch {
		case one.later:
			body.Blocks = append(body.Blocks, &hclsyntax.Block{Type: one.first, TypeRange: one.at, CloseBraceRange: one.at})
		case one.inner != nil:
			if hollow := parseText(f.textAt(one.head)+"\n}", one.head, found); hollow != nil {
				block := hollow.Blocks[0]
				block.Body, block.CloseBraceRange = f.assemble(one.inner, found), one.at
				body.Blocks = append(body.Blocks, block)
			}
		default:
			if parsed := parseText(f.textAt(one.at), one.at, found); parsed != nil {
				join(body, parsed, found)
			}
		}
	}
	return body
}

func join(body, more *hclsyntax.Body, found *problems) {
	for name, attribute := range more.Attributes {
		if first := body.Attributes[name]; first != nil {
			found.add(attribute.NameRange, "Attribute redefined", "%q is also set at %s:%d.", name, first.NameRange.Filename, first.NameRange.Start.Line)
		}
	}
	maps.Copy(body.Attributes, more.Attributes)
	body.Blocks = append(body.Blocks, more.Blocks...)
}

// blocksAt parses a stretch of whole blocks.
func (c *Campaign) blocksAt(at hcl.Range, found *problems) hclsyntax.Blocks {
	if body := parseText(c.textAt(at)+"\n", at, found); body != nil {
		return body.Blocks
	}
	return nil
}

func parseText(text string, at hcl.Range, found *problems) *hclsyntax.Body {
	file, diags := hclsyntax.ParseConfig([]byte(text), at.Filename, at.Start)
	for _, diag := range diags {
		if hint, ok := syntaxHints[diag.Summary]; ok {
			diag.Detail += " " + hint
		}
	}
	found.extend(diags)
	if diags.HasErrors() {
		return nil
	}
	body := file.Body.(*hclsyntax.Body)
	meterLoops(body)
	return body
}

func inSourceOrder(attributes hclsyntax.Attributes) []*hclsyntax.Attribute {
	return slices.SortedFunc(maps.Values(attributes), func(a, b *hclsyntax.Attribute) int { return a.SrcRange.Start.Byte - b.SrcRange.Start.Byte })
}
