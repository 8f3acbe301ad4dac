package campaign_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/reporters"
)

func TestCampaigns(t *testing.T) { clitest.RunSuite(t, "campaigns through the binary") }

const sandbox = `game "cellar" {
  engine = "gabp"
  launch { command = [brewrun.executable, "sandbox"] }
}
`

// playing is a project whose one scenario has its steps on line 6.
func playing(steps string) *clitest.Project {
	return clitest.NewProject(map[string]string{"c.hcl": sandbox + "scenario \"s\" {\n" + steps + "\n}\n"})
}

func demo() string { return filepath.Join(clitest.Root(), "campaigns", "demo.hcl") }

// completeReports checks that every report was written and agrees, and returns the JSON one.
func completeReports(project *clitest.Project, status reporters.Status) reporters.Report {
	GinkgoHelper()
	report := project.Report()
	Expect(report.Status).To(Equal(status))
	Expect(project.Read("brewrun-out/events.jsonl")).To(ContainSubstring(`"run-finished"`))
	Expect(project.Read("brewrun-out/index.html")).To(ContainSubstring(": " + string(status) + " · brewrun</title>"))
	broken := MatchRegexp(`<(failure|error) `)
	if status == reporters.Passed {
		broken = Not(broken)
	}
	Expect(project.Read("brewrun-out/junit.xml")).To(broken)
	return report
}

func expectValidJUnit(project *clitest.Project) {
	GinkgoHelper()
	said, err := exec.Command(clitest.Program("xmllint"), "--noout", "--schema", clitest.Data("junit/junit-10.xsd"), project.Path("brewrun-out/junit.xml")).CombinedOutput()
	Expect(err).NotTo(HaveOccurred(), string(said))
}

// everythingIn is the names and contents of all the files in a folder.
func everythingIn(dir string) (all string) {
	GinkgoHelper()
	Expect(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		all += path + string(data)
		return err
	})).To(Succeed())
	return all
}
