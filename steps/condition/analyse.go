package condition

import (
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"
	"github.com/expr-lang/expr/parser"

	"github.com/brewrun/brewrun/engines"
)

// access is one field lookup in the source.
type access struct {
	// owner is the source text of the value being read from.
	owner string
	// optional lets the field be absent.
	optional bool
	// afterOptional lets the owner be absent, as a `?.` earlier in the chain does.
	afterOptional bool
}

type analysis struct {
	accesses map[*ast.MemberNode]*access
	reads    []Read
	unknown  *SyntaxError
}

type visitor func(node *ast.Node)

func (v visitor) Visit(node *ast.Node) { v(node) }

func analyse(tree *parser.Tree) analysis {
	found := analysis{accesses: map[*ast.MemberNode]*access{}}
	var names []*ast.IdentifierNode
	var declared []string
	parents := map[ast.Node]*ast.MemberNode{}
	ast.Walk(&tree.Node, visitor(func(node *ast.Node) {
		switch n := (*node).(type) {
		case *ast.IdentifierNode:
			names = append(names, n)
		case *ast.VariableDeclaratorNode:
			declared = append(declared, n.Name)
		case *ast.MemberNode:
			parents[n.Node] = n
			found.noteAccess(n)
		case *ast.BinaryNode:
			if n.Operator == "??" {
				for member := asMember(n.Left); member != nil; member = asMember(member.Node) {
					found.accesses[member].optional = true
				}
			}
		}
		if call, ok := (*node).(*ast.CallNode); ok && found.unknown == nil {
			found.unknown = unknownFunction(call)
		}
	}))
	for _, name := range names {
		switch {
		case slices.Contains(roots, name.Value):
			found.noteRead(name, parents[name])
		case !slices.Contains(declared, name.Value) && found.unknown == nil:
			found.unknown = unknownName(name)
		}
	}
	return found
}

func (a *analysis) noteAccess(member *ast.MemberNode) {
	lookup := &access{owner: member.Node.String(), optional: member.Optional}
	if previous := asMember(member.Node); previous != nil {
		lookup.afterOptional = previous.Optional || a.accesses[previous].afterOptional
		a.accesses[previous].optional = a.accesses[previous].optional || member.Optional
	}
	a.accesses[member] = lookup
}

func (a *analysis) noteRead(root *ast.IdentifierNode, member *ast.MemberNode) {
	read := Read{Root: root.Value, Offset: root.Location().From}
	if member != nil {
		if name, ok := member.Property.(*ast.StringNode); ok {
			read.Field, read.Optional = name.Value, a.accesses[member].optional
		}
	}
	a.reads = append(a.reads, read)
}

func asMember(node ast.Node) *ast.MemberNode {
	if chain, ok := node.(*ast.ChainNode); ok {
		node = chain.Node
	}
	member, _ := node.(*ast.MemberNode)
	return member
}

func unknownName(name *ast.IdentifierNode) *SyntaxError {
	advice := engines.DidYouMean(name.Value, roots)
	switch {
	case name.Value == "null":
		advice = "Write nil."
	case name.Value == "local":
		advice = `Put a local in with "${local.NAME}".`
	case advice == "":
		advice = fmt.Sprintf("A game variable is state.%s, and text goes in 'quotes'.", strings.TrimPrefix(name.Value, "$"))
	}
	return &SyntaxError{Offset: name.Location().From, Message: fmt.Sprintf("unknown name %q. %s", name.Value, advice)}
}

// Built-in functions parse to their own node, so any other call is a mistake.
func unknownFunction(call *ast.CallNode) *SyntaxError {
	if member := asMember(call.Callee); member != nil {
		return &SyntaxError{Offset: call.Location().From, Message: "values have no methods. " +
			"Use an operator (a contains 'b', 'b' in a) or a function (len(a))"}
	}
	name := call.Callee.String()
	message := fmt.Sprintf("unknown function %q. %s", name, engines.DidYouMean(name, builtin.Names))
	return &SyntaxError{Offset: call.Callee.Location().From, Message: strings.TrimSpace(message)}
}
