package hcl

import (
	"encoding/json"
	"math/big"

	"github.com/zclconf/go-cty/cty"
)

// toPlain converts a known, unmarked value to the form that steps and conditions use.
func toPlain(value cty.Value) any {
	switch valueType := value.Type(); {
	case value.IsNull():
		return nil
	case valueType == cty.String:
		return value.AsString()
	case valueType == cty.Bool:
		return value.True()
	case valueType == cty.Number:
		number := value.AsBigFloat()
		if whole, accuracy := number.Int64(); accuracy == big.Exact {
			return int(whole)
		}
		if number.IsInt() {
			return json.Number(number.Text('f', 0))
		}
		fraction, _ := number.Float64()
		return fraction
	case valueType.IsObjectType() || valueType.IsMapType():
		object := map[string]any{}
		for key, item := range value.Elements() {
			object[key.AsString()] = toPlain(item)
		}
		return object
	}
	list := make([]any, 0, value.LengthInt())
	for _, item := range value.Elements() {
		list = append(list, toPlain(item))
	}
	return list
}

func fromPlain(value any) cty.Value {
	switch v := value.(type) {
	case string:
		return cty.StringVal(v)
	case bool:
		return cty.BoolVal(v)
	case int:
		return cty.NumberIntVal(int64(v))
	case float64:
		return cty.NumberFloatVal(v)
	case json.Number:
		if number, err := cty.ParseNumberVal(v.String()); err == nil {
			return number
		}
	case []any:
		items := make([]cty.Value, len(v))
		for i, item := range v {
			items[i] = fromPlain(item)
		}
		return cty.TupleVal(items)
	case map[string]any:
		fields := make(map[string]cty.Value, len(v))
		for key, item := range v {
			fields[key] = fromPlain(item)
		}
		return cty.ObjectVal(fields)
	}
	return cty.NullVal(cty.DynamicPseudoType)
}
