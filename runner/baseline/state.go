package baseline

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/steps/condition"
)

// DecodeState reads JSON as an editor may have saved it, and leaves out the ignored paths.
func DecodeState(data []byte, ignore []string) (any, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !json.Valid(data) {
		return nil, errors.New("it is not valid JSON")
	}
	state, err := engines.DecodeJSON(data)
	for _, path := range ignore {
		if parts := condition.PathParts(strings.TrimPrefix(path, condition.State+".")); len(parts) > 0 {
			drop(state, parts)
		}
	}
	return state, err
}

// drop removes what a path names; "*" stands for any one field or item.
func drop(value any, path []string) {
	visit := func(name string, inner any, remove func()) {
		switch {
		case path[0] != "*" && path[0] != name:
		case len(path) == 1:
			remove()
		default:
			drop(inner, path[1:])
		}
	}
	switch container := value.(type) {
	case map[string]any:
		for name, inner := range container {
			visit(name, inner, func() { delete(container, name) })
		}
	case []any:
		for i, inner := range container {
			visit(strconv.Itoa(i), inner, func() { container[i] = nil })
		}
	}
}
