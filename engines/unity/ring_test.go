package unity

import (
	"slices"
	"strconv"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestUnity(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "unity")
}

func numbered(from, to int) (lines []logLine) {
	for i := from; i < to; i++ {
		lines = append(lines, logLine{Type: "log", Message: strconv.Itoa(i)})
	}
	return lines
}

var _ = DescribeTable("two readings of Gamebrew's ring",
	func(before, now []logLine, fresh int, joined bool) {
		lines, ok := newLines(before, now)
		Expect(lines).To(HaveLen(fresh))
		Expect(ok).To(Equal(joined))
	},
	Entry("nothing new", numbered(0, 9), numbered(0, 9), 0, true),
	Entry("more lines", numbered(0, 9), numbered(0, 12), 3, true),
	Entry("emptied by a reload", numbered(0, 9), numbered(5, 7), 2, true),
	Entry("full, with nothing new", numbered(0, 500), numbered(0, 500), 0, true),
	Entry("filled", numbered(0, 300), numbered(100, 600), 300, true),
	Entry("rolled on", numbered(0, 500), numbered(400, 900), 400, true),
	Entry("overflowed", numbered(0, 500), numbered(700, 1200), 500, false),
	Entry("overflowed from empty", nil, numbered(0, 500), 500, false),
	Entry("full of one repeating pair", slices.Repeat(numbered(0, 2), 250), slices.Repeat(numbered(0, 2), 250), 2, true),
)

var _ = DescribeTable("lines that are found again after a long step",
	func(lines []logLine, doubtful bool) { Expect(repeats(lines)).To(Equal(doubtful)) },
	Entry("prove nothing if they go round", slices.Repeat(numbered(0, 3), 100)[1:], true),
	Entry("are a join if they differ", numbered(0, 300), false),
	Entry("are a join if a verb logged among them", slices.Repeat([]logLine{{Type: "log", Message: "[bridge] run=0 dump"}}, 300), false),
)
