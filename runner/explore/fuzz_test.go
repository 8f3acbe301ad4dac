package explore

import (
	"encoding/json"
	"math/rand/v2"
	"testing"
)

// A budget that is accepted is a limit, and reads back as itself.
func FuzzBudget(f *testing.F) {
	for _, seed := range []string{"30s", "500 steps", "1 step", "0", "step"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var budget, again Budget
		if budget.UnmarshalText([]byte(text)) != nil {
			return
		}
		if err := again.UnmarshalText([]byte(budget.String())); err != nil || again != budget || budget.Time <= 0 && budget.Steps <= 0 {
			t.Fatalf("%+v read back as %+v: %v", budget, again, err)
		}
	})
}

// Whatever schema a game gives for a choice, the samples are few, small and fit to send.
func FuzzSampleArguments(f *testing.F) {
	f.Add(`{"properties": {"n": {"type": "integer", "minimum": -1e308, "maximum": 1e308}, "e": {"enum": []}}, "required": ["n"]}`)
	nested := `{}`
	for range 7 {
		nested = `{"type": "array", "minItems": 64, "items": ` + nested + `}`
	}
	f.Add(`{"required": ["a"], "properties": {"a": ` + nested + `}}`)
	f.Fuzz(func(t *testing.T, text string) {
		var schema map[string]any
		if json.Unmarshal([]byte(text), &schema) != nil {
			return
		}
		samples, _ := sampleArguments(schema, nil, rand.New(rand.NewPCG(1, 1)))
		sent, err := json.Marshal(samples)
		if err != nil || len(samples) > mostSamples || len(sent) > mostSamples*mostSampledValues*(len(text)+32) {
			t.Fatalf("%d samples in %d bytes: %v", len(samples), len(sent), err)
		}
	})
}
