package steps

import (
	"encoding/json"
	"reflect"
)

// Schema is the JSON Schema of the step's arguments, with those that every step
// takes. It keeps to the subset that MCP clients accept: flat, with one type each.
func (d *Def) Schema() map[string]any {
	return ObjectSchema(append(append([]Field{}, Fields(d.Args)...), CommonFields()...))
}

// ObjectSchema is the JSON Schema of an object with these fields.
func ObjectSchema(fields []Field) map[string]any {
	properties := map[string]any{}
	var required []string
	for _, field := range fields {
		property := typeSchema(field.Type)
		if field.Doc != "" {
			property["description"] = field.Doc
		}
		if len(field.Enum) > 0 {
			property["enum"] = field.Enum
		}
		for keyword, bound := range map[string]string{"minimum": field.min, "maximum": field.max} {
			if bound != "" {
				property[keyword] = json.Number(bound)
			}
		}
		properties[field.Name] = property
		if field.Required {
			required = append(required, field.Name)
		}
	}
	schema := map[string]any{"type": "object", "properties": properties}
	if len(required) > 0 {
		schema["required"] = required
	}
	return schema
}

func typeSchema(t reflect.Type) map[string]any {
	if t = pointee(t); isText(t) {
		return map[string]any{"type": "string"}
	}
	switch t.Kind() {
	case reflect.Bool:
		return map[string]any{"type": "boolean"}
	case reflect.Slice:
		return map[string]any{"type": "array", "items": typeSchema(t.Elem())}
	case reflect.Map:
		return map[string]any{"type": "object", "properties": map[string]any{}}
	case reflect.Struct:
		return ObjectSchema(Fields(t))
	case reflect.Interface:
		return map[string]any{"description": "Any JSON value."}
	default:
		return map[string]any{"type": kindOf(t)}
	}
}
