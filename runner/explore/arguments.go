package explore

import (
	"encoding/json"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/brewrun/brewrun/engines"
)

const (
	mostSamples = 8
	sampleTries = 32
	deepestArgs = 8
	// Lists of lists would otherwise multiply.
	mostSampledValues = 1000
)

// sampler makes values that fit a JSON Schema.
type sampler struct {
	dice  *rand.Rand
	texts []string
	// endless is set once a schema allows more values than could be listed.
	endless bool
	// made counts the values in the current sample.
	made int
}

// sampleArguments returns a few distinct arguments for a choice, and whether there seem to be no others.
func sampleArguments(schema map[string]any, texts []string, dice *rand.Rand) (samples []map[string]any, all bool) {
	// Engines build schemas from any Go values.
	plain, _ := engines.Plain(schema)
	s, seen := sampler{dice: dice, texts: append(slices.Clone(texts), "a")}, map[string]bool{}
	for try := 0; try < sampleTries && len(samples) < mostSamples; try++ {
		s.made = 0
		args, _ := s.value(plain, 0).(map[string]any)
		if text, _ := json.Marshal(args); !seen[string(text)] {
			seen[string(text)] = true
			samples = append(samples, args)
		}
	}
	return samples, !s.endless && len(samples) < mostSamples
}

func pick[T any](dice *rand.Rand, items []T) T { return items[dice.IntN(len(items))] }

func (s *sampler) value(given any, depth int) any {
	if s.made++; s.made > mostSampledValues {
		return nil
	}
	schema, _ := given.(map[string]any)
	if fixed, ok := schema["const"]; ok || depth > deepestArgs {
		return fixed
	}
	if listed, _ := schema["enum"].([]any); len(listed) > 0 {
		return pick(s.dice, listed)
	}
	for _, union := range []string{"oneOf", "anyOf"} {
		if variants, _ := schema[union].([]any); len(variants) > 0 {
			return s.value(pick(s.dice, variants), depth+1)
		}
	}
	kind := schema["type"]
	if kinds, _ := kind.([]any); len(kinds) > 0 {
		kind = pick(s.dice, kinds)
	}
	switch kind {
	case "null":
		return nil
	case "boolean":
		return s.dice.IntN(2) == 0
	case "integer", "number":
		return s.number(schema)
	case "string":
		s.endless = true
		return pick(s.dice, s.texts)
	case "array":
		return s.list(schema, depth)
	}
	return s.object(schema, depth)
}

func bound(schema map[string]any, key string, otherwise float64) float64 {
	switch value := schema[key].(type) {
	case int:
		return float64(value)
	case float64:
		return value
	}
	return otherwise
}

// number favours the bounds and small values, where games' ids and mistakes both lie.
func (s *sampler) number(schema map[string]any) any {
	least := bound(schema, "minimum", bound(schema, "exclusiveMinimum", min(0, bound(schema, "maximum", 0))-1)+1)
	most := bound(schema, "maximum", bound(schema, "exclusiveMaximum", least+11)-1)
	s.endless = s.endless || schema["type"] != "integer" || most-least >= mostSamples
	value := pick(s.dice, []float64{least, most, math.Round(least + s.dice.Float64()*(most-least)), max(least, 0) + float64(s.dice.IntN(4)), max(least, 0) + 1})
	if value = min(max(value, least), most); value == math.Trunc(value) && math.Abs(value) <= 1<<53 {
		return int(value)
	}
	return value
}

func (s *sampler) list(schema map[string]any, depth int) []any {
	const longest = 64
	s.endless = true
	items := []any{}
	if tuple, _ := schema["prefixItems"].([]any); len(tuple) > 0 {
		for _, item := range tuple {
			items = append(items, s.value(item, depth+1))
		}
		return items
	}
	for range int(min(bound(schema, "minItems", 0)+float64(s.dice.IntN(2)), bound(schema, "maxItems", longest), longest)) {
		items = append(items, s.value(schema["items"], depth+1))
	}
	return items
}

func (s *sampler) object(schema map[string]any, depth int) map[string]any {
	properties, _ := schema["properties"].(map[string]any)
	required, _ := schema["required"].([]any)
	object := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if slices.Contains(required, any(name)) || s.dice.IntN(2) == 0 {
			object[name] = s.value(properties[name], depth+1)
		}
	}
	return object
}
