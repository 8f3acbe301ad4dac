// Package condition compiles and evaluates expr-lang conditions strictly: reading
// a field that does not exist is an error unless `?.` or `??` says otherwise.
package condition

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/types"
	"github.com/expr-lang/expr/vm"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/brewrun/brewrun/engines"
)

// The names that a condition can start from.
const (
	View   = "view"
	State  = "state"
	Logs   = "logs"
	Events = "events"
	Result = "result"
	Var    = "var"
	Each   = "each"
	Args   = "args"
)

// MaxLength is the longest condition, in bytes.
const MaxLength = 10_000

var (
	roots     = []string{View, State, Logs, Events, Result, Var, Each, Args}
	liveRoots = roots[:4]
)

// Condition is a compiled condition. It is safe for concurrent use.
type Condition struct {
	source  string
	program *vm.Program
	reads   []Read
}

// Read is one use of a root. Field is empty when the root is used whole.
type Read struct {
	Root  string
	Field string
	// Optional means that the field may be absent.
	Optional bool
	// Offset counts characters into the source.
	Offset int
}

// SyntaxError is a condition that does not compile.
type SyntaxError struct {
	Message string
	// Offset counts characters into the source.
	Offset int
}

func (e *SyntaxError) Error() string { return e.Message }

// recent spares a campaign from compiling a condition again for each scenario that has it.
var recent, _ = lru.New[string, *Condition](1024)

// Compile checks and compiles a condition. Its error is a *SyntaxError.
func Compile(source string) (*Condition, error) {
	if known, ok := recent.Get(source); ok {
		return known, nil
	}
	compiled, err := compile(source)
	if err == nil {
		recent.Add(source, compiled)
	}
	return compiled, err
}

func compile(source string) (*Condition, error) {
	if strings.TrimSpace(source) == "" {
		return nil, &SyntaxError{Message: "the condition is empty"}
	}
	if len(source) > MaxLength {
		return nil, &SyntaxError{Message: fmt.Sprintf("the condition is longer than %d bytes", MaxLength)}
	}
	tree, err := parser.Parse(source)
	if err != nil {
		return nil, syntaxError(source, err)
	}
	found := analyse(tree)
	if found.unknown != nil {
		return nil, found.unknown
	}
	if _, err := expr.Compile(source, expr.Env(rootTypes), expr.AsBool(), expr.Optimize(false)); err != nil {
		return nil, syntaxError(source, err)
	}
	program, err := compileStrict(tree, found)
	if err != nil {
		return nil, syntaxError(source, err)
	}
	return &Condition{source: source, program: program, reads: found.reads}, nil
}

var rootTypes = func() types.Map {
	all := types.Map{}
	for _, root := range roots {
		all[root] = types.Any
	}
	return all
}()

func syntaxError(source string, err error) *SyntaxError {
	located, ok := errors.AsType[*file.Error](err)
	if !ok {
		return &SyntaxError{Message: err.Error()}
	}
	message := located.Message
	if runes := []rune(source); located.From < len(runes) && runes[located.From] == '=' {
		message += `. To compare, write "=="`
	}
	return &SyntaxError{Message: message, Offset: located.From}
}

func (c *Condition) String() string { return c.source }

// MarshalText implements encoding.TextMarshaler.
func (c *Condition) MarshalText() ([]byte, error) { return []byte(c.source), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *Condition) UnmarshalText(text []byte) error {
	compiled, err := Compile(string(text))
	if err != nil {
		return err
	}
	*c = *compiled
	return nil
}

// Reads lists every use of a root.
func (c *Condition) Reads() []Read { return c.reads }

// Uses reports whether the condition reads the root.
func (c *Condition) Uses(root string) bool {
	return slices.ContainsFunc(c.reads, func(read Read) bool { return read.Root == root })
}

// Live reports whether the answer can change while the game runs.
func (c *Condition) Live() bool { return slices.ContainsFunc(liveRoots, c.Uses) }

// StateKeys lists the top-level state keys that it reads; nil means all of them.
func (c *Condition) StateKeys() []string {
	var keys []string
	for _, read := range c.reads {
		switch {
		case read.Root != State || slices.Contains(keys, read.Field):
		case read.Field == "":
			return nil
		default:
			keys = append(keys, read.Field)
		}
	}
	return keys
}

// Eval answers the condition over plain values, keyed by root. Its error is an *engines.Error.
func (c *Condition) Eval(values map[string]any) (bool, error) {
	answer, err := run(c.program, values)
	if missing, ok := errors.AsType[*engines.Error](err); ok {
		return false, missing
	}
	if errors.Is(err, errLimit) {
		return false, engines.Errorf(engines.CodeLimit, "cannot evaluate %s: %w", c.source, errLimit)
	}
	if err != nil {
		cause := strings.ReplaceAll(syntaxError(c.source, err).Message, "interface {}", "any")
		return false, engines.Errorf(engines.CodeCondition, "cannot evaluate %s: %s", c.Explain(values), cause)
	}
	truth, ok := answer.(bool)
	if !ok {
		return false, engines.Errorf(engines.CodeCondition, "%s is %s, not true or false", c.source, Show(answer)).
			WithHint("Compare it with a value.")
	}
	return truth, nil
}
