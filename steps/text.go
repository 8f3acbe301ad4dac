package steps

import (
	"strconv"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

var typography = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`, "\u200b", "", "\u00ad", "", "\ufeff", "")

// Loosely folds case, spacing and typographic quotes, so that text matches as a reader would see it.
func Loosely(text string) string {
	return strings.Join(strings.Fields(cases.Fold().String(typography.Replace(norm.NFKC.String(text)))), " ")
}

// Matching returns the items whose name is the wanted one exactly or, failing that, loosely.
func Matching[T any](items []T, wanted string, name func(T) string) []T {
	var found []T
	for _, item := range items {
		if name(item) == wanted {
			found = append(found, item)
		}
	}
	if len(found) > 0 {
		return found
	}
	wanted = Loosely(wanted)
	for _, item := range items {
		if Loosely(name(item)) == wanted {
			found = append(found, item)
		}
	}
	return found
}

// Quote puts text in quotes as it is: escaping it would hide a secret from masking.
func Quote(text string) string { return `"` + text + `"` }

// ConditionText writes text as a string literal of a condition, in single quotes, which read best inside HCL's.
func ConditionText(text string) string {
	quoted := strconv.Quote(text)
	if strings.ContainsAny(text, `'"\`) {
		return quoted
	}
	return "'" + quoted[1:len(quoted)-1] + "'"
}
