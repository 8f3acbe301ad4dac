package docs_test

import (
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var (
	fenced     = regexp.MustCompile("(?ms)^```([^\n]*)\n(.*?)^```$")
	otherBlock = regexp.MustCompile("(?m)^ *(```|~~~)|\n\n {4,}\\S.*")
)

// follow does what a page says, from top to bottom.
func follow(page string) {
	Expect(otherBlock.FindString(fenced.ReplaceAllString(page, "-"))).To(BeEmpty(), "a code block must be fenced with ``` at the margin")
	reader := newReader()
	for _, block := range fenced.FindAllStringSubmatch(page, -1) {
		kind, text := block[1], block[2]
		By("```" + kind + "\n" + text)
		language, file, quoted := strings.Cut(kind, " from ")
		switch {
		case quoted && language == "json":
			reader.findSample(text, file)
		case quoted:
			Expect(unindented(checkout().Read(file))).To(ContainSubstring(unindented(text)))
		case unrunnable[kind].check != nil:
			unrunnable[kind].check(reader, text)
		default:
			Expect(runnable).To(HaveKey(kind), "docs/architecture.md lists the kinds of example")
			runnable[kind](reader, reader.withStandIns(text))
		}
	}
}

func unindented(text string) string { return regexp.MustCompile(`(?m)^\s+`).ReplaceAllString(text, "") }

var _ = Describe("the examples", func() {
	for _, name := range pages() {
		It("work in "+name, func() { follow(checkout().Read(name)) })
	}

	It("include each one that is excused from running, once", func() {
		var manual string
		for _, name := range pages() {
			manual += checkout().Read(name)
		}
		for kind, excuse := range unrunnable {
			Expect(strings.Count(manual, "```"+kind+"\n")).To(Equal(1), "%s, which %s", kind, excuse.reason)
		}
	})

	DescribeTable("are caught when broken", func(page, complaint string) {
		page = strings.ReplaceAll(page, "'''", "```") + "\n```"
		Expect(InterceptGomegaFailure(func() { follow(page) })).To(MatchError(ContainSubstring(complaint)))
	},
		Entry("a block of no known kind", "'''python\npass", "kinds of example"),
		Entry("an indented block", "Run:\n\n    brewrun version\n\n'''sh\ntrue", "must be fenced"),
		Entry("a step that fails", "'''hcl\nnavTo { target = \"Props/Crate\" }", "no-such-target"),
		Entry("a flag that has gone", "'''sh\nbrewrun version --short && true\ntrue", "unknown flag"),
		Entry("a command that should fail", "'''sh\ntrue # exits 1", "exited 0"),
		Entry("output that has changed", "'''console\n$ echo 2 passed\n1 passed…", "to match"),
		Entry("a field that has gone", "'''sh\necho '{\"a\": [{\"b\": 1}]}' > a.json\n'''\n'''json from a.json\n{\"a\": [{\"c\": 1}]}", "holds no such"),
		Entry("a quotation that has changed", "'''csharp from unity-package/Samples~/Cellar/Chest.cs\nclass Crate", "to contain"),
		Entry("an excused campaign that fails check", "'''hcl steam\nteleport {}", "Unknown step"),
		Entry("an address with no stand-in", "'''sh\necho 127.0.0.1:1", "stand-in"),
	)
})
