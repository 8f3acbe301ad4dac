//go:build linux

package games_test

import (
	"fmt"
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

var _ = Describe("games add", func() {
	It("adds a game that can be listed, shown and examined, and keeps the campaign working", func() {
		p := sandboxProject(plainGame, "# keep me\n"+scenario("looks", "observe {}"))
		p.Write("campaign.hcl", "\uFEFF"+strings.ReplaceAll(p.Read("campaign.hcl"), "\n", "\r\n"))
		p.Expect(0, "games", "add", "second", "--env", "A=${b}", "--set", "instances=1", "--", "./my game", "--x")
		Expect(p.Read("campaign.hcl")).To(And(ContainSubstring("# keep me\r\n"), Not(MatchRegexp(`[^\r]\n`))))
		p.Expect(0, "campaign.hcl")

		Expect(p.Expect(0, "games", "list").Stdout).To(MatchRegexp(`cellar +gabp +stopped +night\nsecond +gabp +stopped\n`))
		Expect(p.Expect(0, "games", "show", "second").Stdout).To(And(ContainSubstring(`"`+p.Path("my game")+`" --x`), ContainSubstring("A=${b}")))
		Expect(p.Expect(3, "games", "doctor").Stdout).To(MatchRegexp(`(?s)ok +after_exit hook.*second\n +PROBLEM.*no such file`))
		Expect(p.Expect(2, "games", "start", "celar").Stderr).To(ContainSubstring(`Did you mean "cellar"?`))
		Expect(p.Expect(2, "games", "start").Stderr).To(ContainSubstring("say which game"))
	})

	It("writes nothing that would not pass check", func() {
		p := sandboxProject(plainGame, "")
		before := p.Read("campaign.hcl")
		Expect(p.Expect(2, "games", "add", "cellar", "--", "game").Stderr).To(ContainSubstring("Declared twice"))
		Expect(p.Read("campaign.hcl")).To(Equal(before))
	})
})

var _ = Describe("games import", func() {
	testdata := func(name string) string {
		data, err := os.ReadFile("testdata/" + name)
		Expect(err).NotTo(HaveOccurred())
		return string(data)
	}

	DescribeTable("gives the same tidy campaign however the file was saved", func(save func(string) (string, error)) {
		saved, err := save(strings.ReplaceAll(testdata("gabs.json"), "\n", "\r\n"))
		Expect(err).NotTo(HaveOccurred())
		p := newProject(map[string]string{"mes données/config.json": saved})
		result := p.Expect(0, "games", "import", "mes données")
		Expect(p.Read("campaign.hcl")).To(Equal(testdata("imported.hcl")))
		Expect(result.Stderr).To(And(ContainSubstring("apiKey"), ContainSubstring("draft was left out"), Not(ContainSubstring("hunter2"))))
	},
		Entry("with CRLF", unicode.UTF8.NewEncoder().String),
		Entry("with a byte-order mark", unicode.UTF8BOM.NewEncoder().String),
		Entry("as UTF-16", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String),
	)

	It("keeps the meaning of profiles, inputs and hooks", func() {
		p := newProject(map[string]string{"campaign.hcl": testdata("imported.hcl")})
		p.Expect(0, "check")
		p.Expect(0, "fmt", "--check")
		shown := p.Expect(0, "games", "show", "arena", "--profile", "ranked", "--input", "purse=5", "--input", "quick=true").Stdout
		Expect(shown).To(And(
			ContainSubstring("/opt/arena/bin/arena --bridge ${literal} --ranked --purse=$5 --quick\n"),
			ContainSubstring("boxctl stop arena-ranked\n")))
		Expect(p.Expect(2, "games", "show", "arena", "--input", "purse=101").Stderr).To(ContainSubstring("at most 100"))
	})

	It("gives a game that starts, from the usual place", func() {
		p := newProject(map[string]string{".gabs/config.json": fmt.Sprintf(
			`{"version": "1.0", "games": {"cellar": {"launchMode": "DirectPath", "target": %q, "args": ["sandbox"]}}}`, clitest.Binary())})
		p.Env = append(p.Env, "HOME="+p.Dir)
		p.Expect(0, "games", "import")
		p.Write("campaign.hcl", p.Read("campaign.hcl")+scenario("plays", openChest))
		p.Expect(0, "campaign.hcl")
	})

	DescribeTable("names the place of a mistake, and writes nothing", func(config, message string) {
		p := newProject(map[string]string{"config.json": config})
		Expect(p.Expect(2, "games", "import", "config.json").Stderr).To(MatchRegexp(message))
		Expect(p.Path("campaign.hcl")).NotTo(BeAnExistingFile())
	},
		Entry("a trailing comma", "{\"games\": {\n\"a\": {},}}", `config.json:2: not valid JSON`),
		Entry("a repeated key", "{\"games\": {\"a\": {},\n\"a\": {}}}", `config.json:2: .*/games/a.*duplicate`),
		Entry("a wrong type", `{"games": {"a": {"args": "-x"}}}`, `/games/a/args.*wrong type`),
		Entry("an unknown mode", `{"games": {"a": {"launchMode": "DirectPat"}}}`, `Did you mean "DirectPath"`),
		Entry("no games", `{}`, `holds no game`),
	)
})
