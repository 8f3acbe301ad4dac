package reporters

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const longestSlug = 80 // bytes

var windowsDevice = regexp.MustCompile(`^(con|prn|aux|nul|(com|lpt)\d)$`)

// Slug turns any text into a short lower-case file name that is safe on every
// system. Letters and digits of all scripts are kept. Different texts may share a slug.
func Slug(text string) string {
	words := strings.FieldsFunc(norm.NFC.String(strings.ToLower(text)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
	})
	slug := strings.Join(words, "-")
	if len(slug) > longestSlug {
		slug = strings.TrimRight(strings.ToValidUTF8(slug[:longestSlug], ""), "-")
	}
	switch {
	case slug == "":
		return "unnamed"
	case windowsDevice.MatchString(slug):
		return slug + "-1"
	}
	return slug
}
