extends Reference
# Describes an object's fields as { name: JSON type }. A name that ends in "?" is optional.

const TYPES := {
	"string": TYPE_STRING,
	"number": TYPE_REAL,
	"integer": TYPE_REAL,
	"object": TYPE_DICTIONARY,
	"array": TYPE_ARRAY,
}


static func schema(fields: Dictionary) -> Dictionary:
	var properties := {}
	var required := []
	for field in fields:
		properties[field.trim_suffix("?")] = {"type": fields[field]}
		if not field.ends_with("?"):
			required.append(field)
	return {"type": "object", "properties": properties, "required": required, "additionalProperties": false}


# What is wrong with the values, or "" if they fit.
static func problem(fields: Dictionary, values: Dictionary) -> String:
	for field in fields:
		if not field.ends_with("?") and not values.has(field):
			return "%s is missing" % field
	for key in values:
		var type: String = fields.get(key, fields.get(key + "?", ""))
		if type == "":
			return "there is no field %s" % key.left(80)
		if typeof(values[key]) != TYPES[type] or type == "integer" and values[key] != floor(values[key]):
			return "%s must be of type %s" % [key, type]
	return ""
