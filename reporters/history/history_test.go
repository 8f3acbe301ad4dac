package history_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"

	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/history"
)

func night(number int, results ...history.Result) history.Record {
	return history.Record{Version: history.Version, Name: "cellar", Started: time.Date(2026, 1, 1+number, 3, 0, 0, 0, time.UTC), Scenarios: results}
}

func compare(nights ...history.Record) *reporters.Comparison {
	var runs history.Runs
	for _, night := range nights {
		runs.Take(night)
	}
	return runs.Compare(nights[len(nights)-1])
}

func headings(comparison *reporters.Comparison) (all []string) {
	for _, group := range comparison.Groups() {
		all = append(all, group.Heading)
	}
	return all
}

var _ = Describe("comparing", func() {
	letters := map[rune]history.Result{
		'p': {Status: reporters.Passed}, 's': {Status: reporters.Skipped}, '~': {Status: reporters.Flaky}, 'e': {Status: reporters.Errored},
		'f': {Status: reporters.Failed, Code: "assertion-failed"}, 'c': {Status: reporters.Failed, Code: "crashed"},
	}
	DescribeTable("one scenario's nights", func(story string, expected ...string) {
		var nights []history.Record
		for i, letter := range story {
			nights = append(nights, night(i))
			if result, played := letters[letter]; played {
				result.ID = "shop"
				nights[i].Scenarios = []history.Result{result}
			}
		}
		Expect(headings(compare(nights...))).To(ConsistOf(expected))
	},
		Entry("steady", "ppp"),
		Entry("broken", "ppf", "New failures"),
		Entry("broken for a while", "pff", "Still failing"),
		Entry("broken in a new way", "pfc", "New failures"),
		Entry("broken after a night with no game", "pef", "New failures"),
		Entry("no game again", "pee", "Still failing"),
		Entry("broken from its first night", "-f", "New failures"),
		Entry("mended", "pfp", "Fixed"),
		Entry("mended while it was left out", "f-p", "Fixed"),
		Entry("skipped, which mends nothing", "pfs", "No longer played"),
		Entry("deleted", "pf-", "No longer played"),
		Entry("new", "-p", "New scenarios"),
		Entry("passing on a retry, which mends nothing", "pf~", "Flaky"),
		Entry("coming and going", "pfpfp", "Fixed", "Flaky"),
	)

	DescribeTable("durations", func(slower bool, times ...int) {
		var nights []history.Record
		for i, ms := range times {
			nights = append(nights, night(i, history.Result{ID: "shop", Status: reporters.Passed, DurationMS: float64(ms)}))
		}
		found := len(compare(nights...).Slower) > 0
		Expect(found).To(Equal(slower))
	},
		Entry("twice a steady time", true, 2000, 2100, 1900, 4000),
		Entry("twice a tiny time", false, 40, 40, 40, 80),
		Entry("a second on top of a minute", false, 60000, 60000, 61000),
		Entry("twice a time that always swings", false, 1000, 3000, 2000, 1200, 2900, 4000),
	)

	It("lists new and vanished findings, and lost coverage", func() {
		before, now := night(0), night(1)
		before.Findings, now.Findings = []history.Finding{{Key: "a", Title: "A"}, {Key: "b"}}, []history.Finding{{Key: "b"}, {Key: "c", Title: "C"}}
		before.Coverage = map[string]history.Coverage{"story": {Visited: 3, Total: 4, Unvisited: []string{"Attic"}}}
		now.Coverage = map[string]history.Coverage{"story": {Visited: 2, Total: 4, Unvisited: []string{"Attic", "Hall"}}}
		comparison := compare(before, now)
		Expect(comparison.NewFindings).To(Equal([]reporters.Shift{{Title: "C"}}))
		Expect(comparison.FixedFindings).To(Equal([]reporters.Shift{{Title: "A"}}))
		Expect(comparison.Coverage).To(HaveExactElements(HaveField("Detail", `2 of 4 locations, was 3 of 4; now unvisited: "Hall"`)))
		Expect(comparison.Worse()).To(BeTrue())
	})

	It("takes a run with no verdict for worse, and credits it with no fix", func() {
		before, now := night(0), night(1)
		before.Findings, now.Errors = []history.Finding{{Key: "a"}}, []string{"bad campaign"}
		Expect(headings(compare(before, now))).To(ConsistOf("New failures"))
	})

	It("leaves out the runs of other suites", func() {
		other := night(0, history.Result{ID: "elsewhere"})
		other.Name = "attic"
		Expect(compare(other, night(1, history.Result{ID: "shop"}))).To(BeNil())
	})
})

var _ = Describe("a history folder", func() {
	var dir string
	BeforeEach(func() { dir = GinkgoT().TempDir() })

	It("keeps the newest runs and the user's files, under many writers and readers at once", func() {
		notes := filepath.Join(dir, "notes.json")
		Expect(os.WriteFile(notes, nil, 0o644)).To(Succeed())
		var writers sync.WaitGroup
		for writer := range 4 {
			writers.Go(func() {
				defer GinkgoRecover()
				for i := writer; i < history.Kept+10; i += 4 {
					folder, err := history.Open(dir)
					Expect(err).NotTo(HaveOccurred())
					Expect(folder.Add(night(i))).To(Succeed())
				}
			})
		}
		writers.Wait()
		folder, err := history.Open(dir)
		Expect(err).NotTo(HaveOccurred())
		Expect(folder.Len()).To(Equal(history.Kept))
		Expect(folder.Compare(night(11)).Trend).To(HaveExactElements(HaveField("Started", night(10).Started), HaveField("Started", night(11).Started)))
		Expect(notes).To(BeARegularFile())
	})

	DescribeTable("names a file that it cannot read", func(text, message string) {
		const name = "run-20260101T030000.000000Z-0123456789ab.json"
		Expect(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644)).To(Succeed())
		Expect(history.Open(dir)).Error().To(MatchError(And(ContainSubstring(name), ContainSubstring(message))))
	}, Entry(nil, `{"vers`, "not a whole history file"), Entry(nil, `{"version":9,"name":0}`, "format version 9"),
		Entry(nil, `{"version":1,"started":"2026-01-01T03:00:00Z","scenarios":[{"id":"a","status":"fine"}]}`, "not a history file"))
})

const sample = "testdata/v1.json"

var _ = It("opens a stored record of version 1 whole, however it was saved", func() {
	data, err := os.ReadFile(sample)
	Expect(err).NotTo(HaveOccurred())
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(string(data))
	Expect(err).NotTo(HaveOccurred())
	for _, saved := range []string{string(data), "\uFEFF" + strings.ReplaceAll(string(data), "\n", "\r\n"), wide} {
		record, err := history.DecodeRecord([]byte(saved))
		Expect(err).NotTo(HaveOccurred())
		Expect(json.Marshal(record)).To(MatchJSON(data))
	}
})

// FuzzDecodeRecord checks that any record can be compared, and is no worse than itself.
func FuzzDecodeRecord(f *testing.F) {
	data, _ := os.ReadFile(sample)
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		record, err := history.DecodeRecord(data)
		if record.Errors = nil; err == nil && history.Between(record, record).Worse() {
			t.Fatalf("%+v is worse than itself", record)
		}
	})
}
