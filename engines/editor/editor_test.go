package editor_test

import (
	"net/netip"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/engines/editor"
)

func TestEditor(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "editor")
}

const example = "http://127.0.0.1:3000/mcp"

var _ = DescribeTable("an address is refused", func(text, problem string) {
	Expect(editor.ParseURL(text, example)).Error().To(MatchError(ContainSubstring(problem)))
},
	Entry(nil, "127.0.0.1:1", "such as "+example),
	Entry(nil, "http://127.0.0.1:1/other", "such as"),
	Entry(nil, "http://user@127.0.0.1:1", "such as"),
	Entry(nil, "http://localhost.invalid:1", "not on this machine"),
	Entry(nil, "http://127.0.0.1:70000", "no port"),
)

func FuzzParseURL(f *testing.F) {
	for _, seed := range []string{example, "http://LocalHost:1/", "http://[::1]:80/mcp/"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		address, err := editor.ParseURL(text, example)
		if err != nil {
			return
		}
		again, err := editor.ParseURL(address.String(), example)
		if err != nil || *again != *address || address.Path != "/mcp" || !netip.MustParseAddrPort(address.Host).Addr().Unmap().IsLoopback() {
			t.Fatalf("%q became %s, and then %s (%v)", text, address, again, err)
		}
	})
}
