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

func drips(count int) []logLine { return slices.Repeat(numbered(0, 1), count) }

var bookmark = slices.Repeat([]logLine{{Type: "log", Message: "[bridge] run=0 debug.dumpComponent type=Transform index=0/9 fields=0"}}, 2)

// ring is what Gamebrew still holds of these lines.
func ring(parts ...[]logLine) []logLine {
	lines := slices.Concat(parts...)
	return lines[max(0, len(lines)-ringSize):]
}

var _ = DescribeTable("two readings of Gamebrew's ring",
	func(before, now []logLine, fresh int, joined bool) {
		lines, ok := newLines(before, now)
		Expect(lines).To(HaveLen(fresh))
		Expect(ok).To(Equal(joined))
	},
	Entry("more lines", ring(numbered(0, 9), bookmark), ring(numbered(0, 9), bookmark, drips(3), bookmark), 5, true),
	Entry("more lines, in a scene that gives no bookmark", numbered(0, 9), numbered(0, 12), 3, true),
	Entry("emptied by a reload, and alike again", ring(drips(2), bookmark), ring(drips(2), bookmark), 4, false),
	Entry("rolled on", ring(numbered(0, 500), bookmark), ring(numbered(0, 500), bookmark, drips(400), bookmark), 402, true),
	Entry("overflowed", ring(numbered(0, 500), bookmark), ring(numbered(700, 1200), bookmark), 500, false),
	Entry("overflowed by lines that are all alike", ring(drips(600), bookmark), ring(drips(600), bookmark), 500, false),
	Entry("full, with no bookmark", drips(500), drips(500), 500, false),
)

// FuzzRing plays bursts of a few kinds of line, each followed by a reading.
func FuzzRing(f *testing.F) {
	f.Add([]byte{200, 0, 1, 1, 255, 0, 0, 0, 100, 2, 100, 2, 100, 2, 100, 2})
	f.Fuzz(func(t *testing.T, script []byte) {
		before := bookmark
		for burst := range slices.Chunk(script[:len(script)&^1], 2) {
			// An odd kind begins with a line of its own, as an error before a flood does.
			logged := slices.Concat(numbered(9, 9+int(burst[1]%2)), slices.Repeat(numbered(0, 1+int(burst[1]%3)), 2*int(burst[0])), bookmark)
			now := ring(before, logged)
			fresh, joined := newLines(before, now)
			if joined && !slices.Equal(fresh, logged) || !joined && len(logged) <= ringSize-len(bookmark) {
				t.Fatalf("%d lines were logged, but it found %d, with joined = %v", len(logged), len(fresh), joined)
			}
			before = now
		}
	})
}
