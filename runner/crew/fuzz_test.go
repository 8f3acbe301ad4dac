package crew

import (
	"strings"
	"testing"
)

// An entry that is added to someone's settings is then found as it should be, and keeps what was there.
func FuzzSettings(f *testing.F) {
	for _, seed := range []string{"", `{"mcp": {"other": 1}, /* mine */}`, `{"mcp": []}`, "a = 1\n[mcp.other]", "mcp = { a = 1 }", "[[mcp]]", "# mine"} {
		f.Add(seed)
	}
	keys, value := []string{"mcp", "brewrun"}, map[string]any{"command": "brewrun"}
	f.Fuzz(func(t *testing.T, text string) {
		for _, entry := range []part{jsonEntry{"", keys, value}, tomlTable{"", keys, value}} {
			state, revised, err := entry.revise(text, true, &manifest{})
			if err != nil || state != Missing {
				continue
			}
			if again, _, err := entry.revise(revised, true, &manifest{}); again != Current || !keeps(revised, text) {
				t.Fatalf("%q became %q, which is %s: %v", text, revised, again, err)
			}
		}
	})
}

// keeps reports whether all the visible bytes of before are in after, in order.
func keeps(after, before string) bool {
	for _, wanted := range []byte(strings.Join(strings.Fields(before), "")) {
		at := strings.IndexByte(after, wanted)
		if after = after[at+1:]; at < 0 {
			return false
		}
	}
	return true
}
