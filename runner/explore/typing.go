package explore

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/brewrun/brewrun/engines"
)

const (
	mostClues = 6
	mostWords = 12
)

// A story marks the words that matter: by quotes, emphasis or capitals, or by calling them a password.
var clue = engines.Pattern(`["“«*_]\s?([\pL\pN]{2,24})\s?["”»*_]|\b(\p{Lu}{3,24}|\d{3,12})\b|(?i:(?:word|code|name|answer)(?: is|:)) ([\pL\pN]{2,24})`)

// withClues puts the text's clues before the earlier ones.
func withClues(earlier []string, text string) []string {
	var found []string
	for _, match := range clue().FindAllStringSubmatch(text, mostClues) {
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

// spellings enters each of the campaign's values on a keypad, which is a choice for each character. Each is
// followed by one of the other choices, or none, and by a wait.
func (s *search) spellings(n *node) (ways [][]move) {
	const mostSubmits = 4
	submits, waits := [][]move{nil}, []move{}
	for _, offered := range n.moves {
		if offered.skips {
			waits = append(waits, offered)
		} else if utf8.RuneCountInString(offered.label) > 1 && offered.target == "" && len(submits) <= mostSubmits {
			submits = append(submits, []move{offered})
		}
	}
	for _, value := range s.Values {
		var keys []move
		for _, character := range value {
			if at := slices.IndexFunc(n.moves, func(offered move) bool { return strings.EqualFold(offered.label, string(character)) }); at >= 0 {
				keys = append(keys, n.moves[at])
			}
		}
		if len(keys) > 1 && len(keys) == utf8.RuneCountInString(value) && s.novelty.first(hash(4, n.place, value)) {
			for _, submit := range submits {
				ways = append(ways, slices.Concat(keys, submit, waits))
			}
		}
	}
	return ways
}
