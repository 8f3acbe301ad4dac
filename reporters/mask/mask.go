// Package mask hides secrets in text and in JSON.
package mask

import (
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Hidden stands where a secret was.
const Hidden = "***"

const (
	prefixLength = 4
	// Shorter lines of a secret, such as a lone brace, give nothing away.
	shortestLine = 8
)

// Masker knows a set of secrets. A nil Masker knows none.
type Masker struct {
	mu      sync.RWMutex
	secrets map[string]bool
	// lengths lists the lengths of the secrets under their first bytes, so a
	// search costs the same for one secret as for thousands.
	lengths map[string][]int
	// prefixes has bit n set for a first byte that starts a key of n bytes in lengths.
	prefixes [256]uint8
}

// New returns a Masker with no secrets.
func New() *Masker {
	return &Masker{secrets: map[string]bool{}, lengths: map[string][]int{}}
}

// Add hides a secret from now on, also where it is quoted, escaped, put on one line or logged line by line.
func (m *Masker) Add(secret string) {
	if strings.TrimSpace(secret) == "" {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, form := range forms(secret) {
		m.secrets[form] = true
		prefix := form[:min(len(form), prefixLength)]
		m.prefixes[form[0]] |= 1 << len(prefix)
		if !slices.Contains(m.lengths[prefix], len(form)) {
			m.lengths[prefix] = append(m.lengths[prefix], len(form))
		}
	}
}

func forms(secret string) []string {
	inside := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	forHTML, _ := json.Marshal(secret)
	all := []string{
		secret, strings.TrimSpace(secret), inside(string(forHTML)), inside(quote(secret)), inside(strconv.Quote(secret)),
		url.QueryEscape(secret), url.PathEscape(secret), strings.Join(strings.Fields(secret), " "),
	}
	for line := range strings.Lines(secret) {
		if line = strings.TrimSpace(line); len(line) >= shortestLine {
			all = append(all, line)
		}
	}
	return all
}

// Text replaces every secret in text. Secrets that overlap are hidden as one.
func (m *Masker) Text(text string) string {
	if m == nil {
		return text
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	var masked strings.Builder
	done := 0
	for at := range len(text) {
		if m.prefixes[text[at]] == 0 {
			continue
		}
		length := m.longestAtStart(text[at:])
		if length == 0 {
			continue
		}
		if at >= done {
			masked.WriteString(text[done:at])
			masked.WriteString(Hidden)
		}
		done = max(done, at+length)
	}
	if done == 0 {
		return text
	}
	return masked.String() + text[done:]
}

func (m *Masker) longestAtStart(text string) int {
	longest := 0
	for size := 1; size <= min(prefixLength, len(text)); size++ {
		if m.prefixes[text[0]]&(1<<size) == 0 {
			continue
		}
		for _, length := range m.lengths[text[:size]] {
			if length > longest && length <= len(text) && m.secrets[text[:length]] {
				longest = length
			}
		}
	}
	return longest
}
