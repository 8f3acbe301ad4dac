package engines_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/brewrun/brewrun/engines"
)

// FuzzJSON holds both readers to encoding/json: they refuse the same texts, and read the rest alike.
func FuzzJSON(f *testing.F) {
	for _, seed := range []string{
		`{"a": [1, 2.5, 3.0, -0, 1e3, null, true], "a": {"é": "\ud800 \u00e9"}}`, `[[], {}]`, "\"\xff\"", `{"LOCATION": "Hall", "choices": [{"number": 1}]}`,
		`9007199254740993`, `123456789012345678901234567890`, `1e999`, ``, `[1,`, `{"a"}`, `{"a":]`, `{} x`, `[1 2]`, `-`, strings.Repeat("[", 10_001) + strings.Repeat("]", 10_001),
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var ourView, theirView engines.View
		ours, theirs := engines.Unmarshal(data, &ourView), json.Unmarshal(data, &theirView)
		if (ours == nil) != (theirs == nil) || ours == nil && !reflect.DeepEqual(ourView, theirView) {
			t.Fatalf("Unmarshal gave %+v, %v, not %+v, %v", ourView, ours, theirView, theirs)
		}
		value, err := engines.DecodeJSON(data)
		if (err == nil) != json.Valid(data) {
			t.Fatalf("DecodeJSON's error is %v", err)
		}
		var wanted any
		decoder := json.NewDecoder(bytes.NewReader(data))
		if decoder.UseNumber(); err == nil && (decoder.Decode(&wanted) != nil || !alike(value, wanted)) {
			t.Fatalf("DecodeJSON gave %#v, not %#v", value, wanted)
		}
	})
}

func alike(got, wanted any) bool {
	switch wanted := wanted.(type) {
	case json.Number:
		if whole, err := wanted.Int64(); err == nil {
			return got == int(whole)
		}
		number, _ := wanted.Float64()
		return got == wanted || got == int(number) && float64(int(number)) == number || got == number
	case []any:
		list, _ := got.([]any)
		return list != nil && slices.EqualFunc(list, wanted, alike)
	case map[string]any:
		object, _ := got.(map[string]any)
		return object != nil && maps.EqualFunc(object, wanted, alike)
	}
	return got == wanted
}
