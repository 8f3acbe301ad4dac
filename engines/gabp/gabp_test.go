package gabp

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/engines/gabp/wire"
)

func TestGABP(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "gabp")
}

var _ = DescribeTable("a game block is refused", func(launched bool, change func(*Config), cause string) {
	config := New().NewConfig().(*Config)
	change(config)
	Expect(config.Check(launched)).To(MatchError(ContainSubstring(cause)))
},
	Entry("with no way to reach it", false, func(*Config) {}, "launch block"),
	Entry("with no token", false, func(c *Config) { c.Address = "127.0.0.1:5174" }, "needs the game's token"),
	Entry("on another machine", false, func(c *Config) { c.Address, c.Token = "game.example:5174", "t" }, "not on this machine"),
	Entry("with no port", false, func(c *Config) { c.Address, c.Token = "localhost", "t" }, "not an address"),
	Entry("with an unknown policy", true, func(c *Config) { c.Attention = "warn" }, "fail, ack, ignore"),
	Entry("with a pattern that has no group", true, func(c *Config) { c.TokenFile, c.TokenPattern = "log", "token" }, "one group"),
)

var _ = Describe("the news in an attention item", func() {
	first := wire.Sample{Level: "error", Message: "no texture", LatestSequence: 4}
	second := wire.Sample{Level: "error", Message: "null pawn", LatestSequence: 6}
	reported := progress{sequence: 4, entries: 1, urgent: true}
	holding := func(latest, total int, samples ...wire.Sample) item {
		return item{Attention: wire.Attention{Severity: "error", Summary: "Loading failed.", LatestSequence: latest, TotalUrgentEntries: total, Sample: samples}}
	}

	It("is each of its errors", func() {
		Expect(holding(6, 2, first, second).news(progress{}, false)).To(Equal([]string{"Loading failed: no texture", "null pawn"}))
	})
	It("is nothing when it is seen again", func() {
		Expect(holding(4, 1, first).news(reported, true)).To(BeEmpty())
	})
	It("leaves out the summary of an update, which may have been excused", func() {
		Expect(holding(6, 2, first, second).news(reported, true)).To(Equal([]string{"null pawn"}))
		Expect(holding(6, 2, first).news(reported, true)).To(ConsistOf(ContainSubstring("no sample")))
	})
	It("includes errors that it counts and does not show, which nothing may have excused", func() {
		Expect(holding(6, 3, second).news(reported, true)).To(HaveExactElements("null pawn", ContainSubstring("more errors than it shows")))
	})
	It("is its summary when a warning becomes an error", func() {
		Expect(holding(4, 1).news(progress{sequence: 4, entries: 1}, true)).To(Equal([]string{"Loading failed."}))
	})
	It("is an error when it cannot be read", func() {
		Expect(parseItem([]byte(`{"blocking":"yes"}`)).urgent()).To(BeTrue())
	})
})

var _ = Describe("checking arguments", func() {
	declared := &tool{InputSchema: []byte(`{"$schema":"https://json-schema.org/draft-07/schema#","type":"object","additionalProperties":false,"required":["count"],
		"properties":{"count":{"type":"integer"},"label":{"type":"string","nullable":true,"pattern":"^(?!x)"}}}`)}
	derived := &tool{Parameters: []parameter{{Name: "count", Type: "Int32", Required: true}, {Name: "label", Type: "Nullable`1"}}}

	It("refuses a schema that is too deep to compile quickly", func() {
		deep := &tool{InputSchema: []byte(strings.Repeat(`{"not":`, 5000) + "{}" + strings.Repeat("}", 5000))}
		Expect(deep.compile()).Error().To(MatchError(ContainSubstring("nested 100 deep")))
	})

	DescribeTable("by a schema, or by an older bridge's parameters", func(args map[string]any, cause string) {
		for _, subject := range []*tool{declared, derived} {
			checker, err := subject.compile()
			Expect(err).NotTo(HaveOccurred())
			if cause == "" {
				Expect(checker.Check(args)).To(Succeed())
			} else {
				Expect(checker.Check(args)).To(MatchError(ContainSubstring(cause)))
			}
		}
	},
		Entry("that fit", map[string]any{"count": 1<<53 + 1, "label": nil}, ""),
		Entry("one missing", nil, `"count" is missing`),
		Entry("a number as text", map[string]any{"count": "5"}, `"count" is wrong`),
		Entry("a fraction", map[string]any{"count": 1.6}, `"count" is wrong`),
		Entry("a misspelt name", map[string]any{"count": 1, "Label": "x"}, `Did you mean "label"`),
	)
})
