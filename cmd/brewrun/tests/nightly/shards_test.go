package nightly_test

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/reporters/history"
	"github.com/brewrun/brewrun/runner/shard"
)

const mixed = `
variable "note" { default = "" }
scenario "looks" {
  for_each = ["Props/Chest", "Props/Well"]
  tags     = ["quick"]
  dump { target = each.value }
}
scenario "poses" {
  for_each = ["a", "b"]
  capture {}
}
scenario "wants gold" {
  tags = ["quick"]
  dump { baseline = true }
}
scenario "later" {
  skip = "not built yet"
  observe {}
}
`

// essence is a report's scenarios with their statuses, steps and the contents of their evidence.
func essence(project *clitest.Project, dir string) (lines []string) {
	for _, scenario := range project.ReportIn(dir).Scenarios {
		lines = append(lines, scenario.ID+" "+string(scenario.Status))
		for _, step := range scenario.Steps {
			lines = append(lines, "  "+step.Summary+" "+string(step.Status))
			for _, file := range step.Evidence {
				lines = append(lines, fmt.Sprintf("    %s %x", file.Kind, sha256.Sum256([]byte(project.Read(dir+"/"+file.Path)))))
			}
		}
	}
	return lines
}

// playShards runs every shard as a process of its own, all at once.
func playShards(project *clitest.Project, total int, args ...string) {
	var sessions []*gexec.Session
	for i := 1; i <= total; i++ {
		sessions = append(sessions, project.Start(slices.Concat(args, []string{"--shard", fmt.Sprintf("%d/%d", i, total), "--out", fmt.Sprint("shards/", i)})...))
	}
	for i, session := range sessions {
		Expect(clitest.Finish(session).Code).To(Equal(min(1, project.ReportIn(fmt.Sprint("shards/", i+1)).Totals.Failed)))
	}
}

var _ = Describe("shards", func() {
	filters := [][]string{nil, {"--run", "looks|later", "--repeat", "2"}, {"--run", "Well|gold"}, {"--tag", "!quick", "--run", "b|later"}}
	random := rand.New(rand.NewPCG(4, 10))
	for i, filter := range filters {
		total := 4
		if i > 0 {
			total = 1 + random.IntN(6)
		}
		It(fmt.Sprintf("merge into the report of one run: %d of them, with %q", total, filter), func() {
			project := newCellar(mixed)
			args := append([]string{"c.hcl"}, filter...)
			whole := project.Run(args...)
			playShards(project, total, args...)
			project.Expect(whole.Code, "merge", "shards/*", "--out", "merged")
			Expect(essence(project, "merged")).To(And(Not(BeEmpty()), Equal(essence(project, "brewrun-out"))))
			Expect(filesIn(project, "merged/evidence")).To(HaveLen(len(filesIn(project, "brewrun-out/evidence"))))
		})
	}

	It("do not merge into a pass when one is missing, or played something else", func() {
		project := newCellar(mixed)
		playShards(project, 2, "c.hcl", "--run", "looks")
		Expect(project.Expect(2, "merge", "shards/1").Stdout).To(ContainSubstring("No results for shard 2/2"))
		project.Env = []string{"CI_NODE_INDEX=2"}
		project.Expect(0, "c.hcl", "--run", "looks", "--shard", "auto/2", "--var", "note=x", "--out", "other")
		Expect(project.Expect(2, "merge", "shards/1", "other").Stdout).To(ContainSubstring("not parts of the same run"))
	})

	It("do not merge into a pass when one is left over from another build", func() {
		project := newCellar(mixed)
		for _, variable := range shard.BatchVariables {
			project.Env = append(project.Env, variable+"=")
		}
		playShards(project, 2, "c.hcl", "--run", "looks")
		project.Expect(0, "merge", "shards/*")
		project.Write("bug", "visual")
		project.Expect(0, "c.hcl", "--run", "looks", "--shard", "1/2", "--out", "shards/1")
		Expect(project.Expect(2, "merge", "shards/*").Stdout).To(ContainSubstring("Shards 1/2 and 2/2 played different builds"))
	})

	It("leave repros that still find their game, wherever the merge puts them", func() {
		project := newCellar("")
		project.Write("bug", "game-error")
		project.Expect(1, "explore", "c.hcl", "--budget", "200", "--shard", "1/1", "--out", "deep/in/shard")
		Expect(os.Rename(project.Path("deep/in/shard"), project.Path("downloaded"))).To(Succeed())
		project.Expect(1, "merge", "downloaded")
		project.Expect(1, "brewrun-out/"+project.Report().Findings[0].Repro)
		Expect(project.Report().Scenarios[0].Error.Code).To(Equal("game-error"))
	})

	It("leave no earlier green report behind when the scheduler's variables are not set", func() {
		project := newCellar(mixed)
		project.Expect(0, "c.hcl", "--run", "Well")
		project.Env = []string{"CI_NODE_INDEX=", "CIRCLE_NODE_INDEX=", "BUILDKITE_PARALLEL_JOB=", "SYSTEM_JOBPOSITIONINPHASE=", "JOB_COMPLETION_INDEX="}
		Expect(project.Expect(2, "c.hcl", "--shard", "auto").Stderr).To(ContainSubstring("none of these is set"))
		Expect(project.Read("brewrun-out/junit.xml")).To(ContainSubstring(`errors="1"`))
	})

	It("are balanced by the history, which only their merge adds to", func() {
		project := newCellar(`
scenario "takes" {
  for_each = ["a", "b", "c", "d"]
  observe {}
}`)
		args := []string{"c.hcl", "--history", "history"}
		playShards(project, 2, args...)
		Expect(filesIn(project, "history")).To(BeEmpty())
		for range 2 {
			project.Expect(0, "merge", "shards/1", "shards/2", "--history", "history")
			Expect(filesIn(project, "history")).To(HaveLen(1))
		}

		past, err := history.Open(project.Path("history"))
		Expect(err).NotTo(HaveOccurred())
		night := history.RecordOf(new(project.Report()))
		night.Scenarios[2].DurationMS = 3_600_000
		Expect(past.Add(night)).To(Succeed())
		Expect(project.Expect(0, append(args, "--shard", "1/2", "--list")...).Stdout).To(Equal("c.hcl:10: takes [c]\n"))
	})
})
