package mask

import (
	"encoding/base64"
	"encoding/hex"
	"strings"
	"unicode"
	"unicode/utf8"
)

// shortestAnywhere is the length from which a piece of a secret is hidden inside words too.
const shortestAnywhere = 4

func piece(text string) pattern {
	return pattern{text, utf8.RuneCountInString(text) < shortestAnywhere}
}

func plainForms(secret string) []pattern {
	return append([]pattern{{text: secret}, {text: strings.TrimSpace(secret)}}, linesOf(secret)...)
}

// linesOf is a secret on one line, as a form posts it, and line by line.
func linesOf(secret string) []pattern {
	forms := []pattern{piece(secret), piece(strings.Join(strings.Fields(secret), " ")), piece(strings.ReplaceAll(strings.TrimSpace(secret), " ", "+"))}
	for line := range strings.Lines(secret) {
		// A lone brace gives nothing away.
		if strings.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			forms = append(forms, piece(strings.TrimSpace(line)))
		}
	}
	return forms
}

func recodedForms(secret string) (forms []pattern) {
	if strings.TrimSpace(secret) == "" {
		return nil
	}
	forms = []pattern{piece(strings.ToUpper(secret)), piece(strings.ToLower(secret)), piece(base64.StdEncoding.EncodeToString([]byte(secret)))}
	if len(secret) < shortestAnywhere {
		return forms
	}
	digits := hex.EncodeToString([]byte(secret))
	forms = append(forms, piece(digits), piece(strings.ToUpper(digits)))
	// Inside a longer base64 text, a secret starts at one of three places in a group, and shares its first and last characters.
	for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		for lead := range 3 {
			encoded := encoding.EncodeToString(append(make([]byte, lead), secret...))
			forms = append(forms, piece(encoded[(lead*8+5)/6:(lead+len(secret))*8/6]))
		}
	}
	return forms
}
