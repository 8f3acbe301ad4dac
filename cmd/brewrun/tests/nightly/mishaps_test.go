package nightly_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/history"
)

const many = `
scenario "looks" {
  for_each = ["a", "b", "c", "d"]
  dump { baseline = true }
}
`

var _ = Describe("a run that is cut short", func() {
	It("leaves no green report when killed, and is rebuilt as unfinished", func() {
		project := newCellar(`
scenario "quick" {
  observe {}
}
scenario "endless" {
  assert {
    that  = "state.player.health > 0"
    holds = "1h"
  }
}`)
		project.Expect(0, "c.hcl", "--run", "quick", "--history", "history")
		session := project.Start("c.hcl", "--history", "history", "--workers", "1")
		Eventually(session.Err).Should(gbytes.Say("✓ quick"))
		clitest.Finish(session.Kill())
		Expect(filesIn(project, "brewrun-out")).To(And(HaveLen(1), HaveKey("brewrun-out/events.jsonl")))
		Expect(filesIn(project, "history")).To(HaveLen(1))

		Expect(project.Expect(3, "report", "brewrun-out").Stdout).To(ContainSubstring("it was killed"))
		Expect(project.Report().Totals).To(Equal(reporters.Totals{Passed: 1, Errored: 1}))
		Expect(project.Read("brewrun-out/junit.xml")).To(ContainSubstring(`errors="2"`))
		project.Expect(1, "compare", "history", "brewrun-out")
	})

	It("corrupts no baseline and no history, wherever the kill falls", func() {
		project := newCellar(many)
		for events := 2; events <= 18; events += 4 {
			for key := range strings.SplitSeq("abcd", "") {
				project.Write(kept+"looks-"+key+"/dump.json", `{"old": true}`)
			}
			Expect(os.RemoveAll(project.Path("brewrun-out"))).To(Succeed())
			session := project.Start("c.hcl", "--update-baselines", "--history", "history")
			Eventually(func() int {
				data, _ := os.ReadFile(project.Path("brewrun-out/events.jsonl"))
				return strings.Count(string(data), "\n")
			}).WithPolling(time.Millisecond).Should(BeNumerically(">=", events))
			clitest.Finish(session.Kill())
			for name, text := range filesIn(project, "baselines") {
				Expect(json.Valid([]byte(text))).To(BeTrue(), name)
			}
			Expect(history.Open(project.Path("history"))).Error().NotTo(HaveOccurred())
			code := 3
			if strings.Contains(project.Read("brewrun-out/events.jsonl"), "run-finished") {
				code = 0
			}
			project.Expect(code, "report", "brewrun-out")
		}
	})

	// A limit on the size of files fails a write partway, as a full disk does.
	DescribeTable("gives no pass and spoils nothing when the disk fills", func(blocks int, args ...string) {
		project := newCellar("scenario \"a\" {\ncapture { baseline = true }\n}")
		project.Expect(1, "c.hcl", "--out", "ci")
		project.Write(kept+"a/capture.png", "the old baseline")
		cmd := exec.Command("sh", append([]string{"-c", fmt.Sprintf(`ulimit -f %d && exec "$@"`, blocks), "sh", clitest.Binary()}, args...)...)
		cmd.Dir = project.Dir
		session, err := gexec.Start(cmd, GinkgoWriter, GinkgoWriter)
		Expect(err).NotTo(HaveOccurred())
		result := clitest.Finish(session)
		Expect(result.Code).To(Equal(3), result.Output())
		Expect(result.Output()).To(And(ContainSubstring("file too large"), Not(ContainSubstring("PASSED"))))
		Expect(filesIn(project, "baselines")).To(Equal(map[string]string{kept + "a/capture.png": "the old baseline"}))
		Expect(filesIn(project, "history")).To(BeEmpty())
		Expect(filesIn(project, "brewrun-out")["brewrun-out/report.json"]).NotTo(ContainSubstring(`"generator":"brewrun","status":"passed"`))
	},
		Entry("under the events", 1, "c.hcl", "--update-baselines", "--history", "history"),
		Entry("under the evidence", 16, "c.hcl", "--update-baselines", "--history", "history"),
		Entry("under an accepted baseline", 16, "accept", "ci"),
	)
})
