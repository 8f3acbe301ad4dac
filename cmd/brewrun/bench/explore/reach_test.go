package explore_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/cmd/brewrun/clitest/planted"
	"github.com/brewrun/brewrun/reporters"
)

// BenchmarkRealGames reports the passages reached in third-party games, as a share of what is aimed for.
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
			story := installed(b, "BREWRUN_GAMES", "brewrun-games", game.path)
			for b.Loop() {
				report := brewrun(b, b.TempDir(), "out", append([]string{"explore", story, "--budget", "10s"}, game.args...)...)
				Expect(report.Findings).NotTo(ContainElement(HaveField("Replay", Not(Equal("confirmed")))))
				for _, coverage := range report.Coverage {
					b.ReportMetric(float64(coverage.Visited), "passages")
					b.ReportMetric(float64(coverage.Visited)/game.aim, "passages/aim")
				}
				b.ReportMetric(float64(resultOf(report).Steps), "steps")
			}
		})
	}
}

// BenchmarkPlantedFaults times the finding of planted faults, and fails unless each is found with a sound repro.
func BenchmarkPlantedFaults(b *testing.B) {
	for i, format := range planted.Formats {
		b.Run(format, func(b *testing.B) {
			RegisterTestingT(b)
			dir, seed := b.TempDir(), uint64(100+i)
			write := func(name, text string) {
				Expect(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644)).To(Succeed())
			}
			write("campaign.hcl", fmt.Sprintf("game \"g\" {\nengine = \"twine\"\npath = \"story.html\"\nendings = %q\n}\n", planted.Endings))
			for b.Loop() {
				publish(b, dir, format, planted.Story(format, seed, true))
				report := brewrun(b, dir, "out", "explore", "campaign.hcl", "--budget", "500")
				b.ReportMetric(report.DurationMS/1000, "explore-s")
				var found, repros []string
				for _, finding := range report.Findings {
					found, repros = append(found, finding.Kind+" "+finding.Location), append(repros, "out/"+finding.Repro)
					expectNeedsEveryStep(b, dir, "out/"+finding.Repro, write)
				}
				Expect(found).To(ConsistOf(planted.Faults))
				publish(b, dir, format, planted.Story(format, seed, false))
				Expect(brewrun(b, dir, "mended", repros...).Status).To(Equal(reporters.Passed))
				Expect(brewrun(b, dir, "clean", "explore", "campaign.hcl", "--budget", "500").Findings).To(BeEmpty())
			}
		})
	}
}

func expectNeedsEveryStep(b *testing.B, dir, repro string, write func(name, text string)) {
	text, err := os.ReadFile(filepath.Join(dir, repro))
	Expect(err).NotTo(HaveOccurred())
	files := []string{repro}
	for i, variant := range clitest.WithoutEachMove(string(text), "1s") {
		files = append(files, fmt.Sprintf("%s-without-%d.hcl", repro, i))
		write(files[i+1], variant)
	}
	scenarios := brewrun(b, dir, "replayed", files...).Scenarios
	Expect(scenarios[0].Status).To(Equal(reporters.Failed), "%s", text)
	for _, shorter := range scenarios[1:] {
		if shorter.Error != nil {
			Expect(shorter.Error.Code).NotTo(Equal(scenarios[0].Error.Code), "%s of %s", shorter.Campaign, text)
		}
	}
}
