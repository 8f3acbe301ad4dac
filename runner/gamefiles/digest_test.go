package gamefiles_test

import (
	"os"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/runner/gamefiles"
)

func TestGameFiles(t *testing.T) { clitest.RunSuite(t, "gamefiles") }

type config struct {
	engines.Config `json:"-"`
	Path           engines.Path `json:"path,omitempty"`
}

var _ = Describe("the digest of a game", func() {
	newGame := func() *clitest.Project {
		return clitest.NewProject(map[string]string{"story.html": "<p>Hall", "art/hall.svg": "<svg/>"})
	}
	digest := func(game *clitest.Project) string {
		return gamefiles.Digest([]*hcl.Setup{{Config: &config{Path: engines.Path(game.Path("story.html"))}}})
	}

	It("is the same in another place and beside what runs leave, until a file of the game changes", func() {
		game, first := newGame(), digest(newGame())
		for _, name := range []string{"shard.log", ".git/index", "shards/1/events.jsonl", "shards/1/junit.xml", "baselines/a.png"} {
			game.Write(name, "x")
		}
		Expect(digest(game)).To(And(Not(BeEmpty()), Equal(first)))
		game.Write("art/hall.svg", "<svg >")
		Expect(digest(game)).NotTo(Equal(first))
	})

	It("is unknown for a game that is too large, remote, attached or from a store", func() {
		game := newGame()
		Expect(os.Truncate(game.Path("art/hall.svg"), 2<<30)).To(Succeed())
		Expect(digest(game)).To(BeEmpty())
		for _, setup := range []hcl.Setup{{}, {Running: "pid"}, {Launch: &engines.LaunchSpec{Store: engines.StoreSteam}}} {
			setup.Config = &config{}
			Expect(gamefiles.Digest([]*hcl.Setup{&setup})).To(BeEmpty())
		}
	})
})
