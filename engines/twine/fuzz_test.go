package twine

import (
	"bytes"
	"html"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// A passage comes out of a published file as it went in, and leads only to names that it holds.
func FuzzStory(f *testing.F) {
	f.Add("Hall", `[[Go->Hall]] (display: "Hall") <<include [[Hall]]>> {link to: 'Cellar'} <<if $word is "open">>`)
	f.Add("a<b", "[img[x.png][a<b]] [[ $next ]] [[Back<-Hall]] </tw-passagedata>")
	f.Fuzz(func(t *testing.T, name, source string) {
		parseStory([]byte(source))
		if !utf8.ValidString(name) || !utf8.ValidString(source) || strings.ContainsAny(name+source, "\r\x00") {
			t.Skip("HTML itself changes these")
		}
		story := parseStory([]byte(`<tw-passagedata name="` + html.EscapeString(name) + `">` + html.EscapeString(source) + `</tw-passagedata>`))
		if len(story.passages) != 1 || story.passages[0].name != name || story.passages[0].source != source {
			t.Fatalf("read back as %q", story.passages)
		}
		links, includes := references(source, "twine 1", map[string]bool{name: true})
		for _, named := range slices.Concat(includes, comparedWords(source)) {
			if !strings.Contains(source, named) {
				t.Fatalf("%q is not in the source", named)
			}
		}
		if len(strings.Join(links, "")) > len(source) {
			t.Fatalf("the links %q are longer than the source", links)
		}
	})
}

// Whatever a game asks for, it gets part of its one visible file or nothing.
func FuzzReadFile(f *testing.F) {
	root, own := f.TempDir(), []byte("0123456789")
	folder := filepath.Join(root, "game")
	if err := os.Mkdir(folder, 0o755); err != nil {
		f.Fatal(err)
	}
	for name, content := range map[string][]byte{"game/own": own, "game/.env": []byte("secret"), "outside": []byte("secret")} {
		if err := os.WriteFile(filepath.Join(root, name), content, 0o644); err != nil {
			f.Fatal(err)
		}
	}
	f.Add("/own", "bytes=2-5")
	f.Add("/../outside", "bytes=0-")
	f.Add("/own/../.env", "bytes=9223372036854775807-")
	f.Fuzz(func(t *testing.T, path, byteRange string) {
		if reply, err := readFile(folder, path, byteRange); err == nil && (len(reply.Body) == 0 || !bytes.Contains(own, reply.Body)) {
			t.Fatalf("served %q", reply.Body)
		}
	})
}

// A key that is accepted has a name, and types nothing while Control, Alt or Meta is held.
func FuzzKeyDown(f *testing.F) {
	for _, seed := range []string{"Control+Shift+a", "é", "+", "shift++", "Up"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, combination string) {
		if event, err := keyDown(combination); err == nil && (event.Key == "" || event.Modifiers&^shiftBit != 0 && event.Text != "") {
			t.Fatalf("gave %+v", event)
		}
	})
}
