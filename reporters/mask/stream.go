package mask

import "strings"

// Unfinished counts the bytes at the end of text that start a secret, escaped or not, without finishing it.
// A stream that holds them back until more has come cannot leak a secret in pieces.
func (m *Masker) Unfinished(text string) int {
	if m == nil {
		return 0
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	return len(text) - m.unfinishedFrom(text, escapeDepth)
}

func (m *Masker) unfinishedFrom(text string, depth int) int {
	from := len(text) - m.longestStart(text)
	if depth == 0 {
		return from
	}
	for _, escaping := range escapings {
		whole := escaping.withoutBrokenEnd(text)
		plain := escaping.undo(whole)
		if plain == nil && whole == text {
			continue
		}
		if plain == nil {
			plain = &unescaped{text: whole}
		}
		if at := m.unfinishedFrom(plain.text, depth-1); at < len(plain.text) {
			from = min(from, plain.source(at).start)
		}
	}
	return from
}

func (m *Masker) longestStart(text string) (longest int) {
	for _, forms := range m.patterns {
		for _, form := range forms {
			for length := min(len(form.text)-1, len(text)); length > longest; length-- {
				if strings.HasSuffix(text, form.text[:length]) {
					longest = length
				}
			}
		}
	}
	return longest
}

// withoutBrokenEnd drops an escape that the text stops in the middle of.
func (e escaping) withoutBrokenEnd(text string) string {
	if at := strings.LastIndex(text, e.lead); at >= 0 && e.opening().MatchString(text[at:]) {
		return text[:at]
	}
	return text
}
