package hcl_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/hcl"
)

func game(body string) string { return "game \"g\" {\nengine = \"toy\"\n" + body + "\n}\n" }

const launched = "launch { command = [\"g\"] }\n"

var _ = DescribeTable("one mistake gives one message, on its line",
	func(text string, line int, words string) {
		diags := problemsIn(optionsFor(text))
		Expect(diags).To(HaveLen(1), diags.String())
		Expect(diags[0].Line).To(Equal(line), diags.String())
		Expect(diags[0].String()).To(ContainSubstring(words))

		defer hcl.SetStretchBytes(8)()
		Expect(problemsIn(optionsFor(text))).To(Equal(diags), "read in stretches")
	},
	Entry("unknown step", scenario(`chose { label = "a" }`), 3, `Did you mean "choose"?`),
	Entry("unknown attribute", scenario(`choose { lable = "a" }`), 3, `Did you mean "label"?`),
	Entry("misspelt required attribute", scenario(`assert { taht = "true" }`), 3, `Did you mean "that"?`),
	Entry("missing attribute", scenario(`assert {}`), 3, `assert needs "that"`),
	Entry("null for a required attribute", scenario(`assert { that = null }`), 3, "cannot be null"),
	Entry("wrong type", scenario(`choose { number = "one" }`), 3, `expected integer, got "one"`),
	Entry("out of range", scenario(`choose { number = 0 }`), 3, "at least 1"),
	Entry("duration with no unit", scenario(`wait { duration = 5 }`), 3, `such as "500ms"`),
	Entry("exclusive attributes", scenario("wait {\ntext = \"a\"\nduration = \"1s\"\n}"), 3, "exactly one of"),
	Entry("block inside a step", scenario("observe {\nargs {}\n}"), 4, "args = {"),
	Entry("step that the engine lacks", scenario(`navTo { target = "a" }`), 3, "cannot do navTo"),
	Entry("arguments that the engine lacks", scenario(`dump { target = "a" }`), 3, "cannot do dump"),
	Entry("seat on a game with none", scenario(`observe { seat = "a" }`), 3, "cannot play a seat"),
	Entry("value that the engine lacks", scenario(`assert { that = "len(logs) > 0" }`), 3, "cannot give `logs`"),
	Entry("condition syntax", scenario(`assert { that = "state.a >" }`), 3, "Invalid condition"),
	Entry("condition without quotes", scenario(`assert { that = state.gold > 1 }`), 3, "put this in quotes"),
	Entry("misspelt view field", scenario(`assert { that = "view.locaton == 'a'" }`), 3, `Did you mean "location"?`),
	Entry("misspelt when", scenario(`observe { when = "var.x" }`), 3, "There is no var.x"),
	Entry("result from a later step", scenario("assert { that = \"result.a != nil\" }\ndump \"a\" {}"), 3, `No earlier step is labelled "a"`),
	Entry("misspelt result", scenario("dump \"chest\" {}\nchoose { label = result.chset.a }"), 4, `Did you mean "chest"?`),
	Entry("each outside for_each", scenario(`assert { that = "each.key == 'a'" }`), 3, "only in a scenario with for_each"),
	Entry("empty for_each", scenario("for_each = []\nchoose { label = each.key }"), 3, "at least one item"),
	Entry("repeated for_each key", scenario("for_each = [1, 1]\nobserve {}"), 3, `holds "1" twice`),
	Entry("one mistake in every instance", scenario("for_each = [1, 2, 3]\nchose {}"), 4, "Unknown step"),
	Entry("no steps", scenario(""), 2, "pass by doing nothing"),
	Entry("skip with no reason", scenario("skip = false\nobserve {}"), 3, "takes the reason"),
	Entry("repeat with no count", scenario("repeat {\nobserve {}\n}"), 3, "exactly one of times, until"),
	Entry("repeat null times", scenario("repeat {\ntimes = null\nobserve {}\n}"), 3, "exactly one of times, until"),
	Entry("repeat zero times", scenario("repeat {\ntimes = 0\nobserve {}\n}"), 4, "at least 1"),
	Entry("unknown lease", scenario("window \"x\" {\nobserve {}\n}"), 3, `no lease "x"`),
	Entry("step outside allow", scenario("window \"l\" {\ndump {}\n}")+`lease "l" { allow = ["observe"] }`, 4, "allows only [observe]"),
	Entry("lifecycle step by default", scenario("window \"l\" {\ncall { name = \"a\" }\n}")+`lease "l" {}`, 4, "read and play"),
	Entry("call outside its pattern", scenario("window \"l\" {\ncall { name = \"editor.stop\" }\n}")+`lease "l" { allow = ["call:play.*"] }`, 4, "does not allow"),
	Entry("window in a window", scenario("window \"l\" {\nwindow \"l\" {\nobserve {}\n}\n}")+`lease "l" {}`, 4, "another window"),
	Entry("misspelt allow", `lease "l" { allow = ["navto"] }`, 1, `Did you mean "navTo"?`),
	Entry("unknown flow", scenario(`use "opn" {}`)+"flow \"open\" {\nobserve {}\n}", 3, `Did you mean "open"?`),
	Entry("missing flow argument", scenario(`use "f" { args = { door = 1 } }`)+"flow \"f\" {\nchoose { label = args.dor }\n}", 6, `Did you mean "door"?`),
	Entry("recursive flow", scenario(`use "f" {}`)+"flow \"f\" {\nuse \"f\" {}\n}", 6, "f uses f"),
	Entry("mistake in an unused flow", "flow \"f\" {\nchose {}\n}", 2, "Unknown step"),
	Entry("unknown game", scenario("game = \"tyo\"\nobserve {}"), 3, `Did you mean "toy"?`),
	Entry("no game among several", scenario("observe {}")+game(""), 2, `needs "game"`),
	Entry("unknown profile", scenario("profile = \"x\"\nobserve {}"), 3, `no profile "x"`),
	Entry("scenario declared twice", scenario("observe {}")+"scenario \"s\" {\nobserve {}\n}", 5, "also declared at c.hcl:2"),
	Entry("unknown block", `senario "s" {}`, 1, `Did you mean "scenario"?`),
	Entry("step at the top", `observe {}`, 1, "inside scenario"),
	Entry("unknown engine", "game \"g\" { engine = \"tyo\" }\nscenario \"s\" {\nobserve {}\n}", 1, `Did you mean "toy"?`),
	Entry("unknown game attribute", game("sed = 1"), 3, `Did you mean "seed"?`),
	Entry("bad ignore_errors", game(`ignore_errors = ["("]`), 3, "missing closing )"),
	Entry("launch with no command", game("launch {}"), 3, "Give the program"),
	Entry("reserved variable", game("launch {\ncommand = [\"g\"]\nenv = { GABP_TOKEN = \"x\" }\n}"), 5, "sets the GABP_"),
	Entry("profile that would do nothing", game(`profile "p" { args = ["x"] }`), 3, "no launch block"),
	Entry("input that would do nothing", game(launched+`input "i" {}`), 4, "needs args or env"),
	Entry("default outside the enum", game(launched+"input \"i\" {\nenum = [\"a\"]\ndefault = \"b\"\nargs = [self.value]\n}"), 6, "one of"),
	Entry("bind of a step that needs none", game("bind \"assert\" {\nobserve {}\n}"), 3, "can be bound"),
	Entry("bind with no result", game("bind \"navTo\" {\ncall { name = \"a\" }\n}"), 3, `needs "result"`),
	Entry("misspelt bind argument", game("bind \"move\" {\ncall { name = args.directon }\n}"), 4, `Did you mean "direction"?`),
	Entry("variable with no value", `variable "v" {}`, 1, "--var v=VALUE"),
	Entry("subtraction read as a name", "variable \"seed\" { default = 1 }\nlocals { a = var.seed-1 }", 2, "spaces around the minus"),
	Entry("unset environment variable", `locals { a = env("NOPE") }`, 1, "NOPE is not set"),
	Entry("circular locals", "locals {\na = local.b\nb = local.a\n}", 2, "depends on itself"),
	Entry("backslash in a path", `locals { a = "C:\Games" }`, 1, "forward slashes"),
	Entry("two attributes on one line", `game "g" { engine = "toy", seed = 1 }`, 1, "line of its own"),
	Entry("missing include", `include { path = "nope.hcl" }`, 1, "nope.hcl cannot be read"),
	Entry("block left open", toy+"scenario \"s\" {\nobserve {}\n", 2, "Unclosed configuration block"),
	Entry("list left open", scenario("observe {}\norbit { yaws = [1, 2 }\nobserve {}"), 4, "Missing item separator"),
	Entry("brace too many", scenario("observe {}")+"}\n", 5, "block definition is required"),
	Entry("syntax within a step", scenario("observe {}\nchoose {\nlabel = 1 2\n}\nobserve {}"), 5, "Missing newline"),
	Entry("long chain of operators", "locals { a = 1"+strings.Repeat(" + 1", 2000)+" }", 1, "1000 operators"),
	Entry("deep nesting", "locals { a = "+strings.Repeat("[", 5000)+" }", 1, "Nested too deeply"),
)

