package junit_test

import (
	"bytes"
	"os/exec"
	"strings"

	reader "github.com/joshdk/go-junit"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/junit"
	"github.com/brewrun/brewrun/reporters/reporttest"
)

func everyKind(sink reporters.Sink) {
	const hostile = reporttest.Hostile
	reporttest.Start(sink, "passes", "fails", "flakes", "errs", "skips", "editor", hostile)
	reporttest.Play(sink, "passes", reporters.Passed)
	reporttest.Play(sink, "fails", reporters.Failed, reporters.Failed)
	reporttest.Play(sink, "flakes", reporters.Errored, reporters.Passed)
	reporttest.Play(sink, "errs", reporters.Errored)
	reporttest.Play(sink, "skips", reporters.Skipped)
	reporttest.Attempt(sink, "editor", 1, reporters.Outcome{Status: reporters.Failed}, reporters.Step{Cases: []reporters.Case{
		{Name: "Jumps", Status: reporters.Passed}, {Name: "Jumps", Status: reporters.Failed, Message: "too low"},
	}})
	failure := &reporters.Error{Code: "game-error", Message: hostile, Detail: hostile + strings.Repeat("é", 1<<20), Choices: []string{hostile}}
	reporttest.Attempt(sink, hostile, 1,
		reporters.Outcome{
			Status: reporters.Failed, Error: failure, Properties: map[string]string{hostile: hostile},
			Evidence: []reporters.Evidence{{Kind: reporters.EvidenceImage, Path: "evidence/x/failure.png"}},
		},
		reporters.Step{Evidence: []reporters.Evidence{{Kind: reporters.EvidenceImage, Path: "evidence/x/01.png"}}, Notes: []reporters.Note{{Message: hostile}}})
	reporttest.Find(sink, reporters.Finding{Kind: "crash", Message: hostile, Fails: true, Repro: "repro/crash.hcl"})
	reporttest.Find(sink, reporters.Finding{Kind: "dead-end"})
	reporttest.End(sink, reporters.Error{Code: "interrupted", Message: "stopped"})
}

func written(report *reporters.Report) string {
	var file bytes.Buffer
	Expect(junit.Write(&file, report, "out")).To(Succeed())
	return file.String()
}

func cases(file string) map[string]reader.Test {
	suites, err := reader.Ingest([]byte(file))
	Expect(err).NotTo(HaveOccurred())
	byName := map[string]reader.Test{}
	for _, suite := range suites {
		for _, test := range suite.Tests {
			Expect(byName).NotTo(HaveKey(test.Name))
			byName[test.Name] = test
		}
	}
	return byName
}

var _ = Describe("junit.xml", func() {
	It("lists each seed that a game was played with", func() {
		report := &reporters.Report{}
		for _, seed := range []string{"1", "2", "1"} {
			scenario := reporters.ScenarioReport{Scenario: reporters.Scenario{Game: "tale"}}
			scenario.Properties = map[string]string{"seed": seed}
			report.Scenarios = append(report.Scenarios, scenario)
		}
		Expect(written(report)).To(ContainSubstring(`name="tale.seed" value="1, 2"`))
	})

	var file string
	BeforeEach(func() { file = written(reporttest.Report(everyKind)) })

	lint := func(args ...string) {
		cmd := exec.Command(clitest.Program("xmllint"), append(args, "--noout", "-")...)
		cmd.Stdin = strings.NewReader(file)
		output, err := cmd.CombinedOutput()
		Expect(err).NotTo(HaveOccurred(), "%s", output)
	}
	It("is well formed with hostile text", func() { lint() })
	It("is valid by the schema", func() { lint("--schema", clitest.Data("junit/junit-10.xsd")) })

	It("gives another reader the right verdicts", func() {
		read := cases(file)
		for name, status := range map[string]reader.Status{
			"passes": "passed", "fails": "failed", "flakes": "passed", "errs": "error", "skips": "skipped",
			"editor / Jumps": "passed", "editor / Jumps #2": "failed", "interrupted": "error",
		} {
			Expect(read[name].Status).To(Equal(status), name)
		}
		Expect(read["fails"].Error.Error()).To(ContainSubstring("cellar.hcl:12: not enough gold"))
		Expect(read["flakes"].SystemOut).To(ContainSubstring("flaky"))
		Expect(file).To(ContainSubstring(`tests="11" failures="5" errors="2"`))
		Expect(strings.Count(file, "<flakyFailure ")).To(Equal(1))
		Expect(strings.Count(file, "<rerunFailure ")).To(Equal(1))
		Expect(file).To(ContainSubstring("brewrun out/repro/crash.hcl"))
	})

	It("attaches only its own files, the failure's capture first, and stays small", func() {
		Expect(file).To(ContainSubstring("[[ATTACHMENT|out/evidence/x/failure.png]]\n[[ATTACHMENT|out/evidence/x/01.png]]\n"))
		Expect(strings.Count(file, "[[ATTACHMENT|")).To(Equal(2))
		Expect(len(file)).To(BeNumerically("<", 64<<10))
	})

	It("fails a flaky case where that fails the run", func() {
		report := reporttest.Report(everyKind)
		report.FailOnFlaky = true
		Expect(cases(written(report))["flakes"].Status).To(Equal(reader.StatusFailed))
	})
})
