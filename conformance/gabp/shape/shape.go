// Package shape says whether a decoded GABP message has the form that the specification gives it.
package shape

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Shape returns the first thing that is wrong with a value, which path names.
type Shape func(path string, value any) error

// Fields are an object's keys. One that ends in "?" is optional.
type Fields map[string]Shape

// The shapes of plain values.
var (
	Any     Shape = func(string, any) error { return nil }
	Text          = is("a string", func(string) bool { return true })
	Filled        = is("a string that is not empty", func(text string) bool { return text != "" })
	Bool          = is("true or false", func(bool) bool { return true })
	Number        = is("a number", func(float64) bool { return true })
	Integer       = is("an integer", func(n float64) bool { return n == math.Trunc(n) })
	Map           = is("an object", func(map[string]any) bool { return true })
)

func is[T any](wanted string, fits func(T) bool) Shape {
	return func(path string, value any) error {
		if typed, ok := value.(T); ok && fits(typed) {
			return nil
		}
		return fmt.Errorf("%s is %s, and must be %s", subject(path), describe(value), wanted)
	}
}

func subject(path string) string { return cmp.Or(path, "the message") }

func describe(value any) string {
	switch value := value.(type) {
	case nil:
		return "null"
	case string:
		return fmt.Sprintf("%.60q", value)
	case map[string]any:
		return "an object"
	case []any:
		return fmt.Sprintf("a list of %d", len(value))
	}
	return fmt.Sprint(value)
}

// AtLeast is an integer with a lower bound.
func AtLeast(least float64) Shape {
	return is(fmt.Sprintf("an integer from %g", least), func(n float64) bool { return n == math.Trunc(n) && n >= least })
}

// OneOf is one of some strings.
func OneOf(allowed ...string) Shape {
	return is(strings.Join(allowed, " or "), func(text string) bool { return slices.Contains(allowed, text) })
}

// secret is a string of some length, which no message repeats.
func secret(least int) Shape {
	return func(path string, value any) error {
		if text, _ := value.(string); utf8.RuneCountInString(text) < least {
			return fmt.Errorf("%s must be a string of at least %d characters", path, least)
		}
		return nil
	}
}

// matching compiles its pattern when it is used, so that no other command starts slower for it.
func matching(wanted, pattern string) Shape {
	return is(wanted, func(text string) bool { return regexp.MustCompile(pattern).MatchString(text) })
}

// OrNull also allows null.
func OrNull(shape Shape) Shape {
	return func(path string, value any) error {
		if value == nil {
			return nil
		}
		return shape(path, value)
	}
}

// List is an array of one shape.
func List(item Shape) Shape {
	return all(is("a list", func([]any) bool { return true }), func(path string, value any) error {
		for i, element := range value.([]any) {
			if err := item(fmt.Sprintf("%s[%d]", path, i), element); err != nil {
				return err
			}
		}
		return nil
	})
}

// Set is a list of strings, with none twice.
func Set(item Shape) Shape {
	return all(List(Text), List(item), func(path string, value any) error {
		seen := map[any]bool{}
		for _, element := range value.([]any) {
			if seen[element] {
				return fmt.Errorf("%s has %s twice", path, describe(element))
			}
			seen[element] = true
		}
		return nil
	})
}

// Open is an object that may have other keys too.
func Open(fields Fields) Shape {
	return all(Map, func(path string, value any) error {
		for _, field := range slices.Sorted(maps.Keys(fields)) {
			key, optional := strings.CutSuffix(field, "?")
			member, present := value.(map[string]any)[key]
			if !present && !optional {
				return fmt.Errorf("%s has no %s", subject(path), key)
			}
			if !present {
				continue
			}
			if err := fields[field](strings.TrimPrefix(path+"."+key, "."), member); err != nil {
				return err
			}
		}
		return nil
	})
}

// Only is an object with no other keys, whatever it holds under these.
func Only(fields Fields) Shape {
	return all(Map, func(path string, value any) error {
		for _, key := range slices.Sorted(maps.Keys(value.(map[string]any))) {
			if strings.HasSuffix(key, "?") || fields[key] == nil && fields[key+"?"] == nil {
				return fmt.Errorf("%s must not have the key %.60q", subject(path), key)
			}
		}
		return nil
	})
}

// Closed is an object with these fields and no others.
func Closed(fields Fields) Shape { return all(Open(fields), Only(fields)) }

func all(shapes ...Shape) Shape {
	return func(path string, value any) error {
		for _, shape := range shapes {
			if err := shape(path, value); err != nil {
				return err
			}
		}
		return nil
	}
}
