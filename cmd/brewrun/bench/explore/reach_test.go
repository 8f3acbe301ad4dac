package explore_test

import (
	"fmt"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/bench"
)

// BenchmarkRealGames reports the passages reached in third-party games.
func BenchmarkRealGames(b *testing.B) {
	for _, game := range []struct {
		path string
		aim  float64
		args []string
	}{
		{path: "hiking-game/real_twine.html", aim: 75},
		{path: "finding-the-food/index.html", aim: 39},
		{path: "terms-and-conditions/twine.html", aim: 16},
		{path: "willowbrook/twine.html", aim: 89},
		{path: "space-exploration/index.html", aim: 3},
		{path: "dol-os/index.html", aim: 27, args: []string{"--budget", "60s", "--value", "parjure", "--value", "9376"}},
	} {
		b.Run(filepath.Dir(game.path), func(b *testing.B) {
			RegisterTestingT(b)
			// dol-os is published without its media, and a repro for each file would take longer than the search.
			project := bench.NewProject(b).Write("campaign.hcl", fmt.Sprintf(`game "g" {
				engine        = "twine"
				path          = %q
				ignore_errors = ["is not in the game's folder"]
			}`, bench.Game(b, game.path)))
			for b.Loop() {
				report := brewrun(project, "out", append([]string{"explore", "campaign.hcl", "--budget", "10s"}, game.args...)...)
				for _, finding := range report.Findings {
					b.Log(finding.Title())
				}
				Expect(report.Coverage).To(HaveLen(1))
				Expect(report.Findings).NotTo(ContainElement(HaveField("Replay", Not(Equal("confirmed")))))
				for _, coverage := range report.Coverage {
					b.ReportMetric(float64(coverage.Visited), "passages")
					bench.AtLeast(b, "passages reached", float64(coverage.Visited), game.aim)
				}
				b.ReportMetric(float64(resultOf(report).Steps), "steps")
			}
		})
	}
}
