package gabp_test

import (
	"fmt"
	"os"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/reporters"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == faultyArgument {
		serveFaulty()
	}
	m.Run()
}

func TestGABP(t *testing.T) { clitest.RunSuite(t, "gabp") }

const sandbox = `[brewrun.executable, "sandbox"]`

// launched is a game block with a command and more attributes.
func launched(command, more string) string {
	return fmt.Sprintf("game \"g\" {\nengine = \"gabp\"\nlaunch { command = %s }\n%s\n}\n", command, more)
}

func scenario(name, steps string) string { return fmt.Sprintf("scenario %q {\n%s\n}\n", name, steps) }

func call(label, name, args string) string {
	return fmt.Sprintf("call %q {\nname = %q\nargs = %s\n}\n", label, name, args)
}

func assert(that string) string { return fmt.Sprintf("assert { that = %q }\n", that) }

func project(campaign string) *clitest.Project {
	return clitest.NewProject(map[string]string{"campaign.hcl": campaign})
}

// play runs a campaign and returns its scenarios by name.
func play(code int, campaign string) map[string]reporters.ScenarioReport {
	GinkgoHelper()
	folder := project(campaign)
	folder.Expect(code, "campaign.hcl")
	return byName(folder.Report())
}

func byName(report reporters.Report) map[string]reporters.ScenarioReport {
	scenarios := map[string]reporters.ScenarioReport{}
	for _, played := range report.Scenarios {
		scenarios[played.Name] = played
	}
	return scenarios
}

func failWith(code, message string) OmegaMatcher {
	return HaveField("Error", And(HaveField("Code", code), HaveField("Message", ContainSubstring(message))))
}

func notes(played reporters.ScenarioReport) (messages []string) {
	for _, step := range played.Steps {
		for _, note := range step.Notes {
			messages = append(messages, note.Message)
		}
	}
	return messages
}
