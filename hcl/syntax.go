package hcl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

const maxNesting = 100

// The mistakes that HCL's own messages leave a newcomer puzzled by.
var syntaxHints = map[string]string{
	"Invalid escape sequence":                  `In a path or a regular expression, double each backslash ("C:\\Games"); a path may use forward slashes.`,
	"Invalid single-argument block definition": "Put each attribute on a line of its own.",
	"Invalid character encoding":               "Save the file as UTF-8.",
}

func (f *sourceFile) parse(found *problems) *hclsyntax.Body {
	if tooDeep := f.nestedTooDeeply(); tooDeep != nil {
		found.add(*tooDeep, "Nested too deeply", "Blocks and expressions may nest %d deep.", maxNesting)
		return nil
	}
	file, diags := hclsyntax.ParseConfig([]byte(f.text), f.name, hcl.InitialPos)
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

// nestedTooDeeply runs before the parser, whose recursion has no limit of its own.
func (f *sourceFile) nestedTooDeeply() *hcl.Range {
	tokens, _ := hclsyntax.LexConfig([]byte(f.text), f.name, hcl.InitialPos)
	depth, chained := 0, 0
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			depth++
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			depth = max(0, depth-1)
		case hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenQuestion:
			chained++
		case hclsyntax.TokenComma, hclsyntax.TokenEqual:
			chained = 0
		}
		if depth > maxNesting || chained > 10*maxNesting {
			return &token.Range
		}
	}
	return nil
}

// Format returns a file in the standard layout, as UTF-8 with the line ends that it had.
func Format(path string, options Options) (formatted []byte, changed bool, diags Diagnostics) {
	file, err := options.readSource(options.absolute(path))
	if err != nil {
		return nil, false, Diagnostics{{Summary: "Cannot read the campaign", Detail: fmt.Sprint(err, ".")}}
	}
	var found problems
	if file.parse(&found) == nil {
		return nil, false, found.diagnostics(map[string]*sourceFile{file.name: file})
	}
	text := string(hclwrite.Format([]byte(file.text)))
	changed = text != file.text
	if file.crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return []byte(text), changed, nil
}

func inSourceOrder(attributes hclsyntax.Attributes) []*hclsyntax.Attribute {
	ordered := make([]*hclsyntax.Attribute, 0, len(attributes))
	for _, attribute := range attributes {
		ordered = append(ordered, attribute)
	}
	slices.SortFunc(ordered, func(a, b *hclsyntax.Attribute) int { return a.SrcRange.Start.Byte - b.SrcRange.Start.Byte })
	return ordered
}
