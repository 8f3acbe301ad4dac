package output_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/mask"
	"github.com/brewrun/brewrun/reporters/output"
	"github.com/brewrun/brewrun/reporters/reporttest"
)

type listener struct {
	events []reporters.Event
	closed bool
}

func (l *listener) Emit(event reporters.Event) { l.events = append(l.events, event) }
func (l *listener) Close() error               { l.closed = true; return nil }

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

// contents maps each visible file below dir to its text.
func contents(dir string) map[string]string {
	files := map[string]string{}
	Expect(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && name[0] != '.' {
			files[name] = string(must(os.ReadFile(filepath.Join(dir, name))))
		}
		return err
	})).To(Succeed())
	return files
}

func capture(name string, number int) output.File {
	return output.File{Scenario: "shop", Attempt: 1, Name: name, Kind: reporters.EvidenceImage, Data: reporttest.PNG(number)}
}

var _ = Describe("an output folder", func() {
	var project *clitest.Project
	open := func(options output.Options) *output.Folder { return must(output.Open(project.Dir, options)) }
	pass := func(during func(*output.Folder)) {
		folder := open(output.Options{})
		reporttest.Start(folder, "shop")
		during(folder)
		reporttest.Play(folder, "shop", reporters.Passed)
		reporttest.End(folder)
		Expect(must(folder.Close()).Status).To(Equal(reporters.Passed))
	}
	BeforeEach(func() { project = clitest.NewProject(nil) })

	It("keeps each attempt's steps in order, however the scenarios interleave", func() {
		folder := open(output.Options{})
		names := []string{"a", "b", "c", "d"}
		reporttest.Start(folder, names...)
		var workers sync.WaitGroup
		for _, name := range names {
			workers.Go(func() {
				steps := make([]reporters.Step, 50)
				for i := range steps {
					steps[i] = reporters.Step{Summary: name + strconv.Itoa(i)}
				}
				reporttest.Attempt(folder, name, 1, reporters.Outcome{Status: reporters.Failed, Retrying: true}, steps[:3]...)
				reporttest.Attempt(folder, name, 2, reporters.Outcome{Status: reporters.Passed}, steps...)
			})
		}
		workers.Wait()
		reporttest.End(folder)
		Expect(folder.Close()).To(Equal(reporters.Summary{Status: reporters.Passed, Flaky: 4}))
		for i, scenario := range project.ReportIn(".").Scenarios {
			Expect(scenario.OtherAttempts).To(HaveExactElements(HaveField("Steps", HaveLen(3))))
			Expect(scenario.Steps).To(HaveLen(50))
			for j, step := range scenario.Steps {
				Expect(step.Summary).To(Equal(names[i] + strconv.Itoa(j)))
			}
		}
	})

	It("stores evidence under safe and distinct names, and each image once", func() {
		pass(func(folder *output.Folder) {
			retry := capture("a.png", 4)
			retry.Attempt = 2
			var paths []string
			for _, file := range []output.File{capture("a.png", 1), capture("A.PNG", 2), capture("../../x: y.png", 3), retry, capture("copy.png", 1)} {
				paths = append(paths, strings.TrimPrefix(must(folder.Store(file)).Path, "evidence/shop/"))
			}
			Expect(paths).To(Equal([]string{"a.png", "a-2.png", "x-y.png", "attempt-2/a.png", "a.png"}))
		})
		Expect(contents(project.Path("evidence"))).To(HaveLen(4))
	})

	It("lets no secret out, and changes neither the caller's event nor the structure", func() {
		masker, live := mask.New(), &listener{}
		for _, secret := range []string{"Hunter2", "passed", "1"} {
			masker.Add(secret)
		}
		folder := open(output.Options{Mask: masker, Live: []reporters.Sink{live}})
		reporttest.Start(folder, "as Hunter2")
		step := reporters.Step{Args: json.RawMessage(`{"Hunter2":1}`), Error: reporttest.Failure("Hunter2"), Logs: []reporters.Log{{Message: "Hunter2"}}}
		for _, kind := range []string{reporters.EvidenceLog, reporters.EvidenceState, reporters.EvidenceFile} {
			file := output.File{Scenario: "as-hunter2", Name: "Hunter2.txt", Kind: kind, Label: "Hunter2", Data: []byte(`"Hunter2"`)}
			step.Evidence = append(step.Evidence, must(folder.Store(file)))
		}
		must(folder.StoreRepro("Hunter2", []byte("Hunter2")))
		reporttest.Attempt(folder, "as Hunter2", 1, reporters.Outcome{Status: reporters.Passed, Properties: map[string]string{"Hunter2": "Hunter2"}}, step)
		reporttest.End(folder)
		Expect(must(folder.Close()).Passed).To(Equal(1))
		everything := must(json.Marshal([]any{contents(project.Dir), live.events}))
		Expect(strings.ToLower(string(everything))).NotTo(ContainSubstring("hunter2"))
		Expect(step.Error.Message).To(Equal("Hunter2"))
		Expect(project.Path(project.ReportIn(".").Scenarios[0].Steps[0].Evidence[0].Path)).To(BeARegularFile())
	})

	It("tells live sinks of progress without storing it, and closes them", func() {
		live := &listener{}
		folder := open(output.Options{Live: []reporters.Sink{live}, Shard: "1/2"})
		folder.Emit(reporters.Event{Type: reporters.Progress, Text: "walking"})
		Expect(live.events).To(HaveExactElements(HaveField("Shard", "1/2")))
		Expect(must(folder.Close()).Status).To(Equal(reporters.Errored))
		Expect(project.Read("events.jsonl")).To(BeEmpty())
		Expect(live.closed).To(BeTrue())
	})

	It("reports a run in progress as unfinished", func() {
		pass(func(folder *output.Folder) {
			Expect(folder.Refresh()).To(Succeed())
			Expect(project.ReportIn(".").Errors).To(HaveExactElements(HaveField("Code", "unfinished")))
		})
	})

	It("clears an earlier run as it opens, and keeps what the user put or edited there", func() {
		project.Write("evidence/shop/a.png", "mine")
		pass(func(folder *output.Folder) {
			Expect(must(folder.Store(capture("a.png", 1))).Path).To(Equal("evidence/shop/a-2.png"))
			must(folder.Store(capture("b.png", 2)))
		})
		project.Write("evidence/shop/b.png", "annotated")
		defer open(output.Options{}).Close()
		Expect(contents(project.Dir)).To(Equal(map[string]string{"events.jsonl": "", "evidence/shop/a.png": "mine", "evidence/shop/b.png": "annotated"}))
	})

	It("keeps repros while one of them is played, and drops them with any other run", func() {
		pass(func(folder *output.Folder) {
			Expect(folder.StoreRepro("Crash: hall", []byte("x"))).To(Equal("repro/crash-hall.hcl"))
		})
		folder, scenario := open(output.Options{}), reporttest.Scenario("crash")
		scenario.Source.File = project.Path("repro/crash-hall.hcl")
		folder.Emit(reporters.Event{Type: reporters.RunStarted, Start: &reporters.Start{Scenarios: []reporters.Scenario{scenario}}})
		must(folder.Close())
		Expect(scenario.Source.File).To(BeARegularFile())
		pass(func(*output.Folder) {})
		Expect(project.Path("repro")).NotTo(BeADirectory())
	})

	DescribeTable("refuses to replace a user's own file, and still leaves no green report", func(name string) {
		pass(func(*output.Folder) {})
		project.Write(name, "<p>my story</p>")
		Expect(output.Open(project.Dir, output.Options{})).Error().To(MatchError(ContainSubstring(name + " was not written by brewrun")))
		Expect(contents(project.Dir)).To(Equal(map[string]string{name: "<p>my story</p>"}))
	}, Entry(nil, "index.html"), Entry(nil, "junit.xml"), Entry(nil, "report.json"), Entry(nil, "events.jsonl"))

	It("is not shared by two live runs", func() {
		pass(func(*output.Folder) {
			Expect(output.Open(project.Dir, output.Options{})).Error().To(MatchError(ContainSubstring("another brewrun is writing")))
			Expect(output.Rebuild(project.Dir)).Error().To(MatchError(ContainSubstring("another brewrun is writing")))
		})
	})

	It("gives no pass once evidence could not be written", func() {
		project.Write("evidence", "a file in the way")
		live := &listener{}
		folder := open(output.Options{Live: []reporters.Sink{live}})
		reporttest.Start(folder, "shop")
		Expect(folder.Store(capture("a.png", 1))).Error().To(HaveOccurred())
		reporttest.Play(folder, "shop", reporters.Passed)
		reporttest.End(folder)
		summary, err := folder.Close()
		Expect(err).To(MatchError(ContainSubstring("cannot write to the output folder")))
		Expect(summary.Status).To(Equal(reporters.Errored))
		Expect(project.ReportIn(".").Status).To(Equal(reporters.Errored))
		Expect(live.events[len(live.events)-1].End.Errors).To(HaveExactElements(HaveField("Code", "output-failed")))
	})

	It("never rebuilds a pass from events that were cut short, at any byte", func() {
		pass(func(*output.Folder) {})
		events := project.Read("events.jsonl")
		for length := range len(events) - len("\n") {
			Expect(must(reporters.Load(strings.NewReader(events[:length]))).Status).To(Equal(reporters.Errored))
		}
		Expect(must(output.Rebuild(project.Dir)).Status).To(Equal(reporters.Passed))
	})
})
