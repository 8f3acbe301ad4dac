package manifest_test

import (
	"encoding/json"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/brewrun/brewrun/engines"
)

// FuzzSchema checks that a value passes only if another validator takes it too.
func FuzzSchema(f *testing.F) {
	f.Add(everyNode, `{"e":"a","i":2,"n":0.5,"b":true,"id":"unit_1","s":"é","is":[0,1],"l":[true],"u":{"is":"z","x":false}}`)
	f.Add(`{"t":"int","min":1,"max":3}`, `3`)
	f.Fuzz(func(t *testing.T, node, text string) {
		value, err := engines.DecodeJSON([]byte(text))
		if err != nil || !json.Valid([]byte(node)) {
			return
		}
		m, err := with("report", node)
		if err != nil || m.Report.Validate("report", value) != nil {
			return
		}
		compiler := jsonschema.NewCompiler()
		if err := compiler.AddResource("urn:report", m.Report.JSONSchema()); err != nil {
			t.Fatal(err)
		}
		if err := compiler.MustCompile("urn:report").Validate(value); err != nil {
			t.Fatal(err)
		}
	})
}
