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

	"github.com/brewrun/brewrun/cmd/brewrun/clitest/twee"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner/explore"
)

// brewrun runs the binary in a folder, and reads its report.
func brewrun(b *testing.B, dir, out string, args ...string) (report reporters.Report) {
	b.Helper()
	binary := os.Getenv("BREWRUN_BINARY")
	if binary == "" {
		b.Skip("BREWRUN_BINARY is not set (make bench)")
	}
	cmd := exec.Command(binary, append(args, "--out", out)...)
	cmd.Dir = dir
	output, _ := cmd.CombinedOutput()
	Expect(cmd.ProcessState.ExitCode()).To(BeElementOf(0, 1), "%s", output)
	data, err := os.ReadFile(filepath.Join(dir, out, "report.json"))
	Expect(err).NotTo(HaveOccurred())
	Expect(json.Unmarshal(data, &report)).To(Succeed())
	return report
}

func resultOf(report reporters.Report) (result explore.Result) {
	Expect(json.Unmarshal(report.Scenarios[0].Steps[0].Result, &result)).To(Succeed())
	return result
}

func publish(b *testing.B, dir, format, source string) {
	b.Helper()
	file := twee.Find(format)
	if file == "" {
		b.Skip(twee.Missing(format))
	}
	story, err := twee.Compile(file, source)
	Expect(err).NotTo(HaveOccurred())
	write(dir, "story.html", string(story))
}

// installed finds something in the folder that a variable names, or else below the home folder.
func installed(b *testing.B, variable, belowHome, path string) string {
	b.Helper()
	dir := os.Getenv(variable)
	if home, _ := os.UserHomeDir(); dir == "" {
		dir = filepath.Join(home, belowHome)
	}
	if _, err := os.Stat(filepath.Join(dir, path)); err != nil {
		b.Skipf("%s is not in $%s", path, variable)
	}
	return filepath.Join(dir, path)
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
			dir, modules := b.TempDir(), installed(b, "BREWRUN_TOOLS", ".cache/brewrun-tools", "npm/playwright/node_modules")
			browser, err := exec.LookPath("chromium")
			if err != nil {
				b.Skip("chromium is not installed (make setup)")
			}
			publish(b, dir, format, branching())
			for b.Loop() {
				crawler := exec.Command("node", "testdata/crawler.cjs", browser, filepath.Join(dir, "story.html"), "8", "2")
				crawler.Env, crawler.Stderr = append(os.Environ(), "NODE_PATH="+modules), os.Stderr
				output, err := crawler.Output()
				Expect(err).NotTo(HaveOccurred())
				var theirs, theirPlaces float64
				Expect(fmt.Sscan(string(output), &theirs, &theirPlaces)).To(Equal(2))
				Expect(theirPlaces).To(BeNumerically(">", 3), "the crawler got nowhere")
				result := resultOf(brewrun(b, dir, "out", "explore", "story.html", "--budget", "8s", "--workers", "2"))
				ours := float64(result.Steps) / result.SearchMS * 1000
				b.ReportMetric(theirs, "playwright/s")
				b.ReportMetric(ours, "brewrun/s")
				b.ReportMetric(ours/theirs, "brewrun/playwright")
				b.ReportMetric(float64(result.Locations)/theirPlaces, "passages-ratio")
			}
		})
	}
}
