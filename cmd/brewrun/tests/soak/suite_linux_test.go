// Package soak_test plays seeded rounds of campaigns, explorations and agents, kills and
// freezes their processes at random moments, and checks what becomes of each round.
package soak_test

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/sys/unix"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

func TestMain(m *testing.M) {
	if os.Getenv(unrealVariable) != "" {
		beUnreal()
	}
	os.Exit(m.Run())
}

func TestSoak(t *testing.T) { clitest.RunSuite(t, "soak") }

var _ = BeforeSuite(func() {
	// Orphans come to this process, so whatever a round leaves running is still its descendant.
	Expect(unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)).To(Succeed())
})

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

// soak is a series of rounds, and the host that they share.
type soak struct {
	games []game
	host  *host
	table table
}

func newSoak(games ...game) *soak {
	s := &soak{games: games, table: table{}}
	DeferCleanup(endStrays)
	return s
}

// play plays one round to its end, with every check.
func (s *soak) play(p plan) *round {
	r := s.newRound(p)
	began := time.Now()
	p.kind.play(r)
	s.table.add(r, time.Since(began))
	GinkgoWriter.Printf("%s: %s in %s\n", p, r.outcome, time.Since(began).Round(time.Millisecond))
	r.conclude()
	return r
}

// end stops the host, and returns what was wrong with its end.
func (s *soak) end() []flaw {
	if s.host == nil {
		return nil
	}
	last := s.host.round
	s.stopHost()
	last.conclude()
	return last.flaws
}

var _ = It("soaks for $SOAK_FOR", Label("long"), func() {
	if os.Getenv("SOAK_FOR") == "" {
		Skip("make soak runs this")
	}
	length := must(time.ParseDuration(os.Getenv("SOAK_FOR")))
	seed := must(strconv.ParseUint(os.Getenv("SOAK_SEED"), 10, 64))
	only := must(regexp.Compile(os.Getenv("SOAK_ONLY")))
	s, flawed := newSoak(cellar(), tug(), kettle(), unreal(), unity()), 0
	fmt.Printf("Soaking for %s from seed %d.\n", length, seed)
	for began, first := time.Now(), seed; seed == first || time.Since(began) < length; seed++ {
		if p := s.draw(seed); only.MatchString(p.String()) && len(s.play(p).flaws) > 0 {
			flawed++
		}
	}
	Expect(s.table).NotTo(BeEmpty(), "no round matches SOAK_ONLY")
	lastFlaws := s.end()
	fmt.Print(s.table)
	Expect(flawed).To(BeZero(), "rounds with flaws")
	Expect(lastFlaws).To(BeEmpty())
})

var _ = It("survives a few rounds", func() {
	sandbox, sidecar, page := cellar(), tug(), kettle()
	s := newSoak(sandbox)
	for _, p := range []plan{
		{seed: 1, kind: campaign, games: []game{sandbox}, fault: freezeGame},
		{seed: 2, kind: campaign, games: []game{sidecar}, fault: killBrewrun},
		{seed: 3, kind: stdioAgent, games: []game{page}, fault: killRenderers},
		{seed: 4, kind: joinedAgent, games: []game{sandbox}, fault: killGame},
	} {
		played := s.play(p)
		Expect(played.flaws).To(BeEmpty())
		// A campaign can end before the fault is dealt, but an agent plays on until then.
		Expect(played.mustFail || p.kind.name == campaign.name).To(BeTrue(), "%s proved nothing", p)
	}
	Expect(s.end()).To(BeEmpty())
})
