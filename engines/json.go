package engines

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// Unmarshal reads as encoding/json does, but several times faster where a game's reply is large.
func Unmarshal(data []byte, into any) error { return jsonv1.Unmarshal(data, into) }

var asGamesWrite = jsonv2.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// DecodeJSON turns JSON into plain values: nil, bool, string, int, float64,
// []any and map[string]any. Whole numbers become exact ints, which conditions
// need. State, dumps and replies cross the engine boundary in this form.
func DecodeJSON(data []byte) (any, error) {
	var read plain
	if err := jsonv2.Unmarshal(data, &read, asGamesWrite); err != nil {
		return nil, err
	}
	return read.value, nil
}

// Plain converts any value that marshals to JSON into the form of DecodeJSON.
func Plain(value any) (any, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return DecodeJSON(data)
}

type plain struct{ value any }

// UnmarshalJSONFrom implements jsonv2.UnmarshalerFrom.
func (p *plain) UnmarshalJSONFrom(from *jsontext.Decoder) (err error) {
	p.value, err = readPlain(from)
	return err
}

func readPlain(from *jsontext.Decoder) (any, error) {
	if from.PeekKind() == '0' {
		digits, err := from.ReadValue()
		return exactNumber(digits), err
	}
	token, err := from.ReadToken()
	switch token.Kind() {
	case '"':
		return token.String(), nil
	case 't', 'f':
		return token.Bool(), nil
	case '[':
		return readList(from)
	case '{':
		return readObject(from)
	}
	return nil, err
}

func readList(from *jsontext.Decoder) ([]any, error) {
	list := []any{}
	for from.PeekKind() != ']' {
		item, err := readPlain(from)
		if err != nil {
			return nil, err
		}
		list = append(list, item)
	}
	_, err := from.ReadToken()
	return list, err
}

func readObject(from *jsontext.Decoder) (map[string]any, error) {
	object := map[string]any{}
	for {
		token, err := from.ReadToken()
		if err != nil || token.Kind() == '}' {
			return object, err
		}
		name := token.String() // the next read spoils the token
		if object[name], err = readPlain(from); err != nil {
			return nil, err
		}
	}
}

const largestExactFloat = 1 << 53

// exactNumber keeps the digits of a number that is too large for an int or a float64.
func exactNumber(digits []byte) any {
	if !bytes.ContainsAny(digits, ".eE") {
		if whole, err := strconv.Atoi(string(digits)); err == nil {
			return whole
		}
		return json.Number(digits)
	}
	switch number, err := strconv.ParseFloat(string(digits), 64); {
	case err != nil:
		return json.Number(digits)
	case number == math.Trunc(number) && math.Abs(number) <= largestExactFloat:
		return int(number)
	default:
		return number
	}
}
