package conformance_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/mask"
	"github.com/brewrun/brewrun/reporters/output"
)

func TestConformance(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "conformance")
}

var _ = DescribeTable("a run", func(ctx SpecContext, level conformance.Level, found error, strict bool, scenario, run reporters.Status) {
	dir := GinkgoT().TempDir()
	folder, err := output.Open(dir, output.Options{Mask: mask.New()})
	Expect(err).NotTo(HaveOccurred())
	conformance.Suite[int]{
		Name: "demo",
		Open: func(context.Context, conformance.Target) (int, error) { return 0, nil },
		Checks: []conformance.Check[int]{
			{ID: "first", Level: conformance.Must, Run: func(context.Context, int) error { return nil }},
			{ID: "second", Level: level, Run: func(context.Context, int) error {
				return conformance.ResultOf(found).With(conformance.Frame{Data: []byte("the frame\n")})
			}},
		},
	}.Run(ctx, conformance.Target{}, conformance.Options{Output: folder, Strict: strict})
	Expect(folder.Close()).To(HaveField("Status", run))
	Expect(folder.Report().Scenarios[1].Status).To(Equal(scenario))
	Expect(os.ReadFile(filepath.Join(dir, "evidence", "second", "frames.log"))).To(BeEquivalentTo("received the frame\n"))
},
	Entry("fails on a broken MUST", conformance.Must, errors.New("no"), false, reporters.Failed, reporters.Failed),
	Entry("only warns of a broken SHOULD", conformance.Should, conformance.Failf("no"), false, reporters.Passed, reporters.Passed),
	Entry("fails on a crash at any level", conformance.Should, engines.Errorf(engines.CodeCrashed, "no"), false, reporters.Failed, reporters.Failed),
	Entry("fails on a warning when strict", conformance.Must, conformance.Warnf("no"), true, reporters.Failed, reporters.Failed),
	Entry("skips what does not apply", conformance.Must, conformance.Skipf("no"), true, reporters.Skipped, reporters.Passed),
	Entry("gives no verdict on a bridge out of reach", conformance.Should, engines.Errorf(engines.CodeLaunch, "no"), false, reporters.Errored, reporters.Errored),
)
