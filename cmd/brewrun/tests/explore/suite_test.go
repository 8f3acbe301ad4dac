package explore_test

import (
	"os"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/reporters"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == brewArgument {
		serveBrew(os.Args[2] == "true")
	}
	m.Run()
}

func TestExplore(t *testing.T) { clitest.RunSuite(t, "explore") }

func found(report reporters.Report) (names []string) {
	for _, finding := range report.Findings {
		names = append(names, finding.Kind+" "+finding.Location)
	}
	return names
}

// failures plays campaigns, and returns their scenarios' error codes.
func failures(project *clitest.Project, code int, args ...string) (codes []string) {
	GinkgoHelper()
	project.Expect(code, append(args, "--out", "replayed")...)
	for _, scenario := range project.ReportIn("replayed").Scenarios {
		if scenario.Error != nil {
			codes = append(codes, scenario.Error.Code)
		}
	}
	return codes
}

func repros(report reporters.Report) (paths []string) {
	GinkgoHelper()
	Expect(report.Findings).To(HaveEach(HaveField("Replay", "confirmed")))
	for _, finding := range report.Findings {
		paths = append(paths, "brewrun-out/"+finding.Repro)
	}
	return paths
}
