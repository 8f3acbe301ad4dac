package mask

import "strings"

// Unfinished counts the bytes at the end of text that start a secret without finishing it.
// A stream that holds them back until more has come cannot leak a secret in pieces.
func (m *Masker) Unfinished(text string) (longest int) {
	if m == nil {
		return 0
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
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
