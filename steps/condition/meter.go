package condition

import (
	"errors"
	"maps"
	"time"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm"
)

// expr bounds what its functions and operators make, but not loops, nor values that double by holding another twice.
const (
	mostRounds    = 2_000_000
	mostBytesMade = 64 << 20
	bytesPerItem  = 16
	// Rounds are the same on any machine. Time only catches loops whose every round is costly.
	longestEvaluation = 30 * time.Second
)

// The names hold a space, so that no condition can write them.
const (
	meterName    = " meter"
	madeFunction = " made"
)

var errLimit = errors.New("a condition may loop 2,000,000 times, make 64 MiB of values and take 30s")

// meter is what one evaluation has left.
type meter struct {
	due           time.Time
	rounds, bytes int
}

func run(program *vm.Program, values map[string]any) (any, error) {
	metered := map[string]any{meterName: &meter{time.Now().Add(longestEvaluation), mostRounds, mostBytesMade}}
	maps.Copy(metered, values)
	return vm.Run(program, metered)
}

// addMetering charges for each round of a loop, and for each value that may outgrow its parts.
func addMetering(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.PredicateNode:
		node = &n.Node
	case *ast.ArrayNode, *ast.MapNode:
	default:
		return
	}
	ast.Patch(node, &ast.CallNode{Callee: &ast.IdentifierNode{Value: madeFunction}, Arguments: []ast.Node{&ast.IdentifierNode{Value: meterName}, *node}})
}

func made(params ...any) (any, error) {
	left, value := params[0].(*meter), params[1]
	if left.rounds--; left.rounds < 0 || !left.charge(value) || time.Now().After(left.due) {
		return nil, errLimit
	}
	return value, nil
}

// charge stops looking as soon as the value is too much.
func (m *meter) charge(value any) bool {
	switch v := value.(type) {
	case string:
		m.bytes -= len(v)
	case []any:
		for _, item := range v {
			if m.bytes -= bytesPerItem; !m.charge(item) {
				return false
			}
		}
	case map[string]any:
		for _, item := range v {
			if m.bytes -= bytesPerItem; !m.charge(item) {
				return false
			}
		}
	}
	return m.bytes >= 0
}
