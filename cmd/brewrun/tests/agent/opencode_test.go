package agent_test

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

const crewCampaign = `
scenario "a crew" {
  agent "scout" {
    goal  = "Fetch the key"
    role  = "playtester"
    model = "mock/large"
    mode  = "brewrun-playtester"
  }
  assert { that = "'Key' in state.player.inventory" }
  agent {
    goal = "Try the well. The scout said: ${result.scout.summary}"
    role = "qa-release"
  }
}`

var _ = Describe("OpenCode", func() {
	It("takes turns as a crew of two, is refused what it may not do, and leaves a repro that needs no model", func() {
		program := clitest.Tool("npm/opencode/node_modules/.bin/opencode")
		model := newMockModel(map[string][]act{
			"Fetch the key": {
				call("brewrun_set", object{"path": "player.inventory", "value": []string{"Key"}}),
				call("bash", object{"command": "touch escaped", "description": "Leave a mark"}),
				call("brewrun_navTo", object{"target": "Props/Chest"}), call("brewrun_choose", object{"label": "Open"}),
			},
			"Try the well": {
				call("brewrun_navTo", object{"target": "Props/Well"}), call("brewrun_choose", object{"label": "Drop the key in"}),
				call("brewrun_choose", object{"label": "Wind up the bucket"}), call("brewrun_capture", object{"as": "well"}),
				call("brewrun_finding", object{"title": "The key is lost for good", "evidence": []string{"well"}, "expected": "'Key' in state.player.inventory"}),
			},
		})
		project := projectOf(cellar("cellar", "soft-lock"), crewCampaign)
		project.Expect(0, "init", "--agents")
		// The step must hold even against a project that lets OpenCode run anything.
		project.Write("opencode.json", strings.Replace(project.Read("opencode.json"), `"bash": "ask"`, `"bash": "allow"`, 1))
		project.Env = append(model.openCodeEnv(GinkgoT().TempDir()), "OPENCODE_ACP_COMMAND="+program,
			"PATH="+filepath.Dir(clitest.Binary())+string(os.PathListSeparator)+os.Getenv("PATH"))

		result := project.Expect(1, "campaign.hcl")
		report := project.Report()
		Expect(report.Scenarios[0].Error.Code).To(Equal("agent-findings"))
		Expect(report.Findings).To(ConsistOf(And(
			HaveField("Replay", "confirmed"), HaveField("Repro", "repro/the-key-is-lost-for-good.hcl"), HaveField("Evidence", ConsistOf(HaveField("Kind", "image"))))))
		Expect(result.Stderr).To(And(ContainSubstring("scout (refused): set:"), ContainSubstring("scout (refused): touch escaped")))
		Expect(project.Path("escaped")).NotTo(BeAnExistingFile())
		var played []string
		for _, step := range report.Scenarios[0].Steps {
			if len(step.Within) > 0 && step.Step != "observe" {
				played = append(played, step.Within[0]+" "+step.Step)
			}
		}
		Expect(played).To(HaveExactElements("scout navTo", "scout choose", "qa-release navTo", "qa-release choose", "qa-release choose", "qa-release capture", "qa-release finding"))
		first, chosen := model.conversation("Fetch the key")
		Expect(chosen).To(Equal("large"))
		Expect(first).To(And(ContainSubstring("unavailable tool 'brewrun_set'"), ContainSubstring("location: Brewhouse")))
		second, _ := model.conversation("Try the well")
		Expect(second).To(And(ContainSubstring("The scout said: My turn is over."), ContainSubstring("location: Storeroom")))

		model.Close()
		repro := "brewrun-out/" + report.Findings[0].Repro
		Expect(project.Expect(1, repro, "--out", "again").Stdout).To(ContainSubstring("assertion-failed"))
		project.Write(repro, strings.Replace(project.Read(repro), `, "--bug", "soft-lock"`, "", 1))
		project.Expect(0, repro, "--out", "again")
	})
})
