// Package explore_test measures the explorer: its speed beside a crawler, its reach in real games, and what it finds.
package explore_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/bench"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner/explore"
)

// brewrun runs the binary, which may find faults, and reads its report.
func brewrun(project *bench.Project, out string, args ...string) reporters.Report {
	cmd := project.Command(append(args, "--out", out)...)
	output, _ := cmd.CombinedOutput()
	Expect(cmd.ProcessState.ExitCode()).To(BeElementOf(0, 1), "%s", output)
	return project.Report(out)
}

func resultOf(report reporters.Report) (result explore.Result) {
	Expect(json.Unmarshal(report.Scenarios[0].Steps[0].Result, &result)).To(Succeed())
	return result
}

// branching is a story with more links than either side can take in the time.
func branching() string {
	const passages = 1000
	story := ":: Start\n[[P1]] [[P2]] [[P3]]\n"
	for i := 1; i < passages; i++ {
		story += fmt.Sprintf(":: P%d\nRoom %[1]d. %s\n[[P%d]] [[P%d]] [[P%d]]\n", i, strings.Repeat("Some words. ", 30), (3*i)%(passages-1)+1, (3*i+1)%(passages-1)+1, (3*i+2)%(passages-1)+1)
	}
	return story
}

// BenchmarkTransitions sets the explorer's search beside a Playwright crawler that reloads and replays, with two workers each.
func BenchmarkTransitions(b *testing.B) {
	for _, format := range []string{"sugarcube-2", "harlowe-3"} {
		b.Run(format, func(b *testing.B) {
			RegisterTestingT(b)
			project, modules, browser := bench.NewProject(b), bench.Tool(b, "npm/playwright/node_modules"), bench.Program(b, "chromium")
			project.Write("story.html", bench.Story(b, format, branching()))
			seconds := bench.Sized("4", "8")
			for b.Loop() {
				crawler := exec.Command("node", "testdata/crawler.cjs", browser, filepath.Join(project.Dir, "story.html"), seconds, "2")
				crawler.Env, crawler.Stderr = append(os.Environ(), "NODE_PATH="+modules), os.Stderr
				output, err := crawler.Output()
				Expect(err).NotTo(HaveOccurred())
				var theirs, theirPlaces float64
				Expect(fmt.Sscan(string(output), &theirs, &theirPlaces)).To(Equal(2))
				Expect(theirPlaces).To(BeNumerically(">", 3), "the crawler got nowhere")
				result := resultOf(brewrun(project, "out", "explore", "story.html", "--budget", seconds+"s", "--workers", "2"))
				ours := float64(result.Steps) / result.SearchMS * 1000
				b.ReportMetric(theirs, "playwright/s")
				b.ReportMetric(ours, "brewrun/s")
				bench.AtLeast(b, "times the transitions of a Playwright crawler", ours/theirs, 10)
				b.ReportMetric(float64(result.Locations)/theirPlaces, "passages-ratio")
			}
		})
	}
}
