package mask_test

import (
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/reporters/mask"
)

func knowing(secrets ...string) *mask.Masker {
	masker := mask.New()
	for _, secret := range secrets {
		masker.AddSensitive(secret)
	}
	return masker
}

var _ = DescribeTable("text", func(secrets []string, text, masked string) {
	Expect(knowing(secrets...).Text(text)).To(Equal(masked))
},
	Entry("each occurrence", []string{"hunter2"}, "hunter2 and hunter2", "*** and ***"),
	Entry("secrets that overlap", []string{"abcdef", "defghi"}, "<abcdefghi>", "<***>"),
	Entry("one inside another", []string{"abcd", "abcdefgh"}, "abcdefgh abcd", "*** ***"),
	Entry("a short secret", []string{"é"}, "café", "caf***"),
	Entry("a blank secret", []string{"", " "}, "a b", "a b"),
	Entry("escaped forms", []string{`p"w<d &`}, `p\"w\u003cd \u0026 p\"w<d & p%22w%3Cd+%26`, "*** *** ***"),
	Entry("a secret put on one line", []string{"open  the\tdoor"}, "choose open the door", "choose ***"),
	Entry("one line of a key", []string{"-----BEGIN-----\nMIIEvQIBADAN\n"}, "log: MIIEvQIBADAN", "log: ***"),
	Entry("a short line of one, and not its braces", []string{"{\n4711\nab\n}"}, "{4711} ab about", "{***} *** about"),
	Entry("a URL, as any encoder writes it", []string{"pä ß!/"}, "p%C3%A4%20%C3%9F!%2F p%c3%a4+%c3%9f%21/ p%25C3%25A4%2520%25C3%259F!/", "*** *** ***"),
	Entry("HTML", []string{`a"<'é`}, "a&quot;&lt;&#39;&eacute; a&#34;&#x3C;&apos;é", "*** ***"),
	Entry("JSON inside a log line", []string{"é/😀"}, `got {"p":"\u00E9\/\ud83d\ude00"}`, `got {"p":"***"}`),
	Entry("Markdown", []string{"a_b*c"}, `is a\_b\*c.`, "is ***."),
	Entry("another case", []string{"Hunter2"}, "HUNTER2 hunter2", "*** ***"),
	Entry("hexadecimal", []string{"joke"}, "6a6f6b65 6A6F6B65", "*** ***"),
	Entry("base64, alone and at each place in a group", []string{"hunter2"}, "aHVudGVyMg== Omh1bnRlcjI= YTpodW50ZXIy", "*** Om***I= YTp***"),
	Entry("a short secret in base64", []string{"ab"}, "YWI=", "***"),
	Entry("a secret that was cut short", []string{"correct horse battery"}, "correct hor… correct horse", "***… correct horse"),
)

var _ = DescribeTable("a derived value", func(derived, text, masked string) {
	masker := mask.New()
	masker.AddDerived(derived)
	Expect(masker.Text(text)).To(Equal(masked))
},
	Entry("of four characters is hidden anywhere", "hunt", "hunt hunter", "*** ***er"),
	Entry("that is shorter is hidden as a word", "hu", `"hu" hunter hu2 HU 酒hu`, `"***" hunter ***2 *** 酒***`),
	Entry("that is a short number is hidden as a number", "47", "47 147 pin47", "*** 147 pin***"),
)

var _ = DescribeTable("JSON", func(secret, document, masked string) {
	Expect(knowing(secret).JSON([]byte(document))).To(MatchJSON(masked))
},
	Entry("keys and values", "hunter2", `{"hunter2": ["a hunter2", 1]}`, `{"***": ["a ***", 1]}`),
	Entry("any escaping", "é/x", `["\u00e9\/\u0078"]`, `["***"]`),
	Entry("a number", "4711", `{"pin": 4711, "other": 47}`, `{"pin": "***", "other": 47}`),
	Entry("a secret that looks like syntax", `","`, `["a","b"]`, `["a","b"]`),
	Entry("a secret that is a literal", "true", `[true, "true"]`, `[true, "***"]`),
)

var _ = DescribeTable("a stream that stops within an escaped secret holds all of it back", func(escaped string) {
	masker := knowing(`open/"the"/door`)
	for cut := 1; cut < len(escaped); cut++ {
		Expect(masker.Unfinished("It is: "+escaped[:cut])).To(Equal(cut), escaped[:cut])
	}
	Expect(masker.Unfinished("It is 5% & up\\")).To(BeZero())
},
	Entry("in a URL", `open%2F%22the%22%2Fdoor`),
	Entry("in HTML", `open/&quot;the&#34;/door`),
	Entry("in JSON", `open\/\"the\u0022\/door`),
)

var _ = It("takes secrets while it is in use", func() {
	masker := mask.New()
	var workers sync.WaitGroup
	for worker := range 4 {
		workers.Go(func() {
			defer GinkgoRecover()
			for i := range 500 {
				token := fmt.Sprintf("token-%d-%04d", worker, i)
				masker.Add(token)
				Expect(masker.Text("is " + token)).To(Equal("is ***"))
			}
		})
	}
	workers.Wait()
})

func FuzzJSON(f *testing.F) {
	f.Add("se\"cret", "a \\", "<b>")
	f.Fuzz(func(t *testing.T, secret, before, after string) {
		if strings.TrimSpace(secret) == "" || strings.Contains(secret, "*") || strings.ToValidUTF8(secret, "") != secret {
			t.Skip()
		}
		document, _ := json.Marshal([]string{before + secret + after})
		var masked []string
		if err := json.Unmarshal(knowing(secret).JSON(document), &masked); err != nil || strings.Contains(masked[0], secret) {
			t.Fatalf("got %q, %v", masked, err)
		}
	})
}

func FuzzText(f *testing.F) {
	f.Add("p&w 100%41\\n", "&amp;%2\\", "\\ud83d")
	f.Fuzz(func(t *testing.T, secret, before, after string) {
		if strings.TrimSpace(secret) == "" || strings.Contains(secret, "*") {
			t.Skip()
		}
		masker := knowing(secret)
		for _, form := range []string{secret, url.QueryEscape(secret), url.PathEscape(secret), html.EscapeString(secret), strconv.QuoteToASCII(secret)} {
			if masked := masker.Text(before + " " + form + " " + after); strings.Contains(masked, form) || strings.Contains(masked, secret) {
				t.Fatalf("%q is still in %q", form, masked)
			}
		}
	})
}
