package condition

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
)

// Explain prints the condition with the value of each operand: `state.gold (3) >= 5`.
func (c *Condition) Explain(values map[string]any) string {
	tree, err := parser.Parse(c.source)
	if err != nil {
		return c.source
	}
	annotate(&tree.Node, values, true)
	return tree.Node.String()
}

func annotate(node *ast.Node, values map[string]any, outermost bool) {
	switch n := (*node).(type) {
	case *ast.BinaryNode:
		if n.Operator != "??" {
			annotate(&n.Left, values, false)
			annotate(&n.Right, values, false)
			return
		}
	case *ast.UnaryNode:
		annotate(&n.Node, values, false)
		return
	case *ast.ConditionalNode:
		for _, part := range []*ast.Node{&n.Cond, &n.Exp1, &n.Exp2} {
			annotate(part, values, false)
		}
		return
	case *ast.BuiltinNode:
		// "any(list, …) (false)" would say nothing; the list does.
		if outermost && len(n.Arguments) > 0 {
			annotate(&n.Arguments[0], values, false)
			return
		}
	}
	text := (*node).String()
	if value, ok := operand(text, values); ok {
		if _, compound := (*node).(*ast.BinaryNode); compound {
			text = "(" + text + ")"
		}
		*node = &ast.IdentifierNode{Value: text + " (" + Show(value) + ")"}
	}
}

// operand evaluates part of a condition. It reports false for a literal, and for what cannot be evaluated.
func operand(source string, values map[string]any) (any, bool) {
	tree, err := parser.Parse(source)
	if err != nil {
		return nil, false
	}
	found := analyse(tree)
	if len(found.reads) == 0 || found.unknown != nil {
		return nil, false
	}
	program, err := compileStrict(tree, found)
	if err != nil {
		return nil, false
	}
	value, err := run(program, values)
	return value, err == nil
}

// Longer values are described, not cut: half a secret would escape masking.
const longestShown = 2000

// Show prints a value on one line.
func Show(value any) string {
	if value == nil {
		return "nil"
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil {
		return fmt.Sprint(value)
	}
	if text.Len() > longestShown {
		return Outline(value)
	}
	return strings.TrimSpace(text.String())
}

// Outline gives the kind and size of a value.
func Outline(value any) string {
	switch v := value.(type) {
	case map[string]any:
		return fmt.Sprintf("{… %d fields}", len(v))
	case []any:
		return fmt.Sprintf("[… %d items]", len(v))
	case string:
		return fmt.Sprintf("“… %d bytes”", len(v))
	}
	return "…"
}
