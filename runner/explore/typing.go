package explore

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/brewrun/brewrun/engines"
)

const (
	mostClues = 6
	mostWords = 12
)

// A story marks the words that matter: by quotes, emphasis or capitals, or by calling them a password.
var clue = regexp.MustCompile(`["“«*_]\s?([\pL\pN]{2,24})\s?["”»*_]|\b(\p{Lu}{3,24}|\d{3,12})\b|(?i:(?:word|code|name|answer)(?: is|:)) ([\pL\pN]{2,24})`)

// withClues puts the text's clues before the earlier ones.
func withClues(earlier []string, text string) []string {
	var found []string
	for _, match := range clue.FindAllStringSubmatch(text, mostClues) {
		found = append(found, strings.Join(match[1:], ""))
	}
	if len(found) == 0 {
		return earlier
	}
	return distinct(append(found, earlier...), mostClues)
}

func distinct(texts []string, most int) (kept []string) {
	for _, text := range texts {
		if len(kept) < most && !slices.Contains(kept, text) {
			kept = append(kept, text)
		}
	}
	return kept
}

// wordsByPlace gathers what each place, and those that it leads to, compare things with.
func wordsByPlace(atlas engines.Atlas) map[string][]string {
	own, near := map[string][]string{}, map[string][]string{}
	for _, place := range atlas.Places {
		own[place.Name] = place.Words
	}
	for _, place := range atlas.Places {
		words := slices.Clone(place.Words)
		for _, link := range place.Links {
			words = append(words, own[link]...)
		}
		near[place.Name] = distinct(words, mostWords)
	}
	return near
}

// textsFor lists what to type into a box, the campaign's values first.
func (e *explorer) textsFor(n *node, kind string) []string {
	texts := slices.Concat(e.Values, e.words[n.place], n.clues)
	if kind == "number" {
		texts = slices.DeleteFunc(texts, func(text string) bool {
			_, err := strconv.ParseFloat(text, 64)
			return err != nil
		})
		texts = append(texts, "1", "0", "-1", "100")
	} else {
		texts = append(texts, "Alex", "1")
	}
	return distinct(texts, len(texts))
}
