package mask

import (
	"encoding/json"
	"strings"
)

// JSON replaces every secret in the keys, strings and numbers of a document,
// which stays valid. A number that holds a secret becomes a string.
func (m *Masker) JSON(data []byte) []byte {
	if m == nil || len(data) == 0 {
		return data
	}
	text := string(data)
	if !json.Valid(data) {
		return []byte(m.Text(text))
	}
	var masked []byte
	done := 0
	for at := 0; at < len(text); {
		token := text[at : at+tokenLength(text[at:])]
		if replacement := m.token(token); replacement != token {
			masked = append(append(masked, text[done:at]...), replacement...)
			done = at + len(token)
		}
		at += len(token)
	}
	if done == 0 {
		return data
	}
	return append(masked, text[done:]...)
}

// tokenLength measures the string or number that starts valid JSON text; anything else is one byte.
func tokenLength(text string) int {
	switch {
	case text[0] == '"':
		end := 1
		for ; text[end] != '"'; end++ {
			if text[end] == '\\' {
				end++
			}
		}
		return end + 1
	case startsNumber(text[0]):
		return len(text) - len(strings.TrimLeft(text, "0123456789+-.eE"))
	}
	return 1
}

func startsNumber(first byte) bool { return first == '-' || '0' <= first && first <= '9' }

func (m *Masker) token(token string) string {
	value := token
	switch {
	case token[0] == '"' && strings.Contains(token, `\`):
		_ = json.Unmarshal([]byte(token), &value)
	case token[0] == '"':
		value = token[1 : len(token)-1]
	case !startsNumber(token[0]):
		return token
	}
	if masked := m.Text(value); masked != value {
		return quote(masked)
	}
	return token
}

func quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text)
	return strings.TrimSuffix(quoted.String(), "\n")
}
