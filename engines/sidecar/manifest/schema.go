package manifest

import (
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

// Node is a schema in the manifest's own language, which is not JSON Schema.
type Node struct {
	Type string
	Doc  string
	// Values are an enum's.
	Values   []string
	Min, Max float64
	// Most is the longest text or list.
	Most int
	// Pattern is nil for text that has none.
	Pattern *regexp.Regexp
	Item    *Node
	// Fields are an object's, or the variants of a union, each an object that includes the tag.
	Fields []Field
	// Tag is the member that names a union's variant, or the start of an id.
	Tag string

	fields map[string]*Node
	values map[string]bool
}

// Field is a named part of a Node.
type Field struct {
	Name string
	*Node
}

var (
	namePattern   = engines.Pattern(`^[A-Za-z][A-Za-z0-9_.<>]{0,47}$`)
	fieldPattern  = engines.Pattern(`^[A-Za-z_][A-Za-z0-9_]{0,47}$`)
	prefixPattern = engines.Pattern(`^[a-z]{1,8}$`)
	// Anchored, printable ASCII, no groups or alternation, and variable repetition only on the last atom.
	textPattern = engines.Pattern(`^\^(?:` + atom + `(?:\{\d+\})?)*(?:` + atom + `(?:[*+?]|\{\d+,\d*\}))?\$$`)
	printable   = engines.Pattern(`^[ -~]{2,256}$`)
	lastRepeat  = engines.Pattern(`\{(\d+),(\d+)\}\$$`)
)

const atom = `(?:\\.|\[(?:\\.|[^\]\\])+\]|[^\\\[\]()|*+?{}^$])`

// IsName reports whether a manifest could call a team, a role or any other value of an enum so.
func IsName(text string) bool { return namePattern().MatchString(text) }

// Enum builds an enum.
func Enum(values ...string) *Node {
	node := &Node{Type: "enum", Values: values, values: map[string]bool{}}
	for _, value := range values {
		node.values[value] = true
	}
	return node
}

// Object builds an object.
func Object(fields ...Field) *Node {
	node := &Node{Type: "obj", Fields: fields, fields: map[string]*Node{}}
	for _, field := range fields {
		node.fields[field.Name] = field.Node
	}
	return node
}

// Optional makes a field optional.
func Optional(item *Node) *Node { return &Node{Type: "opt", Item: item} }

// Field returns an object's field or a union's variant, or nil.
func (n *Node) Field(name string) *Node { return n.fields[name] }

func (v *item) node() *Node {
	node := &Node{Type: v.get("t").text}
	switch node.Type {
	case "bool":
	case "enum":
		var values []string
		for _, value := range v.get("values").list() {
			values = append(values, value.matching(namePattern()))
		}
		node = Enum(values...)
		v.get("values").must(len(values) > 0 && len(node.values) == len(values), "list at least one value, and none twice")
	case "num":
		node.Min = v.get("min").numberIn(-math.MaxFloat64, math.MaxFloat64)
		node.Max = v.get("max").numberIn(node.Min, math.MaxFloat64)
	case "int":
		node = v.integers()
	case "ints":
		node.Type, node.Item, node.Most = "list", v.integers(), v.get("maxItems").count()
	case "list":
		node.Item, node.Most = v.get("item").node(), v.get("max").count()
	case "id":
		node.Tag, node.Most = v.get("prefix").matching(prefixPattern())+"_", 18
		if *v.problem == nil {
			node.Pattern = regexp.MustCompile(`^` + node.Tag + `[0-9]{1,9}$`)
		}
	case "str":
		node.Most = int(v.get("maxLength").integerIn(0, 100_000))
		v.get("pattern").constrain(node)
	case "obj":
		node = Object(v.get("fields").fields()...)
		v.get("merge").must(!v.get("merge").present() || v.get("merge").text == "replace", `be "replace"`)
	case "union":
		node = v.union()
	default:
		v.get("t").must(false, "be enum, int, num, bool, id, str, ints, list, obj or union, or opt on a field")
	}
	return v.documented(node)
}

func (v *item) documented(node *Node) *Node {
	if doc := v.get("doc"); doc.present() {
		node.Doc = doc.textOf(0, wire.MaxLine)
	}
	return node
}

func (v *item) integers() *Node {
	least := v.get("min").integerIn(-wire.MaxInteger, wire.MaxInteger)
	return &Node{Type: "int", Min: least, Max: v.get("max").integerIn(least, wire.MaxInteger)}
}

func (v *item) constrain(node *Node) {
	const rule = "be up to 256 printable ASCII characters between ^ and $, with no groups or alternation, and variable repetition only at the end"
	if !v.present() || !v.must(printable().MatchString(v.text) && textPattern().MatchString(v.text), rule) {
		return
	}
	text := v.text
	// Go repeats at most 1000 times. Where maxLength is the tighter bound, it says the same.
	if repeat := lastRepeat().FindStringSubmatch(text); repeat != nil {
		if most, _ := strconv.Atoi(repeat[2]); most > 1000 && most >= node.Most {
			text = lastRepeat().ReplaceAllString(text, "{$1,}$$")
		}
	}
	pattern, err := regexp.Compile(text)
	node.Pattern = pattern
	v.must(err == nil, "be a regular expression (%v)", err)
}

func (v *item) fields() (fields []Field) {
	for _, member := range v.members() {
		field := Field{Name: member.named(fieldPattern())}
		if member.get("t").text == "opt" {
			field.Node = member.documented(Optional(member.get("item").node()))
		} else {
			field.Node = member.node()
		}
		fields = append(fields, field)
	}
	return fields
}

func (v *item) union() *Node {
	tag := v.get("tag").matching(fieldPattern())
	var variants []Field
	for _, member := range v.get("variants").members() {
		name, fields := member.named(namePattern()), member.fields()
		member.must(!slices.ContainsFunc(fields, func(f Field) bool { return f.Name == tag }), "have no field named like the tag")
		variants = append(variants, Field{name, Object(append([]Field{{tag, Enum(name)}}, fields...)...)})
	}
	v.get("variants").must(len(variants) > 0, "have at least one variant")
	node := Object(variants...)
	node.Type, node.Tag = "union", tag
	return node
}

func (v *item) nodeOf(kind string) *Node {
	node := v.node()
	v.must(node.Type == kind, "be an %s node", kind)
	return node
}

// optionalNode is nil for a member that is absent. An empty kind allows any.
func (v *item) optionalNode(kind string) *Node {
	switch {
	case !v.present():
		return nil
	case kind == "":
		return v.node()
	}
	return v.nodeOf(kind)
}
