package hcl

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/steps"
	"github.com/brewrun/brewrun/steps/condition"
)

// decoding is what became of a block's attributes.
type decoding struct {
	// given holds the attributes whose values are known.
	given map[string]any
	// complete means that every attribute is known and right.
	complete bool
}

// decode evaluates a block's attributes into the structs that targets point to.
// own names attributes that the caller reads itself.
func (s *Scope) decode(block *hclsyntax.Block, found *problems, own []string, targets ...any) decoding {
	before := found.count
	result := s.decodeGiven(block, found, own, targets...)
	for _, target := range targets {
		for _, field := range steps.Fields(reflect.TypeOf(target)) {
			if field.Required && block.Body.Attributes[field.Name] == nil && !misspelt(block, field.Name) {
				found.add(block.DefRange(), "Missing attribute", "%s needs %q. %s", block.Type, field.Name, field.Doc)
			}
		}
	}
	result.complete = result.complete && found.count == before
	return result
}

// misspelt reports whether the block has a near miss, which has its own message.
func misspelt(block *hclsyntax.Block, name string) bool {
	for written := range block.Body.Attributes {
		if engines.DidYouMean(written, []string{name}) != "" {
			return true
		}
	}
	return false
}

// decodeGiven is decode without the check for required attributes.
func (s *Scope) decodeGiven(block *hclsyntax.Block, found *problems, own []string, targets ...any) decoding {
	result := decoding{given: make(map[string]any, len(block.Body.Attributes)), complete: true}
	for _, attribute := range inSourceOrder(block.Body.Attributes) {
		if slices.Contains(own, attribute.Name) {
			continue
		}
		target, field := findField(targets, attribute.Name)
		if target == nil {
			unknownAttribute(block, attribute, found, own, targets)
			result.complete = false
			continue
		}
		value := s.campaign.reveal(s.evaluate(attribute.Expr, found))
		if !value.IsWhollyKnown() {
			result.complete = false
			continue
		}
		plain := toPlain(value)
		if err := s.decoder(attribute.SrcRange).Set(target, field, plain); err != nil {
			s.invalidValue(attribute, err, found)
			result.complete = false
			continue
		}
		result.given[attribute.Name] = plain
	}
	return result
}

func (s *Scope) decoder(at hcl.Range) steps.Decoder {
	return steps.Decoder{
		Path:   func(written string) (string, error) { return resolve(s.dir(at), written), nil },
		Secret: s.campaign.options.Conceal,
	}
}

func findField(targets []any, name string) (any, steps.Field) {
	for _, target := range targets {
		if field, ok := steps.FindField(steps.Fields(reflect.TypeOf(target)), name); ok && !field.Block {
			return target, field
		}
	}
	return nil, steps.Field{}
}

// Where newcomers put an attribute that belongs elsewhere, as BLOCK.ATTRIBUTE.
var misplacedHints = map[string]string{
	"game.command": "It goes in a block: launch { command = […] }.",
	"game.launch":  `It is a block, so leave out the "=".`,
}

func unknownAttribute(block *hclsyntax.Block, attribute *hclsyntax.Attribute, found *problems, own []string, targets []any) {
	names := slices.Clone(own)
	for _, target := range targets {
		names = append(names, steps.FieldNames(steps.Fields(reflect.TypeOf(target)))...)
	}
	advice := cmp.Or(misplacedHints[block.Type+"."+attribute.Name], steps.Suggest(attribute.Name, names))
	found.add(attribute.NameRange, "Unknown attribute", "%s has no attribute %q. %s", block.Type, attribute.Name, advice)
}

func (s *Scope) invalidValue(attribute *hclsyntax.Attribute, err error, found *problems) {
	if syntax, ok := errors.AsType[*condition.SyntaxError](err); ok {
		found.add(s.campaign.within(attribute, syntax.Offset), "Invalid condition", "%s", capitalised(steps.Sentence(syntax.Message)))
		return
	}
	found.add(attribute.Expr.Range(), "Invalid value", "%s", steps.Sentence(attribute.Name+": "+err.Error()))
}

func capitalised(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}

// within points at one character of a quoted attribute, where the quotes hold the text as it is.
func (c *Campaign) within(attribute *hclsyntax.Attribute, offset int) hcl.Range {
	at := attribute.Expr.Range()
	if text := c.textAt(at); strings.HasPrefix(text, `"`) && !strings.ContainsAny(text, "\\\n") && !strings.Contains(text, "${") {
		at.Start.Column += 1 + offset
		at.End.Column = at.Start.Column + 1
	}
	return at
}

// place puts each of the error's problems on its attribute, or else on the block.
func place(block *hclsyntax.Block, summary string, err error, found *problems) {
	for _, problem := range steps.Problems(err) {
		at := block.DefRange()
		if attribute := block.Body.Attributes[problem.Attribute]; attribute != nil {
			at = attribute.Expr.Range()
		}
		found.add(at, summary, "%s", capitalised(problem.Detail))
	}
}

// label returns a block's one label.
func label(block *hclsyntax.Block, found *problems) (string, bool) {
	if len(block.Labels) != 1 || strings.TrimSpace(block.Labels[0]) == "" {
		found.add(block.DefRange(), "Wrong labels", `Give this block one name: %s "NAME" { … }.`, block.Type)
		return "", false
	}
	return block.Labels[0], true
}

func noLabel(block *hclsyntax.Block, found *problems) {
	if len(block.Labels) > 0 {
		found.add(block.LabelRanges[0], "Wrong labels", "A %s block takes no name.", block.Type)
	}
}

func unknownBlock(block *hclsyntax.Block, parent string, known []string, found *problems) {
	found.add(block.TypeRange, "Unknown block", "There is no %q block in %s. %s", block.Type, parent, steps.Suggest(block.Type, known))
}

func noBlocks(block *hclsyntax.Block, found *problems) {
	for _, inner := range block.Body.Blocks {
		found.add(inner.TypeRange, "Unknown block", "%s holds no blocks. For an attribute, write %s = { … }.", block.Type, inner.Type)
	}
}

// uniqueNames refuses a second block of one type and label.
type uniqueNames map[[2]string]hcl.Range

func (u uniqueNames) claim(block *hclsyntax.Block, name string, found *problems) bool {
	key := [2]string{block.Type, name}
	if first, taken := u[key]; taken {
		found.add(block.DefRange(), "Declared twice", "%s is also declared at %s:%d.",
			strings.TrimSuffix(block.Type+" "+steps.Quote(name), ` ""`), first.Filename, first.Start.Line)
		return false
	}
	u[key] = block.DefRange()
	return true
}

// named returns the block's label if it has one that is not taken.
func (u uniqueNames) named(block *hclsyntax.Block, found *problems) (string, bool) {
	name, ok := label(block, found)
	return name, ok && u.claim(block, name, found)
}

// single reports whether this is the first, unlabelled block of its type.
func (u uniqueNames) single(block *hclsyntax.Block, found *problems) bool {
	noLabel(block, found)
	return u.claim(block, "", found)
}
