package steps

import (
	"errors"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
)

// Problems flattens joined errors into problems with attributes.
func Problems(err error) []*engines.AttributeError {
	if err == nil {
		return nil
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var all []*engines.AttributeError
		for _, each := range joined.Unwrap() {
			all = append(all, Problems(each)...)
		}
		return all
	}
	if problem, ok := errors.AsType[*engines.AttributeError](err); ok {
		return []*engines.AttributeError{problem}
	}
	known := engines.AsError(err, engines.CodeBadArguments)
	return []*engines.AttributeError{{Detail: strings.TrimSpace(Sentence(known.Message) + " " + known.Hint)}}
}

const mostSuggested = 30

// Suggest offers the nearest name, or else lists them.
func Suggest(given string, names []string) string {
	if nearest := engines.DidYouMean(given, names); nearest != "" {
		return nearest
	}
	switch {
	case len(names) == 0:
		return "There are none."
	case len(names) > mostSuggested:
		return ""
	}
	return "There are: " + strings.Join(slices.Sorted(slices.Values(names)), ", ") + "."
}

// Sentence ends text with a full stop, unless it has its own ending.
func Sentence(text string) string {
	text = strings.Join(strings.Split(strings.TrimSpace(text), "\n"), " ")
	if strings.HasSuffix(text, ".") || strings.HasSuffix(text, "?") {
		return text
	}
	return text + "."
}

// OneOf checks that exactly one of the named attributes is given.
func OneOf(names []string, given ...bool) error {
	count := 0
	for _, isGiven := range given {
		if isGiven {
			count++
		}
	}
	if count == 1 {
		return nil
	}
	return engines.Invalid("", "Give exactly one of %s.", strings.Join(names, ", "))
}
