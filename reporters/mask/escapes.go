package mask

import (
	"encoding/json"
	"html"
	"net/url"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"sync"
)

// escapeDepth reaches a secret in a URL that is itself quoted in JSON.
const escapeDepth = 2

// escaping is one way of writing characters. Undoing it finds a secret whichever characters the writer chose to escape.
type escaping struct {
	lead string
	// opening matches the whole of a sequence that has been cut short.
	opening, sequence func() *regexp.Regexp
	decode            func(sequence string) string
}

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var escapings = []escaping{
	{"%", lazily(`^%[[:xdigit:]]?$`), lazily(`%[[:xdigit:]]{2}`), func(sequence string) string { text, _ := url.PathUnescape(sequence); return text }},
	{"&", lazily(`^&#?\w{0,10}$`), lazily(`&#?\w{1,10};`), html.UnescapeString},
	{`\`, lazily(`^\\(?:u[[:xdigit:]]{0,3}|U[[:xdigit:]]{0,7}|x[[:xdigit:]]?)?$`), lazily(`\\(?:u[dD][89abAB][[:xdigit:]]{2}\\u[[:xdigit:]]{4}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|x[[:xdigit:]]{2}|[abfnrtv[:punct:]])`), unbackslash},
}

// unbackslash reads an escape of JSON, of Go or of Markdown.
func unbackslash(sequence string) (text string) {
	if json.Unmarshal([]byte(`"`+sequence+`"`), &text) == nil {
		return text
	}
	if text, err := strconv.Unquote(`"` + sequence + `"`); err == nil {
		return text
	}
	return sequence[1:]
}

// unescaped is text with one escaping undone.
type unescaped struct {
	text  string
	edits []edit
}

// edit places one escape before and after it was undone.
type edit struct{ from, fromEnd, to, toEnd int32 }

// undo returns nil for text with no such escape.
func (e escaping) undo(text string) *unescaped {
	if !strings.Contains(text, e.lead) {
		return nil
	}
	var plain strings.Builder
	var edits []edit
	done := 0
	for at := e.sequence().FindStringIndex(text); at != nil; at = e.sequence().FindStringIndex(text[done:]) {
		from, end := done+at[0], done+at[1]
		plain.WriteString(text[done:from])
		to := plain.Len()
		plain.WriteString(e.decode(text[from:end]))
		edits, done = append(edits, edit{int32(from), int32(end), int32(to), int32(plain.Len())}), end
	}
	if edits == nil {
		return nil
	}
	return &unescaped{plain.String() + text[done:], edits}
}

// original is the part of the escaped text that became the given part.
func (u *unescaped) original(part span) span {
	return span{u.source(part.start).start, u.source(part.end - 1).end}
}

// source is the escape, or the plain byte, that one byte came from.
func (u *unescaped) source(at int) span {
	if after := sort.Search(len(u.edits), func(i int) bool { return int(u.edits[i].to) > at }); after > 0 {
		last := u.edits[after-1]
		if at < int(last.toEnd) {
			return span{int(last.from), int(last.fromEnd)}
		}
		at += int(last.fromEnd - last.toEnd)
	}
	return span{at, at + 1}
}
