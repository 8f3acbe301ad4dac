package condition

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/compiler"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"

	"github.com/brewrun/brewrun/engines"
)

const lookupFunction = "$lookup"

// compileStrict rewrites every member access as a call, because expr's own gives nil for a missing key.
func compileStrict(tree *parser.Tree, found analysis) (*vm.Program, error) {
	var accesses []*access
	ast.Walk(&tree.Node, visitor(func(node *ast.Node) {
		member, ok := (*node).(*ast.MemberNode)
		if !ok {
			addMetering(node)
			return
		}
		ast.Patch(node, &ast.CallNode{
			Callee:    &ast.IdentifierNode{Value: lookupFunction},
			Arguments: []ast.Node{&ast.IntegerNode{Value: len(accesses)}, member.Node, member.Property},
		})
		accesses = append(accesses, found.accesses[member])
	}))
	config := conf.CreateNew()
	expr.Function(lookupFunction, func(params ...any) (any, error) {
		return accesses[params[0].(int)].read(params[1], params[2])
	})(config)
	expr.Function(madeFunction, made)(config)
	return compiler.Compile(tree, config)
}

func (a *access) read(owner, key any) (any, error) {
	if value, ok := field(owner, key); ok {
		return value, nil
	}
	if a.optional || a.afterOptional && owner == nil {
		return nil, nil
	}
	return nil, missingField(a.owner, owner, key)
}

func field(owner, key any) (any, bool) {
	switch container := owner.(type) {
	case map[string]any:
		value, ok := container[fmt.Sprint(key)]
		return value, ok
	case map[any][]any: // from groupBy
		value, ok := container[key]
		return value, ok
	case map[any]any: // from fromPairs
		value, ok := container[key]
		return value, ok
	case []any:
		return item(container, key)
	case []string:
		return item(container, key)
	case []int:
		return item(container, key)
	case [][2]any: // from toPairs
		return item(container, key)
	case [2]any:
		return item(container[:], key)
	}
	return nil, false
}

func item[T any](list []T, key any) (any, bool) {
	index, ok := key.(int)
	if index < 0 {
		index += len(list)
	}
	if !ok || index < 0 || index >= len(list) {
		return nil, false
	}
	return list[index], true
}

const namesListed = 20

func missingField(ownerText string, owner, key any) error {
	name := fmt.Sprint(key)
	switch container := owner.(type) {
	case map[string]any:
		names := slices.Sorted(maps.Keys(container))
		hint := engines.DidYouMean(name, names)
		if hint == "" && len(names) > 0 {
			hint = "It has: " + strings.Join(names[:min(len(names), namesListed)], ", ")
			if len(names) > namesListed {
				hint += fmt.Sprintf(" and %d more", len(names)-namesListed)
			}
			hint += "."
		}
		return engines.Errorf(engines.CodeUnknownField, "%s has no field %q", ownerText, name).
			WithHint("%s", strings.TrimSpace(hint+" If it may be absent, read it with ?. or ??."))
	case []any:
		if _, isIndex := key.(int); isIndex {
			return engines.Errorf(engines.CodeUnknownField, "%s has %d items, so no item %s", ownerText, len(container), name)
		}
		return engines.Errorf(engines.CodeUnknownField, "%s is a list, so it has no field %q", ownerText, name).
			WithHint("Use len(%[1]s), %[1]s[0] or any(%[1]s, …).", ownerText)
	}
	return engines.Errorf(engines.CodeUnknownField, "%s is %s, so it has no field %q", ownerText, Show(owner), name)
}

// PathParts splits a path such as "player.bag[0]".
func PathParts(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '.' || r == '[' || r == ']' })
}

// Lookup follows a path from a value, which errors call name.
func Lookup(name string, value any, path string) (any, error) {
	for _, part := range PathParts(path) {
		var key any = part
		if index, err := strconv.Atoi(part); err == nil {
			key = index
		}
		next, ok := field(value, key)
		if !ok {
			return nil, missingField(name, value, key)
		}
		name, value = name+"."+part, next
	}
	return value, nil
}
