package runner_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gleak"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/mask"
	"github.com/brewrun/brewrun/reporters/output"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/runnertest"
)

func TestRunner(t *testing.T) { clitest.RunSuite(t, "runner") }

var _ = BeforeEach(func() {
	before := gleak.Goroutines()
	DeferCleanup(func() { Eventually(gleak.Goroutines).ShouldNot(gleak.HaveLeaked(before)) })
})

// rig runs campaigns on the toy engine.
type rig struct {
	toy     runnertest.Toy
	ctx     context.Context
	policy  runner.Policy
	workers int
	// onEvent sees each event as it happens.
	onEvent func(reporters.Event)
}

func (r *rig) Emit(event reporters.Event) {
	if r.onEvent != nil {
		r.onEvent(event)
	}
}

func (r *rig) load(text string) ([]*hcl.Campaign, hcl.Options) {
	GinkgoHelper()
	options := r.toy.Options(GinkgoT().TempDir(), map[string]string{"c.hcl": text})
	campaigns, diags := hcl.Load([]string{"c.hcl"}, options)
	Expect(diags.String()).To(BeEmpty())
	return campaigns, options
}

func (r *rig) run(text string) (report reporters.Report) {
	GinkgoHelper()
	campaigns, options := r.load(text)
	masker := mask.New()
	folder, err := output.Open(options.Dir, output.Options{Mask: masker, Live: []reporters.Sink{r}})
	Expect(err).NotTo(HaveOccurred())
	stage := &runner.Stage{Steps: options.Steps, Output: folder, Mask: masker, Workers: r.workers}
	if r.ctx == nil {
		r.ctx = context.Background()
	}
	planned := runner.Plan(campaigns)
	end := stage.Begin("c", planned)
	end(stage.Run(r.ctx, planned, r.policy)...)
	Expect(folder.Close()).Error().NotTo(HaveOccurred())
	_, stillOpen, _ := r.toy.Sessions()
	Expect(stillOpen).To(BeZero())
	data, err := os.ReadFile(filepath.Join(options.Dir, "report.json"))
	Expect(err).NotTo(HaveOccurred())
	Expect(json.Unmarshal(data, &report)).To(Succeed())
	return report
}

// play runs one scenario, whose steps start on line 3.
func (r *rig) play(body string, more ...string) reporters.ScenarioReport {
	GinkgoHelper()
	text := runnertest.Game + "scenario \"s\" {\n" + body + "\n}\n"
	for _, block := range more {
		text += block + "\n"
	}
	return r.run(text).Scenarios[0]
}

func toyWith(body string) string { return "game \"toy\" {\nengine = \"toy\"\n" + body + "\n}\n" }

const dig = "choose { label = \"Dig\" }\n"

func statuses(report reporters.Report) (all []reporters.Status) {
	for _, scenario := range report.Scenarios {
		all = append(all, scenario.Status)
	}
	return all
}
