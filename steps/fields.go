package steps

import (
	"encoding"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/steps/condition"
)

// Condition is an attribute holding an expr-lang condition.
type Condition = condition.Condition

// Field is one attribute of a step or a block, read from a struct's tags:
// `json` names it and makes it optional with omitempty or omitzero, `doc`
// describes it, `enum` lists its values, `min` and `max` bound a number, and
// `hcl:"block"` has it written as labelled blocks.
type Field struct {
	Name     string
	Doc      string
	Required bool
	Enum     []string
	Block    bool
	Type     reflect.Type

	min, max string
	index    []int
}

var fieldCache sync.Map

// Fields lists the attributes of a struct type, or of a pointer to one.
func Fields(structType reflect.Type) []Field {
	structType = pointee(structType)
	if cached, ok := fieldCache.Load(structType); ok {
		return cached.([]Field)
	}
	var fields []Field
	for _, field := range reflect.VisibleFields(structType) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" || !field.IsExported() {
			continue
		}
		fields = append(fields, Field{
			Name:     name,
			Doc:      field.Tag.Get("doc"),
			Required: !strings.Contains(options, "omit"),
			Enum:     strings.FieldsFunc(field.Tag.Get("enum"), func(r rune) bool { return r == ',' }),
			Block:    field.Tag.Get("hcl") == "block",
			Type:     field.Type,
			min:      field.Tag.Get("min"),
			max:      field.Tag.Get("max"),
			index:    field.Index,
		})
	}
	fieldCache.Store(structType, fields)
	return fields
}

// FieldNames lists the fields' names.
func FieldNames(fields []Field) []string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	return names
}

// FindField finds a field by name.
func FindField(fields []Field, name string) (Field, bool) {
	at := slices.IndexFunc(fields, func(field Field) bool { return field.Name == name })
	if at < 0 {
		return Field{}, false
	}
	return fields[at], true
}

// Of returns the field's value in the struct that target points to.
func (f Field) Of(target any) any {
	return reflect.ValueOf(target).Elem().FieldByIndex(f.index).Interface()
}

// Kind names the field's type for people.
func (f Field) Kind() string { return kindOf(f.Type) }

var (
	durationType    = reflect.TypeFor[engines.Duration]()
	pathType        = reflect.TypeFor[engines.Path]()
	secretType      = reflect.TypeFor[engines.Secret]()
	conditionType   = reflect.TypeFor[Condition]()
	textUnmarshaler = reflect.TypeFor[encoding.TextUnmarshaler]()
)

func pointee(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t
}

func isText(t reflect.Type) bool {
	return t.Kind() == reflect.String || reflect.PointerTo(t).Implements(textUnmarshaler)
}

func kindOf(t reflect.Type) string {
	switch t = pointee(t); {
	case t == durationType:
		return "duration"
	case t == pathType:
		return "path"
	case t == conditionType:
		return "condition"
	case isText(t):
		return "string"
	}
	switch t.Kind() {
	case reflect.Bool:
		return "bool"
	case reflect.Float32, reflect.Float64:
		return "number"
	case reflect.Slice:
		return "list of " + kindOf(t.Elem())
	case reflect.Map:
		return "object"
	case reflect.Struct:
		return "{" + strings.Join(FieldNames(Fields(t)), ", ") + "}"
	case reflect.Interface:
		return "any"
	default:
		return "integer"
	}
}
