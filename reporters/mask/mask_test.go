package mask_test

import (
	"encoding/json"
	"fmt"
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
		masker.Add(secret)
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
