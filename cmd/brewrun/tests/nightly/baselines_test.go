package nightly_test

import (
	"runtime"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/reporters"
)

const chest = `
scenario "chest" {
  navTo { target = "Props/Chest" }
  capture "closed" { baseline = true }
  dump "state" { baseline = true }
  assert { that = "result.closed.width > 0" }
}
`

const kept = "baselines/c/" + runtime.GOOS + "/"

var _ = Describe("baselines", func() {
	It("fail while missing, are all accepted from one run's folder, and then catch the visual bug", func() {
		project := newCellar(chest)
		Expect(project.Expect(1, "c.hcl", "--out", "ci").Stdout).To(And(ContainSubstring("c.hcl:12: capture closed: there is no baseline yet"), ContainSubstring("brewrun accept ci")))
		Expect(filesIn(project, "baselines")).To(BeEmpty())
		Expect(project.Expect(1, "merge", "ci", "--out", "all").Stdout).To(ContainSubstring("brewrun accept all"))
		Expect(project.Expect(0, "accept", "all").Stdout).To(Equal(kept + "chest/closed.png\n" + kept + "chest/state.json\n"))
		project.Expect(0, "c.hcl")

		before := filesIn(project, "baselines")
		project.Write("bug", "visual")
		project.Expect(1, "c.hcl")
		scenario := project.Report().Scenarios[0]
		Expect(scenario.Error.Code).To(Equal("baseline-mismatch"))
		Expect(scenario.Steps).To(HaveExactElements(
			HaveField("Step", "start"), HaveField("Step", "navTo"), HaveField("Status", reporters.Failed), HaveField("Status", reporters.Passed), HaveField("Status", reporters.Passed)))
		mismatch := scenario.Steps[2].Mismatches[0]
		Expect(project.Read("brewrun-out/" + mismatch.Expected.Path)).To(Equal(before[kept+"chest/closed.png"]))
		Expect(project.Read("brewrun-out/junit.xml")).To(ContainSubstring("<system-out>[[ATTACHMENT|brewrun-out/" + mismatch.Difference.Path))
		Expect(filesIn(project, "baselines")).To(Equal(before))

		Expect(project.Expect(0, "c.hcl", "--update-baselines").Stdout).To(ContainSubstring("Wrote 1 baseline\n    " + kept + "chest/closed.png"))
	})

	It("are kept for each profile, yaw and round", func() {
		project := newCellar(`
scenario "well" {
  profile = "night"
  orbit {
    target   = "Props/Chest"
    yaws     = [0, 90]
    baseline = true
  }
  repeat {
    times = 2
    dump { baseline = true }
  }
}`)
		project.Expect(0, "c.hcl", "--update-baselines")
		Expect(filesIn(project, "baselines")).To(And(HaveLen(4), HaveKey(kept+"well-night/orbit-yaw90.png"), HaveKey(kept+"well-night/dump.2.json")))
		project.Write("bug-once", "visual")
		Expect(project.Expect(1, ".").Stdout).To(ContainSubstring("[baseline-mismatch]"))
	})

	It("show what differs in the state, except at ignored paths", func() {
		project := newCellar(`
scenario "chest" {
  # play
  dump {
    baseline = true
    path     = "player"
    ignore   = ["position"]
  }
}`)
		project.Expect(0, "c.hcl", "--update-baselines")
		project.Write("c.hcl", strings.Replace(project.Read("c.hcl"), "# play", `navTo { target = "Props/Chest" }`+"\n"+`choose { label = "Open" }`, 1))
		Expect(project.Expect(1, "c.hcl").Stdout).To(ContainSubstring(`inventory is ["Key"], and [] in the baseline`))
		changes := project.Report().Scenarios[0].Steps[3].Mismatches[0].Changes
		Expect(changes).To(ContainElement(HaveField("Path", "inventory")))
		Expect(changes).NotTo(ContainElement(HaveField("Path", HavePrefix("position"))))
	})

	It("are neither updated nor accepted from a scenario that failed otherwise", func() {
		project := newCellar(`
scenario "broken" {
  dump { baseline = true }
  choose {
    label   = "Fly"
    timeout = "10ms"
  }
}`)
		project.Expect(1, "c.hcl", "--update-baselines")
		project.Expect(1, "c.hcl")
		Expect(project.Expect(2, "accept", "brewrun-out").Stderr).To(ContainSubstring("no baseline to accept"))
		Expect(filesIn(project, "baselines")).To(BeEmpty())
	})

	It("are accepted only as they were seen, and only into a campaign's baselines", func() {
		project := newCellar(`scenario "a" {
  dump { baseline = true }
}`)
		project.Expect(1, "c.hcl", "--out", "ci")
		events := project.Read("ci/events.jsonl")
		for target, message := range map[string]string{"package.json": "not the path of a baseline", "baselines/other/linux/a/dump.json": "other.hcl, which is not here"} {
			project.Write("ci/events.jsonl", strings.ReplaceAll(events, kept+"a/dump.json", target))
			Expect(project.Expect(2, "accept", "ci").Stderr).To(ContainSubstring(message))
			Expect(project.Path(target)).NotTo(BeAnExistingFile())
		}
		project.Write("ci/events.jsonl", events)
		project.Write("ci/evidence/a/01-dump.json", "{")
		Expect(project.Expect(2, "accept", "ci").Stderr).To(ContainSubstring("has changed since the run wrote it"))
	})

	DescribeTable("refuse a comparison that would mean nothing", func(step, message string) {
		Expect(newCellar("scenario \"a\" {\n"+step+"\n}").Expect(2, "c.hcl", "--update-baselines").Output()).To(ContainSubstring(message))
	},
		Entry("a tolerance with no baseline", "capture { tolerance = 0.1 }", "Add baseline = true"),
		Entry("ignoring everything", "dump {\nbaseline = true\nignore = [\"*\"]\n}", "nothing to compare"),
		Entry("masking everything", "capture {\nbaseline = true\nmask = [{ x = 0, y = 0, width = 8000, height = 8000 }]\n}", "covers the whole image"),
	)

	It("hold for reruns of the sample game, whose one image is stored once", func() {
		project := newCellar("scenario \"a\" {\ncapture { baseline = true }\n}")
		project.Expect(0, "c.hcl", "--update-baselines")
		project.Expect(0, "c.hcl", "--repeat", "2")
		Expect(project.Report().Totals.Passed).To(Equal(2))
		Expect(filesIn(project, "brewrun-out/evidence")).To(HaveLen(1))
	})

	It("hold for reruns of a web page, and catch a full stop that became a comma", func() {
		clitest.Program("chromium")
		project := clitest.NewProject(map[string]string{"inn.html": story, "c.hcl": `
game "inn" {
  engine   = "twine"
  path     = "inn.html"
  viewport = { width = 400, height = 300 }
}
scenario "opens" {
  capture { baseline = true }
}`})
		project.Expect(0, "c.hcl", "--update-baselines")
		project.Expect(0, "c.hcl", "--repeat", "3")
		project.Write("inn.html", strings.Replace(story, "burns.", "burns,", 1))
		Expect(project.Expect(1, "c.hcl").Stdout).To(ContainSubstring("[baseline-mismatch]"))
	})
})
