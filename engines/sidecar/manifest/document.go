package manifest

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"unicode/utf16"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

const deepest = 128

// item is one value of a manifest being checked. Objects keep their order,
// which decides defaults and the numbers of choices.
type item struct {
	// kind is a jsontext kind, or 0 for a member that is absent.
	kind   jsontext.Kind
	text   string
	number float64
	name   string
	parent *item
	items  []*item
	byName map[string]*item
	// problem is shared by the whole document, and keeps the first one.
	problem *error
}

func readDocument(data []byte) (*item, error) {
	root := &item{name: "manifest", problem: new(error)}
	return root, root.read(jsontext.NewDecoder(bytes.NewReader(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)))
}

func (v *item) read(decoder *jsontext.Decoder) error {
	token, err := decoder.ReadToken()
	if err != nil {
		return fmt.Errorf("the manifest is not a JSON object: %w", err)
	}
	if decoder.StackDepth() > deepest {
		return fmt.Errorf("the manifest nests deeper than %d levels", deepest)
	}
	switch v.kind = token.Kind(); v.kind {
	case '"':
		v.text = token.String()
	case '0':
		v.number = token.Float()
	case '{', '[':
		return v.readItems(decoder)
	}
	return nil
}

func (v *item) readItems(decoder *jsontext.Decoder) error {
	v.byName = map[string]*item{}
	for next := decoder.PeekKind(); next != '}' && next != ']'; next = decoder.PeekKind() {
		child := &item{name: fmt.Sprint(len(v.items)), parent: v, problem: v.problem}
		if v.kind == '{' {
			name, err := decoder.ReadToken()
			if err != nil {
				return err
			}
			child.name = name.String()
		}
		if err := child.read(decoder); err != nil {
			return err
		}
		if earlier := v.byName[child.name]; earlier != nil {
			*earlier = *child
		} else {
			v.items, v.byName[child.name] = append(v.items, child), child
		}
	}
	_, err := decoder.ReadToken()
	return err
}

func (v *item) place() string {
	if v.parent == nil {
		return v.name
	}
	return fmt.Sprintf("%s.%.60s", v.parent.place(), v.name)
}

// must records a problem unless the rule holds, and returns whether it does.
func (v *item) must(holds bool, rule string, args ...any) bool {
	if !holds && *v.problem == nil {
		*v.problem = fmt.Errorf("%s must %s", v.place(), fmt.Sprintf(rule, args...))
	}
	return holds
}

func (v *item) present() bool { return v.kind != 0 }

// get returns a member of what must be an object.
func (v *item) get(name string) *item {
	if v.must(v.kind == '{', "be an object") && v.byName[name] != nil {
		return v.byName[name]
	}
	return &item{name: name, parent: v, problem: v.problem}
}

func (v *item) members() []*item {
	if !v.must(v.kind == '{', "be an object") {
		return nil
	}
	return v.items
}

func (v *item) list() []*item {
	if !v.must(v.kind == '[', "be an array") {
		return nil
	}
	return v.items
}

// textOf measures in UTF-16 code units, as JavaScript does.
func (v *item) textOf(least, most int) string {
	length := len(utf16.Encode([]rune(v.text)))
	v.must(v.kind == '"' && least <= length && length <= most, "be text of %d to %d characters", least, most)
	return v.text
}

func (v *item) matching(pattern *regexp.Regexp) string {
	v.must(v.kind == '"' && pattern.MatchString(v.text), "be text that matches %s", pattern)
	return v.text
}

func (v *item) named(pattern *regexp.Regexp) string {
	v.must(pattern.MatchString(v.name), "have a name that matches %s", pattern)
	return v.name
}

func (v *item) numberIn(least, most float64) float64 {
	v.must(v.kind == '0' && least <= v.number && v.number <= most, "be a number from %v to %v", least, most)
	return v.number
}

func (v *item) integerIn(least, most float64) float64 {
	v.must(v.number == math.Trunc(v.number), "be a whole number")
	return v.numberIn(least, most)
}

func (v *item) count() int { return int(v.integerIn(0, wire.MaxInteger)) }
