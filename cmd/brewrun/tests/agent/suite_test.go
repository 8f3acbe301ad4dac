package agent_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/shirou/gopsutil/v4/process"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/reporters"
)

// The test binary is also the scripted agent.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "scripted" {
		actOut(os.Args[2])
		return
	}
	os.Exit(m.Run())
}

func TestAgent(t *testing.T) { clitest.RunSuite(t, "The agent step and the crew kit") }

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

type object = map[string]any

// cellar is the sandbox's game block.
func cellar(name, bug string, more ...string) string {
	flags := ""
	if bug != "" {
		flags = fmt.Sprintf(`, "--bug", %q`, bug)
	}
	return fmt.Sprintf("game %q {\n engine = \"gabp\"\n launch {\n command = [brewrun.executable, \"sandbox\"%s]\n }\n%s\n}\n", name, flags, strings.Join(more, "\n"))
}

func scenario(name string, body ...string) string {
	return fmt.Sprintf("scenario %q {\n%s\n}\n", name, strings.Join(body, "\n"))
}

// scripted is an agent step whose agent does as it is told.
func scripted(attributes string, acts ...act) string {
	script := GinkgoT().TempDir() + "/script.json"
	Expect(os.WriteFile(script, must(json.Marshal(acts)), 0o644)).To(Succeed())
	return fmt.Sprintf("agent {\n goal = \"Open the chest\"\n command = [%q, \"scripted\", %q]\n%s\n}", must(os.Executable()), script, attributes)
}

func projectOf(blocks ...string) *clitest.Project {
	return clitest.NewProject(map[string]string{"campaign.hcl": strings.Join(blocks, "\n")})
}

func scenarioIn(report reporters.Report, name string) reporters.ScenarioReport {
	GinkgoHelper()
	at := slices.IndexFunc(report.Scenarios, func(one reporters.ScenarioReport) bool { return one.Name == name })
	Expect(at).NotTo(Equal(-1), name)
	return report.Scenarios[at]
}

func transcriptOf(project *clitest.Project, name string) (text string) {
	for _, step := range scenarioIn(project.Report(), name).Steps {
		for _, file := range step.Evidence {
			if file.Label == "Transcript" {
				text += project.Read("brewrun-out/" + file.Path)
			}
		}
	}
	return text
}

// expectNoSurvivors checks the processes that scripted agents listed.
func expectNoSurvivors(project *clitest.Project) {
	GinkgoHelper()
	listed := strings.Fields(project.Read(pidsFile))
	Expect(listed).NotTo(BeEmpty())
	for _, pid := range listed {
		if found, err := process.NewProcess(int32(must(strconv.Atoi(pid)))); err == nil {
			if status, err := found.Status(); err == nil {
				Expect(status).To(ContainElement(process.Zombie), "process %s is still running", pid)
			}
		}
	}
}
