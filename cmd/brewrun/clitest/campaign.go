package clitest

import (
	"fmt"
	"strings"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"

	"github.com/brewrun/brewrun/reporters"
)

// Spread turns blocks that are written on a line each, with semicolons between their attributes, into HCL.
func Spread(blocks string) string {
	return strings.NewReplacer("{ ", "{\n", " }", "\n}", "; ", "\n").Replace(blocks)
}

// Scenario is a scenario block, whose steps are spread.
func Scenario(name, steps string) string {
	return fmt.Sprintf("scenario %q {\n%s\n}\n", name, Spread(steps))
}

// Play runs the blocks as a campaign, expects an exit code, and returns the scenarios by name.
func (p *Project) Play(code int, blocks ...string) map[string]reporters.ScenarioReport {
	ginkgo.GinkgoHelper()
	p.Write("campaign.hcl", strings.Join(blocks, ""))
	p.Expect(code, "campaign.hcl")
	scenarios := map[string]reporters.ScenarioReport{}
	for _, played := range p.Report().Scenarios {
		scenarios[played.Name] = played
	}
	return scenarios
}

// FailWith matches a scenario or step whose error has the code, and the text in its message.
func FailWith(code, message string) gomega.OmegaMatcher {
	return gomega.HaveField("Error", gomega.And(gomega.Not(gomega.BeNil()), gomega.HaveField("Code", code), gomega.HaveField("Message", gomega.ContainSubstring(message))))
}
