package manifest

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

// Mismatch is the first place at which a value does not fit its schema.
type Mismatch struct {
	Path string
	// Code is type, enum, range, not_integer, pattern, too_long, unknown_field, missing_field or tag.
	Code   string
	Detail string
}

func (m *Mismatch) Error() string { return m.Path + " " + m.Detail }

// Validate checks a plain value. name starts the path of a mismatch.
func (n *Node) Validate(name string, value any) error {
	if mismatch := n.check(value); mismatch != nil {
		return mismatch.below(name)
	}
	return nil
}

func (m *Mismatch) below(part string) *Mismatch {
	m.Path = part + m.Path
	return m
}

func misfit(code string, value any, wanted string, args ...any) *Mismatch {
	return &Mismatch{Code: code, Detail: fmt.Sprintf("is %.60s, but must be %s", string(wire.JSON(value)), fmt.Sprintf(wanted, args...))}
}

func (n *Node) check(value any) *Mismatch {
	switch n.Type {
	case "bool":
		if _, ok := value.(bool); !ok {
			return misfit("type", value, "true or false")
		}
	case "int", "num":
		return n.checkNumber(value)
	case "enum", "str", "id":
		return n.checkText(value)
	case "list":
		return n.checkList(value)
	case "opt":
		return n.Item.check(value)
	default:
		object, ok := value.(map[string]any)
		if !ok {
			return misfit("type", value, "an object")
		}
		if n.Type == "obj" {
			return n.checkFields(object)
		}
		name, _ := object[n.Tag].(string)
		if variant := n.fields[name]; variant != nil {
			return variant.checkFields(object)
		}
		return misfit("tag", object[n.Tag], "one of %s", strings.Join(n.names(), ", ")).below("." + n.Tag)
	}
	return nil
}

func (n *Node) names() []string { return slices.Sorted(maps.Keys(n.fields)) }

func (n *Node) checkNumber(value any) *Mismatch {
	var number float64
	switch v := value.(type) {
	case int:
		number = float64(v)
	case float64:
		number = v
	case json.Number:
		number, _ = v.Float64()
	default:
		return misfit("type", value, "a number")
	}
	switch {
	case n.Type == "int" && number != math.Trunc(number):
		return misfit("not_integer", value, "a whole number")
	case number < n.Min || number > n.Max:
		return misfit("range", value, "from %s to %s", wire.JSON(n.Min), wire.JSON(n.Max))
	}
	return nil
}

func (n *Node) checkText(value any) *Mismatch {
	text, ok := value.(string)
	switch {
	case !ok:
		return misfit("type", value, "text")
	case n.Type == "enum" && !n.values[text]:
		return misfit("enum", value, "one of %.300s", strings.Join(n.Values, ", "))
	case n.Type == "str" && utf8.RuneCountInString(text) > n.Most:
		return misfit("too_long", value, "at most %d characters", n.Most)
	case n.Pattern != nil && !n.Pattern.MatchString(text):
		return misfit("pattern", value, "like %s", n.Pattern)
	}
	return nil
}

func (n *Node) checkList(value any) *Mismatch {
	list, ok := value.([]any)
	if !ok {
		return misfit("type", value, "an array")
	}
	if len(list) > n.Most {
		return &Mismatch{Code: "too_long", Detail: fmt.Sprintf("has %d items, but may have %d", len(list), n.Most)}
	}
	for i, entry := range list {
		if mismatch := n.Item.check(entry); mismatch != nil {
			return mismatch.below(fmt.Sprintf("[%d]", i))
		}
	}
	return nil
}

func (n *Node) checkFields(object map[string]any) *Mismatch {
	var unknown []string
	for name := range object {
		if n.fields[name] == nil {
			unknown = append(unknown, name)
		}
	}
	if unknown != nil {
		name := fmt.Sprintf("%.60s", slices.Min(unknown))
		return &Mismatch{Path: "." + name, Code: "unknown_field", Detail: strings.TrimSuffix("is not in the manifest. "+engines.DidYouMean(name, n.names()), ". ")}
	}
	for _, field := range n.Fields {
		if value, given := object[field.Name]; given {
			if mismatch := field.check(value); mismatch != nil {
				return mismatch.below("." + field.Name)
			}
		} else if field.Type != "opt" {
			return &Mismatch{Path: "." + field.Name, Code: "missing_field", Detail: "is missing"}
		}
	}
	return nil
}
