package manifest

// Default is the protocol's default value. It does not fit an id, nor text whose pattern refuses "".
func (n *Node) Default() any { return n.simplest(false) }

// Example is Default with an id wherever one is needed.
func (n *Node) Example() any { return n.simplest(true) }

func (n *Node) simplest(withIDs bool) any {
	switch n.Type {
	case "enum":
		return n.Values[0]
	case "int", "num":
		if n.Min <= 0 && 0 <= n.Max {
			return 0
		}
		return n.Min
	case "bool":
		return false
	case "str", "id":
		if withIDs && n.Type == "id" {
			return n.Tag + "1"
		}
		return ""
	case "list":
		return []any{}
	case "union":
		return n.Fields[0].simplest(withIDs)
	}
	object := map[string]any{}
	for _, field := range n.Fields {
		if field.Type != "opt" {
			object[field.Name] = field.simplest(withIDs)
		}
	}
	return object
}

// JSONSchema says the same in the language that agents read.
func (n *Node) JSONSchema() map[string]any {
	var schema map[string]any
	switch n.Type {
	case "enum":
		values := make([]any, len(n.Values))
		for i, value := range n.Values {
			values[i] = value
		}
		schema = map[string]any{"type": "string", "enum": values}
	case "int":
		schema = map[string]any{"type": "integer", "minimum": int(n.Min), "maximum": int(n.Max)}
	case "num":
		schema = map[string]any{"type": "number", "minimum": n.Min, "maximum": n.Max}
	case "bool":
		schema = map[string]any{"type": "boolean"}
	case "str", "id":
		if schema = (map[string]any{"type": "string", "maxLength": n.Most}); n.Pattern != nil {
			schema["pattern"] = n.Pattern.String()
		}
	case "list":
		schema = map[string]any{"type": "array", "items": n.Item.JSONSchema(), "maxItems": n.Most}
	case "opt":
		schema = n.Item.JSONSchema()
	case "union":
		variants := make([]any, len(n.Fields))
		for i, variant := range n.Fields {
			variants[i] = variant.JSONSchema()
		}
		schema = map[string]any{"oneOf": variants}
	default:
		properties, required := map[string]any{}, []any{}
		for _, field := range n.Fields {
			if properties[field.Name] = field.JSONSchema(); field.Type != "opt" {
				required = append(required, field.Name)
			}
		}
		schema = map[string]any{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
	}
	if n.Doc != "" {
		schema["description"] = n.Doc
	}
	return schema
}
