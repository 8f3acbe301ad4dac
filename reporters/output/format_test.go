package output_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/junit"
	"github.com/brewrun/brewrun/reporters/output"
	"github.com/brewrun/brewrun/reporters/reporttest"
)

// sample is a real run with a pass, a failure and a history. It must keep opening: never regenerate it.
const sample = "testdata/v1"

// strictly decodes a document, and fails if that would lose a field.
func strictly[T any](text string) (value T) {
	GinkgoHelper()
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	Expect(decoder.Decode(&value)).To(Succeed())
	return value
}

var _ = Describe("a stored folder of version 1", func() {
	var project *clitest.Project
	var events, report string
	BeforeEach(func() {
		project = clitest.NewProject(nil)
		Expect(os.CopyFS(project.Dir, os.DirFS(sample))).To(Succeed())
		events, report = project.Read("events.jsonl"), project.Read("report.json")
	})

	It("has no field that is not read", func() {
		for line := range strings.Lines(events) {
			Expect(strictly[struct {
				Seal string
				reporters.Event
			}](line).Version).To(Equal(1))
		}
		Expect(strictly[reporters.Report](report)).To(And(HaveField("Version", 1), HaveField("Comparison.NewFailures", HaveLen(1))))
	})

	DescribeTable("gives the same report", func(save func(string) string) {
		project.Write("events.jsonl", save(events))
		must(output.Rebuild(project.Dir))
		Expect(project.ReportIn(".")).To(Equal(strictly[reporters.Report](report)))
	},
		Entry("as it was written", strings.Clone),
		Entry("with CRLF", func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }),
		Entry("with no last line ending", strings.TrimSpace),
		Entry("with blank lines", func(text string) string { return strings.ReplaceAll(text, "\n", "\n\n") }),
	)

	DescribeTable("is refused, and keeps its report", func(old, spoilt, message string) {
		project.Write("events.jsonl", strings.Replace(events, old, spoilt, 1))
		Expect(output.Rebuild(project.Dir)).Error().To(MatchError(ContainSubstring(message)))
		Expect(project.Read("report.json")).To(Equal(report))
	},
		Entry("with a byte order mark", "", "\uFEFF", "saved again with a byte order mark"),
		Entry("in a later version", `"version":1,"type":"run-started"`, `"version":2,"type":7`, "has format version 2, and this brewrun reads version 1"),
		Entry("with a line cut short", `"type":"attempt-started"`, "\n", "line 2 of events.jsonl is damaged"),
	)

	It("is compared as a run with errors once a failure is edited away", func() {
		project.Write("events.jsonl", strings.ReplaceAll(events, `"status":"failed"`, `"status":"passed"`))
		Expect(must(output.Read(project.Dir))).To(And(HaveField("Status", reporters.Errored), HaveField("Errors", HaveEach(HaveField("Code", "evidence-altered")))))
	})
})

var _ = It("spreads a long plan over several lines, and errs on each scenario that was not played", func() {
	project, names := clitest.NewProject(nil), make([]string, 1100)
	for i := range names {
		names[i] = strconv.Itoa(i)
	}
	folder := must(output.Open(project.Dir, output.Options{}))
	reporttest.Start(folder, names...)
	reporttest.Play(folder, "1099", reporters.Passed)
	reporttest.End(folder)
	Expect(must(folder.Close())).To(And(HaveField("Passed", 1), HaveField("Errored", 1099)))
	Expect(folder.Report().Scenarios[1099].Scenario).To(Equal(reporttest.Scenario("1099")))
	Expect(strings.Count(project.Read("events.jsonl"), `"type":"planned"`)).To(Equal(2))
})

// FuzzLoad checks that any stream is refused or gives valid reports, which pass only if nothing in them is broken.
func FuzzLoad(f *testing.F) {
	events, _ := os.ReadFile(filepath.Join(sample, reporters.EventsFile))
	f.Add(events)
	f.Add([]byte(`{"version":1,"type":"attempt-finished","outcome":{"status":"passed"}}` + "\n" + `{"version":1,"end":{}}`))
	f.Fuzz(func(t *testing.T, events []byte) {
		recording, err := reporters.Load(bytes.NewReader(events))
		if err != nil {
			return
		}
		var written bytes.Buffer
		var report reporters.Report
		out := bufio.NewWriter(&written)
		if recording.WriteJSON(out) != nil || out.Flush() != nil {
			return // a time that JSON cannot hold
		}
		if err := json.Unmarshal(written.Bytes(), &report); err != nil {
			t.Fatal(err)
		}
		if err := junit.Write(io.Discard, recording.Report, "out"); err != nil {
			t.Fatal(err)
		}
		totals := report.Totals
		if report.Status == reporters.Passed && totals.Failed+totals.Errored+totals.FailingFindings+len(report.Errors) > 0 {
			t.Fatalf("passed with %+v", report)
		}
	})
}
