package explore_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/mask"
	"github.com/brewrun/brewrun/reporters/output"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/explore"
	"github.com/brewrun/brewrun/steps"
)

func TestExplore(t *testing.T) { clitest.RunSuite(t, "explore") }

const endings = `endings = "view.location == 'End'"`

// played is a finished run.
type played struct {
	reporters.Report
	dir string
}

// run plays campaign text on a tale.
func (t *tale) run(text string) played {
	GinkgoHelper()
	dir, masker := GinkgoT().TempDir(), mask.New()
	options := hcl.Options{
		Engines: []engines.Engine{t}, Steps: append(steps.Standard(), explore.Step), Dir: dir, Conceal: masker.Add,
		Overlay: map[string][]byte{filepath.Join(dir, "c.hcl"): []byte(text)}, LookupEnv: func(string) (string, bool) { return "", false },
	}
	campaigns, diags := hcl.Load([]string{"c.hcl"}, options)
	Expect(diags.String()).To(BeEmpty(), text)
	folder, err := output.Open(dir, output.Options{Mask: masker})
	Expect(err).NotTo(HaveOccurred())
	stage := &runner.Stage{Steps: options.Steps, Output: folder, Mask: masker, Workers: max(t.workers, 1)}
	planned := runner.Plan(campaigns)
	end := stage.Begin("c", planned)
	end(stage.Run(context.Background(), planned, runner.Policy{})...)
	Expect(folder.Close()).Error().NotTo(HaveOccurred())
	Expect(t.open.Load()).To(BeZero())
	result := played{dir: dir}
	Expect(json.Unmarshal([]byte(result.read("report.json")), &result.Report)).To(Succeed())
	return result
}

func (t *tale) play(game, scenario string) played {
	GinkgoHelper()
	return t.run(fmt.Sprintf("game \"g\" {\nengine = \"tale\"\n%s\n}\nscenario \"s\" {\n%s\n}\n", game, scenario))
}

func (t *tale) explore(game string) played {
	GinkgoHelper()
	return t.play(game, "explore { budget = 800 }")
}

func (p played) read(name string) string {
	GinkgoHelper()
	data, err := os.ReadFile(filepath.Join(p.dir, name))
	Expect(err).NotTo(HaveOccurred())
	return string(data)
}

// found names the findings as "KIND PLACE", with a mark after those that are only notes.
func (p played) found() (names []string) {
	for _, finding := range p.Findings {
		names = append(names, finding.Kind+" "+finding.Location+map[bool]string{false: "?"}[finding.Fails])
	}
	return names
}

func (p played) result() (result explore.Result) {
	GinkgoHelper()
	taken := p.Scenarios[0].Steps
	at := slices.IndexFunc(taken, func(step reporters.Step) bool { return step.Step == "explore" })
	Expect(json.Unmarshal(taken[at].Result, &result)).To(Succeed())
	return result
}

// expectSoundRepro checks that the only finding's repro fails on the faulty tale, passes
// on the mended one, and needs every move. It returns the number of moves.
func (p played) expectSoundRepro(faulty, mended *tale) int {
	GinkgoHelper()
	Expect(p.Findings).To(ConsistOf(HaveField("Replay", "confirmed")))
	text := p.read(p.Findings[0].Repro)
	failure := faulty.run(text).Scenarios[0].Error
	Expect(failure).NotTo(BeNil(), text)
	Expect(mended.run(text).Status).To(Equal(reporters.Passed), text)
	shorter := clitest.WithoutEachMove(text, "20ms")
	for _, variant := range shorter {
		if other := faulty.run(variant).Scenarios[0].Error; other != nil {
			Expect(other.Code).NotTo(Equal(failure.Code), variant)
		}
	}
	return len(shorter)
}
