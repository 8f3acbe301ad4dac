package shard_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/runner/shard"
)

var _ = DescribeTable("reading --shard", func(text, variables, expected string) {
	part, err := shard.Parse(text, func(name string) string {
		for assignment := range strings.FieldsSeq(variables) {
			if value, ok := strings.CutPrefix(assignment, name+"="); ok {
				return value
			}
		}
		return ""
	})
	if message, refused := strings.CutPrefix(expected, "error: "); refused {
		Expect(err).To(MatchError(ContainSubstring(message)))
	} else {
		Expect(part.String(), err).To(Equal(expected))
	}
},
	Entry("by hand", "2/4", "", "2/4"),
	Entry("not asked for", "", "CI_NODE_INDEX=1 CI_NODE_TOTAL=3", ""),
	Entry("GitLab", "auto", "CI_NODE_INDEX=3 CI_NODE_TOTAL=3", "3/3"),
	Entry("CircleCI", "auto", "CIRCLE_NODE_INDEX=0 CIRCLE_NODE_TOTAL=2", "1/2"),
	Entry("Buildkite", "auto", "BUILDKITE_PARALLEL_JOB=1 BUILDKITE_PARALLEL_JOB_COUNT=2", "2/2"),
	Entry("Azure", "auto", "SYSTEM_JOBPOSITIONINPHASE=1 SYSTEM_TOTALJOBSINPHASE=2", "1/2"),
	Entry("Kubernetes", "auto/4", "JOB_COMPLETION_INDEX=3", "4/4"),
	Entry("Kubernetes with no total", "auto", "JOB_COMPLETION_INDEX=3", "error: auto/N"),
	Entry("more jobs than shards", "auto/4", "JOB_COMPLETION_INDEX=4", "error: job 4 of 4, counted from 0"),
	Entry("no scheduler", "auto", "", "error: none of these is set"),
	Entry("from zero", "0/4", "", "error: I from 1 to N"),
	Entry("past the end", "5/4", "", "error: I from 1 to N"),
	Entry("no total", "2", "", "error: I/N"),
)

var _ = Describe("assigning", func() {
	It("keeps the slowest shard within 20% of the mean, on uneven scenarios whose times drift", func() {
		random := rand.New(rand.NewPCG(1, 2))
		for range 200 {
			total := 2 + random.IntN(7)
			ids, usual := make([]string, 8*total+random.IntN(60)), map[string]float64{}
			for i := range ids {
				ids[i] = strconv.Itoa(i)
				usual[ids[i]] = []float64{100, 100, 400, 1500, 4000}[i%5] * (0.5 + random.Float64())
			}
			loads, sum := make([]float64, total), 0.0
			for i, index := range shard.Assign(ids, usual, total) {
				tonight := usual[ids[i]] * (0.9 + 0.2*random.Float64())
				loads[index-1], sum = loads[index-1]+tonight, sum+tonight
			}
			Expect(slices.Max(loads)).To(BeNumerically("<=", 1.2*sum/float64(total)))
		}
	})

	It("deals in turn with no history, and counts a new scenario as average", func() {
		Expect(shard.Assign([]string{"a", "b", "c", "d", "e"}, nil, 3)).To(Equal([]int{1, 2, 3, 1, 2}))
		Expect(shard.Assign([]string{"new", "long", "short"}, map[string]float64{"long": 900, "short": 100}, 2)).To(Equal([]int{2, 1, 2}))
	})
})

// FuzzParse checks that whatever is accepted is a real part, and reads back as itself.
func FuzzParse(f *testing.F) {
	f.Add("2/4", "")
	f.Add("auto/3", "1")
	f.Fuzz(func(t *testing.T, text, variable string) {
		getenv := func(string) string { return variable }
		part, err := shard.Parse(text, getenv)
		if err != nil || text == "" {
			return
		}
		if again, err := shard.Parse(part.String(), getenv); err != nil || again != part || part.Index < 1 || part.Index > part.Total {
			t.Fatalf("%q gave %v, and then %v, %v", text, part, again, err)
		}
	})
}
