package hcl_test

import (
	"path/filepath"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/runner/runnertest"
	"github.com/brewrun/brewrun/steps"
)

func TestHCL(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "hcl")
}

const toy = runnertest.Game

var project, _ = filepath.Abs("project")

func optionsFor(text string) hcl.Options {
	return new(runnertest.Toy).Options(project, map[string]string{"c.hcl": text})
}

func loaded(options hcl.Options) *hcl.Campaign {
	GinkgoHelper()
	campaigns, diags := hcl.Load([]string{"c.hcl"}, options)
	Expect(diags.String()).To(BeEmpty())
	return campaigns[0]
}

func problemsIn(options hcl.Options) hcl.Diagnostics {
	_, diags := hcl.Load([]string{"c.hcl"}, options)
	return diags
}

func callsOf(scenario *hcl.Scenario) (calls []steps.Call) {
	GinkgoHelper()
	body, _ := scenario.Script()
	for step := range hcl.AllSteps(body) {
		call, err := step.Call(scenario.NewScope())
		Expect(err).NotTo(HaveOccurred())
		calls = append(calls, call)
	}
	return calls
}

func scenario(body string) string { return toy + "scenario \"s\" {\n" + body + "\n}\n" }
