package endpoint

import (
	"math/rand/v2"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestEndpoint(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "unreal endpoint")
}

// paced makes 1000 calls on a pretend clock, and returns when each went and the longest wait.
func paced(idle func() time.Duration) (sent []time.Duration, longest time.Duration) {
	var pacer Pacer
	var start time.Time
	now := start
	for range 1000 {
		now = now.Add(idle())
		delay := pacer.delay(now, 120)
		now, longest = now.Add(delay), max(longest, delay)
		pacer.spend(now)
		sent = append(sent, now.Sub(start))
	}
	return sent, longest
}

var _ = Describe("pacing", func() {
	It("lets a short campaign through at once, and a long one use nearly all of the limit", func() {
		sent, _ := paced(func() time.Duration { return 0 })
		Expect(sent[79]).To(BeZero())
		Expect(sent[999]).To(BeNumerically("<", 1000*time.Minute/110))
	})

	It("never passes the limit in any minute, and never stalls", func() {
		for seed := range uint64(10) {
			random := rand.New(rand.NewPCG(seed, 0))
			sent, longest := paced(func() time.Duration {
				if random.IntN(70) > 0 {
					return 0
				}
				return time.Duration(random.Int64N(int64(time.Minute)))
			})
			tightest := time.Hour
			for i := range sent[120:] {
				tightest = min(tightest, sent[i+120]-sent[i])
			}
			Expect(tightest).To(BeNumerically(">", time.Minute))
			Expect(longest).To(BeNumerically("<", 2*time.Second))
		}
	})
})
