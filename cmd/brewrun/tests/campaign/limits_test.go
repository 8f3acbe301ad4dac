package campaign_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

func scenarioOf(steps string) string { return sandbox + "scenario \"s\" {\n" + steps + "\n}\n" }

// chained repeats a format with each number and the next.
func chained(format string, count int) (text string) {
	for i := range count {
		text += fmt.Sprintf(format, i, i+1)
	}
	return text
}

var _ = DescribeTable("a campaign past a limit is refused under a memory and time cap",
	func(text func() string, code int, words string) {
		project := clitest.NewProject(map[string]string{"c.hcl": text(), "loop.hcl": `include { path = "c.hcl" }`})
		Expect(project.Capped(code, "c.hcl").Output()).To(ContainSubstring(words))
		Expect(project.Report().Status).NotTo(BeEquivalentTo("passed"))
	},
	Entry("a huge file", func() string { return scenarioOf(strings.Repeat("observe {}\n", 2_000_000)) }, 2, "larger than 16 MiB"),
	Entry("deep blocks", func() string { return scenarioOf(strings.Repeat("repeat {\n", 1_000_000)) }, 2, "may nest 100 deep"),
	Entry("deep brackets", func() string { return "locals {\na = " + strings.Repeat("[\n", 1_000_000) }, 2, "may nest 100 deep"),
	Entry("a flow that uses itself", func() string { return scenarioOf(`use "a" {}`) + "flow \"a\" {\nuse \"a\" {}\n}\n" }, 2, "a uses a"),
	Entry("flows that multiply", func() string {
		return scenarioOf(`use "f0" {}`) + chained("flow \"f%d\" {\nuse \"f%d\" {}\nuse \"f%[2]d\" {}\n}\n", 30) + "flow \"f30\" {\nobserve {}\n}\n"
	}, 2, "may expand to 1000000 steps"),
	Entry("includes in a circle, each read once", func() string { return "include { path = \"loop.hcl\" }\n" + sandbox }, 2, "has no scenario"),
	Entry("an explosive for_each", func() string {
		return scenarioOf("for_each = setproduct(range(999), range(999), range(999))\nobserve {}")
	}, 2, "may make 1000000 items"),
	Entry("many values that each fit", func() string {
		return scenarioOf("observe {}") + "locals {\nline = format(\"%9999s\", \"\")\npage = join(\"\", [for i in range(999) : local.line])\n" +
			chained("v%d = jsonencode([local.page, %d])\n", 1000) + "}\n"
	}, 2, "All of a campaign's expressions may make"),
	Entry("an explosive condition", func() string {
		return scenarioOf(`assert { that = "let r = 1..999; all(r, len(map(r, r)) + len(1..9999) > 0)" }`)
	}, 1, "cannot evaluate"),
)