var _ = Describe("diagnostics", func() {
	It("reports every problem at once, in order, with the place marked", func() {
		diags := problemsIn(optionsFor(scenario("chose {}\nassert { that = \"1 < stat.gold\" }") + `lease "l" { ttl = "soon" }`))
		Expect(diags).To(HaveLen(3))
		Expect(diags[1].String()).To(Equal("c.hcl:4:22: error: Invalid condition\n" +
			"    4 | assert { that = \"1 < stat.gold\" }\n" +
			"      |                      ^\n" +
			"  Unknown name \"stat\". Did you mean \"state\"?\n"))
		Expect(diags[2].Line).To(Equal(6))
	})

	DescribeTable("refuses a value that would outgrow the machine",
		func(first, next string) {
			text := "locals {\nv0 = " + first + "\n"
			for i := range 40 {
				text += fmt.Sprintf("v%d = %s\n", i+1, strings.ReplaceAll(next, "V", fmt.Sprint("local.v", i)))
			}
			Expect(problemsIn(optionsFor(text + "}")).String()).To(ContainSubstring("expression may make"))
		},
		Entry("doubled text", `format("%9999s", "a")`, `"${V}${V}${V}${V}${V}${V}${V}${V}"`),
		Entry("nested loops", `[for a in range(999) : [for b in range(999) : [for c in range(999) : local.wide]]]`+"\n"+`wide = format("%9999s", "a")`, "1"),
		Entry("a product", "setproduct(range(999), range(999), range(999))", "1"),
		Entry("padding", `format("%99999999999s", "a")`, "1"),
		Entry("a squared number", "1e300", "V * V"),
		Entry("replacement", `format("%9999s", "a")`, `replace(V, " ", V)`),
	)

	It("refuses flows that multiply beyond the limit, without expanding them", func() {
		text := scenario(`use "f0" {}`) + "flow \"f30\" {\nobserve {}\n}\n"
		for i := range 30 {
			text += fmt.Sprintf("flow \"f%d\" {\nuse \"f%d\" {}\nuse \"f%[2]d\" {}\n}\n", i, i+1)
		}
		Expect(problemsIn(optionsFor(text)).String()).To(ContainSubstring("Too many steps"))
	})
})
