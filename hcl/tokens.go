package hcl

import (
	"bytes"
	"iter"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// maxTokens is the most that one attribute or line may hold. Specs make it small.
var maxTokens = 1_000_000

// tokens lexes the file a window at a time, since a token takes many times the room of its text.
// It ends early, within a line of more than maxTokens.
func (f *sourceFile) tokens() iter.Seq[hclsyntax.Token] {
	return func(yield func(hclsyntax.Token) bool) {
		for at, window := hcl.InitialPos, stretchBytes; ; {
			end := min(at.Byte+window, len(f.text))
			tokens, _ := hclsyntax.LexConfig([]byte(f.text[at.Byte:end]), f.name, at)
			sure := wholeLines(tokens)
			last := end == len(f.text) || len(sure) == 0 && len(tokens) > maxTokens+1
			switch {
			case last:
				sure = tokens
			case len(sure) == 0:
				window *= 2
				continue
			}
			for _, token := range sure {
				if !yield(token) {
					return
				}
			}
			if last {
				return
			}
			at, window = sure[len(sure)-1].Range.End, stretchBytes
		}
	}
}

// wholeLines drops the tokens that the end of a window may have changed, so that lexing can resume after the rest.
func wholeLines(tokens hclsyntax.Tokens) hclsyntax.Tokens {
	sure, strings := 0, 0
	for i, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOQuote, hclsyntax.TokenOHeredoc:
			strings++
		case hclsyntax.TokenCQuote, hclsyntax.TokenCHeredoc:
			strings--
		case hclsyntax.TokenStar:
			if i > 0 && tokens[i-1].Type == hclsyntax.TokenSlash && tokens[i-1].Range.End == token.Range.Start {
				return tokens[:sure] // a comment that ends beyond the window
			}
		}
		if strings == 0 && endsLine(token) {
			sure = i + 1
		}
	}
	return tokens[:sure]
}

func endsLine(token hclsyntax.Token) bool {
	return token.Type == hclsyntax.TokenNewline || token.Type == hclsyntax.TokenComment && bytes.HasSuffix(token.Bytes, []byte("\n"))
}
