package unity_test

import (
	"encoding/json"
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/reporters"
)

var _ = Describe("reaching the game", func() {
	launch := func(kind string) string {
		return fmt.Sprintf("launch { command = %s }\n", must(json.Marshal(append(must(builder().Host()), kind, "."))))
	}

	It("switches a stopped bridge on through its control file, and plays the starter", func() {
		port := freePort()
		host := startEditor(map[string]any{"autoStart": false, "port": port})
		host.folder.Write("Temp/UnityLockfile", "")
		host.folder.Write("Library/Brewrun/bridge.json", fmt.Sprintf(`{"url": "http://127.0.0.1:%s/", "token": "from last week"}`, port))
		host.folder.Expect(0, "init", "unity")
		host.folder.Expect(0, "campaign.hcl")
		Expect(host.folder.Path(".unity-bridge/control.json")).NotTo(BeAnExistingFile())
	})

	It("launches an Editor", func() {
		clitest.NewProject(nil).Play(0, game(launch("editor"))+scenario("s", "play {}\ncapture {}"))
	})

	It("launches a player, which has no tests, and reports its crash", func() {
		played := clitest.NewProject(nil).Play(1, game(launch("player")+watches+"reuse = true")+scenario("plays", `
			navTo { target = "Props/Chest" }
			choose { label = "Open" }
			assert { that = "state.chest.open" }
			scene { path = "Assets/Yard.unity" }
			assert { that = "view.location == 'Yard'" }
			capture {}`)+scenario("crashes", `call { name = "mishap.crash" }`)+scenario("tests", "tests {}"))
		Expect(played["plays"].Status).To(Equal(reporters.Passed))
		Expect(played["crashes"]).To(failWith("crashed", "9"))
		Expect(played["tests"]).To(failWith("unsupported", "editor.runTests"))
	})

	It("grades a player that it launches", func() {
		clitest.NewProject(nil).Expect(0, append([]string{"conform", "unity", "--strict", "--target", "Props/Chest", "--"}, append(must(builder().Host()), "player", ".")...)...)
	})

	It("says how to start a bridge that is not there", func() {
		played := clitest.NewProject(nil).Play(3, game(fmt.Sprintf("url = \"http://%s\"\nstart_timeout = \"200ms\"", freeAddress()))+scenario("s", "observe {}"))
		Expect(played["s"]).To(failWith("unreachable", "no Unity bridge answers"))
	})

	It("refuses bad attributes without connecting", func() {
		folder := clitest.NewProject(map[string]string{"campaign.hcl": game("url = \"http://unity.invalid:1\"\ndispatcher = \"8788\"\nwatch \"w\" {}") + scenario("s", "observe {}")})
		Expect(folder.Expect(2, "check", "campaign.hcl").Output()).To(And(ContainSubstring("not on this machine"), ContainSubstring("not an address"), ContainSubstring(`watch "w"`)))
	})
})
