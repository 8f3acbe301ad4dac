package docs_test

import (
	"os"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

const sandboxGame = `
game "cellar" {
  engine = "gabp"
  launch { command = [brewrun.executable, "sandbox"] }
}
`

const anyScenario = `
scenario "it starts" {
  observe {}
}
`

// reader is someone who follows a page, in a folder that holds what the manual assumes they have.
type reader struct {
	*clitest.Project
	// addresses holds each stand-in that is running, by name.
	addresses map[string]string
}

func newReader() *reader {
	folder := clitest.NewProject(map[string]string{
		"story.html":          checkout().Read("campaigns/lighthouse/index.html"),
		"playtests/first.hcl": sandboxGame + anyScenario,
		"game":                "#!/bin/sh\n[ -z \"$PLAYERTHREE_SIDECAR_SOCKET\" ] || exec ./tug --pace 0\nexec brewrun sandbox \"$@\"\n",
	})
	Expect(os.Chmod(folder.Path("game"), 0o755)).To(Succeed())
	Expect(os.Symlink(checkout().Path("campaigns"), folder.Path("campaigns"))).To(Succeed())
	folder.Env = []string{onPath(), "CHECKOUT=" + clitest.Root(), "XDG_DATA_HOME=" + folder.Path("data")}
	return &reader{folder, map[string]string{}}
}

// save writes an example as campaign.hcl, with whatever it lacks to be a campaign.
func (r *reader) save(text string) {
	Expect(string(hclwrite.Format([]byte(text)))).To(Equal(text), "it is not laid out as `brewrun fmt` would")
	file, diags := hclsyntax.ParseConfig([]byte(text), "example", hcl.InitialPos)
	Expect(diags).To(BeEmpty())
	has := func(types ...string) bool {
		return slices.ContainsFunc(file.Body.(*hclsyntax.Body).Blocks, func(block *hclsyntax.Block) bool { return slices.Contains(types, block.Type) })
	}
	switch {
	case !has("game", "scenario"):
		text = "scenario \"the steps\" {\n" + text + "}\n"
	case !has("scenario"):
		text += anyScenario
	}
	if !has("game") {
		text += sandboxGame
	}
	r.Write("campaign.hcl", text)
}

func (r *reader) play(text string) {
	r.save(text)
	r.Expect(0, "campaign.hcl")
}

func (r *reader) check(text string) {
	r.save(text)
	r.Expect(0, "check", "campaign.hcl")
}
