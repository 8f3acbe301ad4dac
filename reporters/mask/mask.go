// Package mask hides secrets in text and in JSON.
package mask

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Hidden stands where a secret was.
const Hidden = "***"

const (
	prefixLength = 4
	// shortestStump is how much of a secret must stand before an ellipsis to count as one that was cut short.
	shortestStump = 8
)

// Masker knows a set of secrets. A nil Masker knows none.
type Masker struct {
	mu sync.RWMutex
	// patterns are listed under their first bytes, so a search costs the same for one secret as for thousands.
	patterns map[string][]pattern
	// prefixes has bit n set for a first byte that starts a key of n bytes in patterns.
	prefixes  [256]uint8
	sensitive bool
}

type pattern struct {
	text string
	// word means that it is hidden only where it is not part of a longer word or number.
	word bool
}

// New returns a Masker with no secrets.
func New() *Masker { return &Masker{patterns: map[string][]pattern{}} }

// Add hides a token from now on, also where it is escaped, put on one line or logged line by line.
func (m *Masker) Add(secret string) { m.add(plainForms(secret), false) }

// AddSensitive is Add for a value of the user's, which a game may also show, recase or encode.
func (m *Masker) AddSensitive(secret string) {
	m.add(append(plainForms(secret), recodedForms(secret)...), true)
}

// AddDerived is AddSensitive for a value made from one. If it is very short, it is hidden only as a whole word.
func (m *Masker) AddDerived(secret string) {
	m.add(append(linesOf(secret), recodedForms(secret)...), true)
}

func (m *Masker) add(forms []pattern, sensitive bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, form := range forms {
		prefix := form.text[:min(len(form.text), prefixLength)]
		if strings.TrimSpace(form.text) != "" && !slices.Contains(m.patterns[prefix], form) {
			m.prefixes[prefix[0]] |= 1 << len(prefix)
			m.patterns[prefix] = append(m.patterns[prefix], form)
			m.sensitive = m.sensitive || sensitive
		}
	}
}

// HasSensitive reports whether it knows any value that a game might put on the screen.
func (m *Masker) HasSensitive() bool {
	if m == nil {
		return false
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.sensitive
}

type span struct{ start, end int }

// Text replaces every secret in text. Secrets that overlap are hidden as one.
func (m *Masker) Text(text string) string {
	if m == nil {
		return text
	}
	m.mu.RLock()
	found := m.search(text, escapeDepth)
	m.mu.RUnlock()
	if len(found) == 0 {
		return text
	}
	slices.SortFunc(found, func(a, b span) int { return a.start - b.start })
	var masked strings.Builder
	done := 0
	for _, secret := range found {
		if secret.start >= done {
			masked.WriteString(text[done:secret.start] + Hidden)
		}
		done = max(done, secret.end)
	}
	return masked.String() + text[done:]
}

// search finds the secrets in text, and under as many layers of escapes as depth says.
func (m *Masker) search(text string, depth int) (found []span) {
	if len(m.patterns) == 0 {
		return nil
	}
	for at := range len(text) {
		if m.prefixes[text[at]] == 0 {
			continue
		}
		if length := m.longestAt(text, at); length > 0 {
			found = append(found, span{at, at + length})
		}
	}
	if depth == 0 {
		return found
	}
	for _, escaping := range escapings {
		if plain := escaping.undo(text); plain != nil {
			for _, secret := range m.search(plain.text, depth-1) {
				found = append(found, plain.original(secret))
			}
		}
	}
	return found
}

func (m *Masker) longestAt(text string, at int) (longest int) {
	rest := text[at:]
	for size := 1; size <= min(prefixLength, len(rest)); size++ {
		if m.prefixes[rest[0]]&(1<<size) == 0 {
			continue
		}
		for _, form := range m.patterns[rest[:size]] {
			longest = max(longest, form.match(text[:at], rest))
		}
	}
	return longest
}

// match is how many bytes at the start of rest are this secret.
func (p pattern) match(before, rest string) int {
	common := 0
	for common < min(len(p.text), len(rest)) && p.text[common] == rest[common] {
		common++
	}
	switch after := rest[common:]; {
	case common == len(p.text) && (!p.word || !joined(before, rest) && !joined(p.text, after)):
		return common
	case common >= shortestStump && (strings.HasPrefix(after, "…") || strings.HasPrefix(after, " …")):
		return common
	}
	return 0
}

// joined reports whether a word or a number runs on from one text into the next. Scripts with no case may have no spaces either.
func joined(left, right string) bool {
	last, _ := utf8.DecodeLastRuneInString(left)
	first, _ := utf8.DecodeRuneInString(right)
	cased := func(r rune) bool { return unicode.IsLower(r) || unicode.IsUpper(r) }
	return cased(last) && cased(first) || unicode.IsDigit(last) && unicode.IsDigit(first)
}
