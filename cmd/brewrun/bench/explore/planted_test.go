package explore_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/bench"
	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/cmd/brewrun/clitest/planted"
	"github.com/brewrun/brewrun/reporters"
)

// BenchmarkPlantedFaults times the finding of planted faults, and fails unless each is found with a sound repro.
func BenchmarkPlantedFaults(b *testing.B) {
	for i, format := range planted.Formats {
		b.Run(format, func(b *testing.B) {
			RegisterTestingT(b)
			project, seed := bench.NewProject(b), uint64(100+i)
			project.Write("campaign.hcl", fmt.Sprintf("game \"g\" {\nengine = \"twine\"\npath = \"story.html\"\nendings = %q\n}\n", planted.Endings))
			for b.Loop() {
				project.Write("story.html", bench.Story(b, format, planted.Story(format, seed, true)))
				report := brewrun(project, "out", "explore", "campaign.hcl", "--budget", "500")
				b.ReportMetric(report.DurationMS/1000, "explore-s")
				var found, repros []string
				for _, finding := range report.Findings {
					found, repros = append(found, finding.Kind+" "+finding.Location), append(repros, "out/"+finding.Repro)
				}
				Expect(found).To(ConsistOf(planted.Faults))
				Expect(report.Findings).To(HaveEach(And(HaveField("Replay", "confirmed"), HaveField("Fails", true))))
				Expect(brewrun(project, "replayed", repros...).Scenarios).To(HaveEach(HaveField("Error.Code", BeElementOf("game-error", "broken-link", "not-reached"))))
				if bench.Sized(false, true) {
					expectNeedEveryStep(project, repros)
				}
				project.Write("story.html", bench.Story(b, format, planted.Story(format, seed, false)))
				Expect(brewrun(project, "mended", repros...).Status).To(Equal(reporters.Passed))
				clean := brewrun(project, "clean", "explore", "campaign.hcl", "--budget", "500")
				Expect(clean.Findings).To(BeEmpty())
				Expect(clean.Status).To(Equal(reporters.Passed))
			}
		})
	}
}

// expectNeedEveryStep checks that without any one move a repro passes or loses its way.
func expectNeedEveryStep(project *bench.Project, repros []string) {
	// Most shorter ways end in waiting for a choice that has gone. Only those that a short wait cut off get a long one.
	settled := map[string]bool{}
	for _, timeout := range []string{"500ms", "5s"} {
		var files []string
		for _, repro := range repros {
			text, err := os.ReadFile(filepath.Join(project.Dir, repro))
			Expect(err).NotTo(HaveOccurred())
			variants := clitest.WithoutEachMove(string(text), timeout)
			Expect(variants).NotTo(BeEmpty())
			for i, variant := range variants {
				if file := fmt.Sprintf("%s-without-%d.hcl", repro, i); !settled[file] {
					files, settled[file] = append(files, file), false
					project.Write(file, variant)
				}
			}
		}
		if len(files) == 0 {
			break
		}
		scenarios := brewrun(project, "shorter", append(files, "--workers", "3")...).Scenarios
		Expect(scenarios).To(HaveLen(len(files)))
		for i, shorter := range scenarios {
			if settled[files[i]] = shorter.Error == nil || shorter.Error.Code != "timeout"; shorter.Error != nil {
				Expect(shorter.Error.Code).To(BeElementOf("no-such-choice", "no-such-target", "choice-unavailable", "rejected", "timeout"), "%s: %s", files[i], shorter.Error.Message)
			}
		}
	}
	Expect(settled).NotTo(ContainElement(false))
}
