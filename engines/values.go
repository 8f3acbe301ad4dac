package engines

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"time"
)

// Path is an attribute naming a file. It is written relative to the campaign
// file that names it, and is absolute once decoded.
type Path string

// Secret is an attribute that is masked in every output.
type Secret string

// Duration is an attribute written as text, such as "5s".
type Duration time.Duration

// Std returns the duration as the standard library's type.
func (d Duration) Std() time.Duration { return time.Duration(d) }

func (d Duration) String() string { return time.Duration(d).String() }

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if err != nil || parsed <= 0 {
		return fmt.Errorf(`%q is not a positive duration such as "500ms", "5s" or "2m"`, text)
	}
	*d = Duration(parsed)
	return nil
}

// Vector is a position in the engine's own axes and units.
type Vector struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
	Z float64 `json:"z"`
}

func (v Vector) String() string { return fmt.Sprintf("(%.2f, %.2f, %.2f)", v.X, v.Y, v.Z) }

// DecodeJSON turns JSON into plain values: nil, bool, string, int, float64,
// []any and map[string]any. Whole numbers become exact ints, which conditions
// need. State, dumps and replies cross the engine boundary in this form.
func DecodeJSON(data []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	if rest := bytes.TrimSpace(data[decoder.InputOffset():]); len(rest) > 0 {
		return nil, fmt.Errorf("invalid character %q after top-level value", rest[0])
	}
	return exactNumbers(value), nil
}

// Plain converts any value that marshals to JSON into the form of DecodeJSON.
func Plain(value any) (any, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return DecodeJSON(data)
}

const largestExactFloat = 1 << 53

func exactNumbers(value any) any {
	switch v := value.(type) {
	case json.Number:
		if whole, err := v.Int64(); err == nil {
			return int(whole)
		}
		if !strings.ContainsAny(v.String(), ".eE") {
			return v // too large for an int: keep its digits
		}
		number, err := v.Float64()
		if err != nil {
			return v
		}
		if number == math.Trunc(number) && math.Abs(number) <= largestExactFloat {
			return int(number)
		}
		return number
	case []any:
		for i, item := range v {
			v[i] = exactNumbers(item)
		}
	case map[string]any:
		for key, item := range v {
			v[key] = exactNumbers(item)
		}
	}
	return value
}
