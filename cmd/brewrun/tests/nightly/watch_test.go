package nightly_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

var _ = It("--watch replays what each save affects, and survives a bad one", func() {
	clitest.Program("chromium")
	campaign := cellar + `
game "inn" {
  engine = "twine"
  path   = "story/inn.html"
}
scenario "fire" {
  game = "inn"
  assert {
    that    = "view.text contains 'fire'"
    timeout = "200ms"
  }
}
scenario "looks" {
  game = "cellar"
  observe {}
}
`
	project := clitest.NewProject(map[string]string{"c.hcl": campaign, "game.sh": launcher, "story/inn.html": story})
	session := project.Start("c.hcl", "--watch")
	round := func(pattern string) {
		GinkgoHelper()
		Eventually(session.Err).Should(gbytes.Say(`(?s)` + pattern + `.*?Watching for changes`))
	}
	round("Playing 2 scenarios")

	project.Write("story/inn.html", strings.Replace(story, "fire", "lamp", 1))
	round("Changed: inn.html\nPlaying 1 scenario\n  ✗ fire")

	project.Write("c.hcl", strings.Replace(campaign, "observe {}", "dump {}", 1))
	round("Changed: c.hcl\nPlaying 1 scenario\n  ✓ looks")

	project.Write("game.sh", launcher+"\n")
	round("Changed: game.sh\nPlaying 1 scenario\n  ✓ looks")

	project.Write("c.hcl", strings.Replace(campaign, "observe {}", "obsreve {}", 1))
	round("Did you mean")

	project.Write("c.hcl", campaign)
	round("Playing 2 scenarios")
	Expect(clitest.Finish(session.Interrupt()).Code).To(Equal(130))
})
