package agent

import (
	"strings"
	"testing"

	"github.com/brewrun/brewrun/reporters"
)

// However an agent's words are cut up and interrupted, no byte of a secret shows.
func FuzzTranscript(f *testing.F) {
	f.Add("I will look", []byte{3, 130, 7, 129, 129})
	f.Add("secret: |\n  a", []byte{129})
	f.Add(`"password": "a`, []byte{140, 2})
	f.Fuzz(func(t *testing.T, words string, cuts []byte) {
		const digits, known = "0123456789", "0123-4567"
		if strings.ContainsAny(words, digits) {
			t.Skip()
		}
		text := words + " " + known + words + "\npassword=9898\n" + words + " " + known[:1+len(cuts)%8]
		said := streamed(masking(known), func(into *transcript) {
			for i := 0; text != ""; i++ {
				cut := byte(127)
				if len(cuts) > 0 {
					cut = cuts[i%len(cuts)]
				}
				size := min(len(text), max(1, int(cut&127)))
				if into.chunk(reporters.SaidMessage, text[:size]); cut > 127 {
					into.note(reporters.SaidTool, "look")
				}
				text = text[size:]
			}
		})
		if strings.ContainsAny(said, digits) {
			t.Fatalf("it shows %q", said)
		}
	})
}

// A budget that is accepted bounds the turn, and is written as it was read.
func FuzzBudget(f *testing.F) {
	for _, seed := range []string{"5m", "1 call", "5m, 50 calls", "-1s", "0 calls,"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var read, again Budget
		if read.UnmarshalText([]byte(text)) != nil {
			return
		}
		written, _ := read.MarshalText()
		if err := again.UnmarshalText(written); err != nil || again != read.filled() || again.Time <= 0 || again.Calls <= 0 {
			t.Fatalf("%q is %+v, and then %+v: %v", text, read, again, err)
		}
	})
}
