// Package schema checks a tool's arguments against the JSON Schema that it declares.
package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/brewrun/brewrun/engines"
)

// Compiling a schema takes time that grows with its size times its depth.
const (
	maxBytes = 1 << 20
	maxDepth = 100
)

// Checker holds one compiled schema.
type Checker struct {
	resolved *jsonschema.Resolved
	// closed refuses names that the schema does not list. Bridges drop them in silence.
	closed bool
}

// nothingFits is the schema `false`.
var nothingFits = &jsonschema.Schema{Not: &jsonschema.Schema{}}

// New compiles a schema. It never fetches a reference.
func New(input *jsonschema.Schema) (*Checker, error) {
	resolved, err := input.Resolve(nil)
	if err != nil {
		return nil, err
	}
	composed := input.Ref != "" || len(input.AllOf)+len(input.AnyOf)+len(input.OneOf)+len(input.PatternProperties) > 0
	extra := input.AdditionalProperties
	closed := extra == nil && input.Properties != nil || reflect.DeepEqual(extra, nothingFits)
	return &Checker{resolved: resolved, closed: closed && !composed}, nil
}

// Parse compiles a schema as bridges really write them.
func Parse(input map[string]any) (*Checker, error) {
	plain, err := engines.Plain(input)
	if err != nil {
		return nil, err
	}
	if root, isObject := plain.(map[string]any); isObject {
		if dialect, _ := root["$schema"].(string); strings.Contains(dialect, "draft-0") {
			root["$schema"] = "http://json-schema.org/draft-07/schema#"
		} else {
			delete(root, "$schema")
		}
	}
	tooDeep := mend(plain) > maxDepth
	data, err := json.Marshal(plain)
	if err != nil {
		return nil, err
	}
	if tooDeep || len(data) > maxBytes {
		return nil, fmt.Errorf("it is past the limit of %d MiB, nested %d deep", maxBytes>>20, maxDepth)
	}
	var parsed jsonschema.Schema
	if err := json.Unmarshal(data, &parsed); err != nil {
		return nil, err
	}
	return New(&parsed)
}

// mend turns OpenAPI's `nullable: true` into JSON Schema, and leaves a pattern
// that Go cannot read, such as a lookahead, for the bridge to check. It returns how deep the node is.
func mend(node any) (depth int) {
	object, _ := node.(map[string]any)
	if kind, single := object["type"].(string); single && object["nullable"] == true {
		object["type"] = []any{kind, "null"}
	}
	if pattern, given := object["pattern"].(string); given {
		if _, err := regexp.Compile(pattern); err != nil {
			delete(object, "pattern")
		}
	}
	children, _ := node.([]any)
	for _, child := range slices.AppendSeq(slices.Clip(children), maps.Values(object)) {
		depth = max(depth, 1+mend(child))
	}
	return depth
}

// Check names the first thing that is wrong with the arguments.
func (c *Checker) Check(args map[string]any) error {
	root := c.resolved.Schema()
	for name := range args {
		if c.closed && root.Properties[name] == nil {
			return unknownName(args, root)
		}
	}
	for _, name := range root.Required {
		if _, given := args[name]; !given {
			return fmt.Errorf("the argument %q is missing", name)
		}
	}
	if args == nil {
		args = map[string]any{}
	}
	return c.Fits(args)
}

// Fits holds any value to the schema, and to nothing more.
func (c *Checker) Fits(value any) error {
	if err := c.resolved.Validate(value); err != nil {
		return explain(err)
	}
	return nil
}

func unknownName(args map[string]any, root *jsonschema.Schema) error {
	known := slices.Sorted(maps.Keys(root.Properties))
	unknown := slices.DeleteFunc(slices.Sorted(maps.Keys(args)), func(name string) bool { return root.Properties[name] != nil })
	message := fmt.Sprintf("there is no argument %q", unknown[0])
	if suggestion := engines.DidYouMean(unknown[0], known); suggestion != "" {
		message += ". " + suggestion
	}
	return errors.New(message)
}

var trail = engines.Pattern(`^(?:validating (\S+): )+`)

// explain replaces the library's trail of schemas with the argument's name.
func explain(err error) error {
	match := trail().FindStringSubmatch(err.Error())
	if match == nil {
		return err
	}
	problem := strings.TrimPrefix(err.Error()[len(match[0]):], "type: ")
	path, inside := strings.CutPrefix(match[1], "/properties/")
	if !inside {
		return fmt.Errorf("%.300s", problem)
	}
	return fmt.Errorf("the argument %q is wrong: %.300s", strings.ReplaceAll(path, "/properties/", "."), problem)
}
