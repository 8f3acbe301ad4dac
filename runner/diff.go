package runner

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/steps/condition"
)

const (
	mostChanges      = 50
	longestChangeLen = 2000
	// A short list reads better whole than item by item.
	longestWholeList = 12
)

// absent stands for the missing side of a change.
type absent struct{}

type differ struct {
	changes []reporters.Change
	more    int
}

// diffState lists the first changes between two states, and counts the rest.
func diffState(before, after map[string]any) (changes []reporters.Change, more int) {
	var d differ
	d.compare("", before, after)
	return d.changes, d.more
}

func (d *differ) compare(path string, before, after any) {
	oldFields, wasObject := before.(map[string]any)
	newFields, isObject := after.(map[string]any)
	oldItems, wasList := before.([]any)
	newItems, isList := after.([]any)
	switch {
	case wasObject && isObject:
		d.compareFields(path, oldFields, newFields)
	case wasList && isList && max(len(oldItems), len(newItems)) > longestWholeList:
		for i := range max(len(oldItems), len(newItems)) {
			if old, now := itemAt(oldItems, i), itemAt(newItems, i); !same(old, now) {
				d.compare(fmt.Sprintf("%s[%d]", path, i), old, now)
			}
		}
	case len(d.changes) < mostChanges:
		d.changes = append(d.changes, reporters.Change{Path: path, Before: side(before), After: side(after)})
	default:
		d.more++
	}
}

func (d *differ) compareFields(path string, before, after map[string]any) {
	changed := map[string]bool{}
	for name, now := range after {
		if !same(fieldOf(before, name), now) {
			changed[name] = true
		}
	}
	for name := range before {
		if _, kept := after[name]; !kept {
			changed[name] = true
		}
	}
	if path != "" {
		path += "."
	}
	for _, name := range slices.Sorted(maps.Keys(changed)) {
		d.compare(path+name, fieldOf(before, name), fieldOf(after, name))
	}
}

// same returns at once for the very same map or slice, which is how engines hand back what did not change.
// It is DeepEqual, less the cost of reflection on every value of a large state.
func same(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		b, isObject := b.(map[string]any)
		return isObject && (reflect.ValueOf(a).UnsafePointer() == reflect.ValueOf(b).UnsafePointer() || maps.EqualFunc(a, b, same))
	case []any:
		b, isList := b.([]any)
		return isList && (len(a) == len(b) && len(a) > 0 && &a[0] == &b[0] || slices.EqualFunc(a, b, same))
	case string, int, bool, float64:
		return a == b
	}
	return reflect.DeepEqual(a, b)
}

func fieldOf(object map[string]any, name string) any {
	if value, ok := object[name]; ok {
		return value
	}
	return absent{}
}

func itemAt(list []any, index int) any {
	if index < len(list) {
		return list[index]
	}
	return absent{}
}

func side(value any) json.RawMessage {
	if _, missing := value.(absent); missing {
		return nil
	}
	data, _ := json.Marshal(value)
	if len(data) > longestChangeLen {
		data, _ = json.Marshal(condition.Outline(value))
	}
	return data
}
