package hcl_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/hcl"
)

// awkward holds what could mislead a reader that takes a file a few lines at a time.
const awkward = everything + `
/* scenario "commented out" {
  observe {}
} */
scenario "awkward" { # }
  choose { label = "}${"{"}" } // {
  tags = [
    "a", # ]
  ]
  wait {
    text = <<END
}
scenario "quoted" {
${
  "x"
}
END
  }
  invariant "alive" { that = "true" }
  repeat {
    until = "result.seen.location == 'End'"
    use "open" { args = { door = "a" } }
    observe "seen" {}
  }
  teardown {
    observe {}
    dump {}
  }
}
scenario "last" {
  observe {}
}`

// described is all that a campaign would play, or empty if it is refused.
func described(text string) string {
	campaigns, diags := hcl.Load([]string{"c.hcl"}, optionsFor(text))
	if len(diags) > 0 {
		_ = diags.String()
		return ""
	}
	var all strings.Builder
	var describe func(nodes []hcl.Node, scope *hcl.Scope)
	describe = func(nodes []hcl.Node, scope *hcl.Scope) {
		for _, node := range nodes {
			switch node := node.(type) {
			case *hcl.Stretch:
				describe(node.Steps(), scope)
			case *hcl.Step:
				call, _ := node.Call(scope)
				fmt.Fprintln(&all, node.Block, node.Def.Name, call.Given)
			case *hcl.Repeat:
				fmt.Fprintln(&all, node.Block, node.AsksAfterwards)
				describe(node.Steps, scope)
			case *hcl.Window:
				fmt.Fprintln(&all, node.Block)
				describe(node.Steps, scope)
			case *hcl.Use:
				fmt.Fprintln(&all, node.Block)
				describe(node.Steps, scope)
			}
		}
	}
	fmt.Fprintln(&all, campaigns[0].Digests())
	for _, one := range campaigns[0].Scenarios {
		fmt.Fprintln(&all, one.Block, one.Key, one.Tags, one.Setup.Profile, len(one.Invariants), one.FirstWindow != nil)
		body, teardown := one.Script()
		describe(body, one.NewScope())
		fmt.Fprintln(&all, "teardown")
		describe(teardown, one.NewScope())
	}
	return all.String()
}

func describedInStretches(text string, size int) string {
	defer hcl.SetStretchBytes(size)()
	return described(text)
}

func FuzzLoad(f *testing.F) {
	f.Add(awkward, uint8(20))
	f.Add(scenario("repeat {\ntimes = 2\nobserve {}\n}\nobserve {}"), uint8(0))
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		if whole, stretched := described(text), describedInStretches(text, 1+int(size)); whole != stretched {
			t.Errorf("read whole:\n%s\nread in stretches:\n%s", whole, stretched)
		}
	})
}

func liveHeap() int {
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return int(memory.HeapAlloc)
}

func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

var _ = Describe("a long campaign", func() {
	It("is the same wherever its text is cut", func() {
		whole := described(awkward)
		Expect(whole).To(And(ContainSubstring("{awkward"), ContainSubstring("{last"), ContainSubstring("} true\n"), Not(ContainSubstring("{commented"))))
		for size := 1; size < len(awkward); size += 1 + size/8 {
			Expect(describedInStretches(awkward, size)).To(Equal(whole), "in stretches of %d bytes", size)
		}
	})

	It("refuses an attribute that is set again many steps later", func() {
		defer hcl.SetStretchBytes(8)()
		Expect(problemsIn(optionsFor(scenario("retries = 1\nobserve {}\nretries = 2"))).String()).To(ContainSubstring("c.hcl:5:1: error: Attribute redefined"))
	})

	It("is not formatted while a step has a syntax error", func() {
		defer hcl.SetStretchBytes(8)()
		_, _, diags := hcl.Format("c.hcl", optionsFor(scenario("observe {}\nchoose { label = }")))
		Expect(diags).To(ConsistOf(HaveField("Line", 4)))
	})

	DescribeTable("refuses a line that is too long, and drops nothing silently",
		func(line string) {
			defer hcl.SetStretchBytes(8)()
			defer hcl.SetMaxTokens(50)()
			Expect(problemsIn(optionsFor(scenario("observe {}") + line + "\n")).String()).To(ContainSubstring("error: Too long"))
		},
		Entry("a list", "locals { a = ["+strings.Repeat("1,\n", 99)+"] }"),
		Entry("comments", strings.Repeat("/**/", 999)),
	)

	It("plans nested flows once for each use, whatever their repeats read", func() {
		text := scenario("observe \"o\" {}\nuse \"f30\" {}") + "flow \"f0\" {\nobserve {}\n}\n"
		for i := range 30 {
			text += fmt.Sprintf("flow \"f%d\" {\n%srepeat {\nuntil = \"result.o != nil\"\nuse \"f%d\" {}\n}\n}\n", i+1, strings.Repeat("observe {}\n", 33), i)
		}
		Expect(callsOf(loaded(optionsFor(text)).Scenarios[0])).To(HaveLen(2 + 30*33))
	})

	It("charges a long flow's expressions once, within a repeat that reads its results", func() {
		costly := strings.Repeat("choose { number = length([for i in range(1000) : local.text]) }\n", 10) + strings.Repeat("observe \"o\" {}\n", 33)
		text := scenario("repeat {\nuntil = \"result.o != nil\"\nuse \"f\" {}\n}") + "locals { text = format(\"%9999s\", \"\") }\nflow \"f\" {\n" + costly + "}\n"
		body, _ := loaded(optionsFor(text)).Scenarios[0].Script()
		Expect(body).To(ConsistOf(HaveField("AsksAfterwards", true)))
	})

	const count = 3000
	DescribeTable("keeps little more than its text",
		func(text string) {
			options := optionsFor(text)
			before := liveHeap()
			first := loaded(options).Scenarios[0]
			body, _ := first.Script()
			Expect(liveHeap() - before).To(BeNumerically("<", 100*count))
			Expect(callsOf(first)).To(HaveLen(count))
			runtime.KeepAlive(body)
		},
		Entry("written out", scenario(numbered("choose { label = \"door %d\" }\n", count))),
		Entry("within a block", scenario("repeat {\ntimes = 2\n"+numbered("choose { label = \"door %d\" }\n", count)+"}")),
		Entry("from a flow", scenario(strings.Repeat("use \"f\" {}\n", count/100))+"flow \"f\" {\n"+strings.Repeat("observe {}\n", 100)+"}"),
	)
})
