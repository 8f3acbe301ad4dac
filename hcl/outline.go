package hcl

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

const (
	maxNesting = 100
	// HCL recurses once for each operator of a chain.
	maxOperators = 1000
)

// stretchBytes is about how much of a long file is parsed at once. Specs make it tiny.
var stretchBytes = 32 << 10

// part is consecutive statements of one body, or else one long block of steps.
type part struct {
	at hcl.Range
	// first is the first statement's first word.
	first string
	// later marks steps or scenarios, which are parsed only when they are needed.
	later bool
	// A long block has its text up to the opening brace, and the parts of its body.
	head  hcl.Range
	inner []part
}

// level is a body that the outline is within.
type level struct {
	parts []part
	// A long block is split if it holds steps, and its braces share no line with them.
	holdsSteps, pastFirstLine, sharesLine bool
	// open is the statement under way, of that many tokens.
	open                part
	tokens, operators   int
	isAttribute, closed bool
}

// outliner finds where a file can be cut into parts that parse by themselves.
// It also applies the limits that HCL's parser lacks.
type outliner struct {
	file   *sourceFile
	found  *problems
	levels []*level
	// closers are what the brackets open in the statement under way are waiting for.
	closers []hclsyntax.TokenType
}

// outline reports false if the file is past a limit. If its brackets do not match,
// the only part is the statement at fault, for HCL's parser to describe.
func (f *sourceFile) outline(found *problems) ([]part, bool) {
	o := outliner{file: f, found: found, levels: []*level{{}}}
	for token := range f.tokens() {
		matched := o.take(token)
		switch here := o.level(); {
		case !o.withinLimits(token):
			return nil, false
		case !matched || token.Type == hclsyntax.TokenEOF && len(o.closers) > 0:
			return []part{{at: here.open.at}}, true
		case token.Type == hclsyntax.TokenEOF && len(o.levels) > 1:
			return []part{{at: o.levels[len(o.levels)-2].open.head}}, true
		}
	}
	return o.level().parts, true
}

func (o *outliner) level() *level { return o.levels[len(o.levels)-1] }

func (o *outliner) withinLimits(token hclsyntax.Token) bool {
	switch here := o.level(); {
	case len(o.levels)-1+len(o.closers) > maxNesting || here.operators > maxOperators:
		o.found.add(token.Range, "Nested too deeply", "Blocks and expressions may nest %d deep, and chain %d operators.", maxNesting, maxOperators)
	case here.tokens > maxTokens || token.Type == hclsyntax.TokenEOF && token.Range.End.Byte < len(o.file.text):
		o.found.add(here.open.at, "Too long", "An attribute or a line may hold %d words and signs. If this one is short, a quote or a bracket is not closed.", maxTokens)
	default:
		return true
	}
	return false
}

var closerOf = map[hclsyntax.TokenType]hclsyntax.TokenType{
	hclsyntax.TokenOBrace: hclsyntax.TokenCBrace, hclsyntax.TokenOBrack: hclsyntax.TokenCBrack, hclsyntax.TokenOParen: hclsyntax.TokenCParen,
	hclsyntax.TokenTemplateInterp: hclsyntax.TokenTemplateSeqEnd, hclsyntax.TokenTemplateControl: hclsyntax.TokenTemplateSeqEnd,
}

// take reports false at a bracket that closes nothing.
func (o *outliner) take(token hclsyntax.Token) bool {
	here, bare := o.level(), len(o.closers) == 0
	switch {
	case bare && (endsLine(token) || token.Type == hclsyntax.TokenEOF):
		o.endStatement(token.Range.End)
		return true
	case token.Type == hclsyntax.TokenComment:
		return true
	case bare && token.Type == hclsyntax.TokenCBrace && len(o.levels) > 1:
		o.closeBlock(token)
		return true
	}
	here.add(token)
	switch token.Type {
	case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
		if token.Type == hclsyntax.TokenOBrace && bare && !here.isAttribute && !here.closed {
			o.openBlock()
		} else {
			o.closers = append(o.closers, closerOf[token.Type])
		}
	case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
		if bare || o.closers[len(o.closers)-1] != token.Type {
			return false
		}
		o.closers = o.closers[:len(o.closers)-1]
	}
	return true
}

func (l *level) add(token hclsyntax.Token) {
	if l.tokens++; l.tokens == 1 {
		l.open, l.sharesLine = part{at: token.Range, first: string(token.Bytes)}, l.sharesLine || !l.pastFirstLine
	}
	// Whatever follows a closing brace on its line is a mistake, which only the whole block shows.
	l.open.at.End, l.open.inner = token.Range.End, nil
	switch token.Type {
	case hclsyntax.TokenEqual:
		l.isAttribute, l.operators = true, 0
	case hclsyntax.TokenComma:
		l.operators = 0
	case hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenPlus, hclsyntax.TokenStar, hclsyntax.TokenSlash, hclsyntax.TokenPercent,
		hclsyntax.TokenAnd, hclsyntax.TokenOr, hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual, hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq,
		hclsyntax.TokenGreaterThan, hclsyntax.TokenGreaterThanEq, hclsyntax.TokenQuestion, hclsyntax.TokenOBrack, hclsyntax.TokenTemplateControl:
		l.operators++
	}
}

func (o *outliner) openBlock() {
	outer := o.level()
	outer.open.head = outer.open.at
	holdsSteps := outer.holdsSteps && slices.Contains([]string{"window", "repeat", "teardown"}, outer.open.first)
	if len(o.levels) == 1 {
		holdsSteps = outer.open.first == "scenario" || outer.open.first == "flow"
	}
	o.levels = append(o.levels, &level{holdsSteps: holdsSteps})
}

func (o *outliner) closeBlock(brace hclsyntax.Token) {
	inner := o.level()
	o.levels = o.levels[:len(o.levels)-1]
	outer := o.level()
	outer.add(brace)
	outer.closed = true
	if inner.holdsSteps && !inner.sharesLine && inner.tokens == 0 && size(outer.open.at) > stretchBytes {
		outer.open.inner = inner.parts
	}
}

func (o *outliner) endStatement(end hcl.Pos) {
	here := o.level()
	if here.pastFirstLine = true; here.tokens == 0 {
		return
	}
	next := here.open
	if len(o.levels) == 1 {
		next.later = next.first == "scenario"
	} else {
		next.later = next.first != "invariant" && next.first != "teardown"
	}
	if next.later = next.later && here.closed && next.inner == nil; next.inner == nil {
		next.at.End = end
	}
	here.tokens, here.operators, here.isAttribute, here.closed = 0, 0, false, false
	if n := len(here.parts); n > 0 {
		if last := &here.parts[n-1]; last.inner == nil && next.inner == nil && last.later == next.later && size(last.at) < stretchBytes {
			last.at.End = next.at.End
			return
		}
	}
	here.parts = append(here.parts, next)
}

func size(at hcl.Range) int { return at.End.Byte - at.Start.Byte }
