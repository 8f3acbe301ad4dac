package unreal_test

import (
	"fmt"
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"

	"github.com/brewrun/brewrun/engines/unreal/unrealtest"
)

var _ = Describe("a Gateway build", func() {
	It("plays the example's six steps within the plugin's own limit, and leaves the editor as a player would", func() {
		e := startEditor(unrealtest.Options{CallsPerMinute: 120})
		Expect(e.Play(0, example())).To(HaveKeyWithValue("the chest holds the key", pass()))
		tally := e.Tally()
		AddReportEntry("calls", tally.Calls)
		Expect(tally).To(And(HaveField("OverLimit", 0), HaveField("Sessions", 0), HaveField("Ejected", false)))
		Expect(tally.Calls).To(BeNumerically("<=", 80), "the example fits in the burst")
		Expect(tally.Ran).To(And(HaveKeyWithValue("control_editor.screenshot", 4), HaveKeyWithValue("widget_click", 1)))
		Expect(e.Read("brewrun-out/events.jsonl")).To(And(ContainSubstring("logged before this run: LogLinker: Error"), Not(ContainSubstring(token))))
	})

	It("does the other steps, in the play world", func() {
		e := startEditor(unrealtest.Options{})
		played := e.Play(1, game(`
consent = ["system_control.execute_python"]
watch "player" { target = "PlayerPawn" }
watch "bag" { target = "Player"; component = "Inventory" }
watch "game" { target = "GameInstance"; properties = ["Score"] }`),
			scenario("state", `
set { path = "player.Health"; value = 5 }
set { path = "bag.Items"; value = ["Rope"] }
press { key = "Space" }
press { key = "/Game/Input/IA_Jump"; duration = "1s" }
advance { ticks = 30 }
assert { that = "state.player.Health == 5 && state.bag.Items == ['Rope'] && state.player.Jumps == 2 && state.player.Seconds == 1.5 && state.game.Score == 7" }
call "py" { name = "system_control.execute_python"; args = {code = "print(42)"} }
scene { path = "/Game/Maps/Attic" }
navTo { target = "FarDoor" }
assert { that = "result.py.output == '42' && view.location == 'Attic' && view.position.x > 29000 && len(view.choices) == 1" }
assert { that = "any(logs, .message contains 'playing Attic')" }
tests { filter = "Chest" }`),
			scenario("failing test", `tests {}`),
			scenario("no test", `tests { filter = "Nothing" }`),
			scenario("edited level", `dump { target = "EditorNote" }`),
			scenario("twins", `navTo { target = "Barrel" }`),
			scenario("unbound key", `press { key = "Q" }`),
			scenario("stopped", "play { playing = false }\ncapture {}"))
		Expect(played["state"]).To(pass())
		Expect(played["failing test"]).To(failWith("tests-failed", "1 of 2"))
		Expect(played["no test"]).To(failWith("tests-failed", "no test ran"))
		Expect(played["edited level"]).To(failWith("no-such-target", "EditorNote"))
		Expect(played["twins"]).To(failWith("ambiguous-target", "2 actors"))
		Expect(played["unbound key"]).To(failWith("rejected", `took the key "Q"`))
		Expect(played["stopped"]).To(failWith("not-playing", "not playing"))
		tally := e.Tally()
		Expect(tally).To(And(HaveField("EditorHealth", 100), HaveField("Paused", false)))
		Expect(tally.Ran).To(And(HaveKeyWithValue("key_up", 2), HaveKeyWithValue("control_editor.playtest", BeNumerically(">", 1))))
	})

	It("refuses a step that it lacks before the first one, and gives no consent of its own", func() {
		e := startEditor(unrealtest.Options{Lacks: []string{"control_editor.playtest"}})
		played := e.Play(2, game(""), scenario("walk", "press { key = \"Space\" }\n"+walk),
			scenario("python", `call { name = "system_control.execute_python"; args = {code = "1"} }`))
		Expect(played["walk"]).To(failWith("unsupported", "it has no control_editor.playtest"))
		Expect(played["python"]).To(failWith("not-allowed", "CONSENT_REQUIRED"))
		Expect(e.Tally().Ran).NotTo(Or(HaveKey("key_down"), HaveKey("system_control.execute_python")))
	})

	It("is launched on the project's port, and gives its token only once it runs", func() {
		e := startEditor(unrealtest.Options{})
		campaign := game(fmt.Sprintf(`launch { command = [%q]; env = {BE_UNREAL = "1"} }`, os.Args[0])) + scenario("s", "play {}\n"+open)
		Expect(e.Play(3, campaign)["s"]).To(failWith("launch-failed", "already answers"))
		Expect(e.Close()).To(Succeed())
		Expect(os.Remove(e.Path(tokenFile))).To(Succeed())
		e.Play(0, campaign)
	})
})

var _ = Describe("a Direct build", func() {
	It("refuses what it cannot do before anything runs", func() {
		e := startEditor(unrealtest.Options{Direct: true})
		played := e.Play(2, example(), scenario("orbit", "play {}\norbit { target = \"Chest\" }"), scenario("tests", "play {}\ntests {}"),
			scenario("view", "play {}\nassert { that = \"view.location != ''\" }"))
		Expect(played["the chest holds the key"]).To(failWith("unsupported", "cannot do navTo"))
		Expect(played["orbit"]).To(failWith("unsupported", "cannot do orbit"))
		Expect(played["tests"]).To(failWith("unsupported", "cannot do tests"))
		Expect(played["view"]).To(failWith("unsupported", "`view`"))
		Expect(e.Tally().Ran).NotTo(HaveKey("control_editor.play"))
	})

	It("reads and writes the play world, renews its session, and follows the log on disk", func() {
		expire := inTurn("inspect.set_property", unrealtest.Expire)
		e := startEditor(unrealtest.Options{Direct: true, Before: func(game *unrealtest.Game, action string, params map[string]any) unrealtest.Mishap {
			if params["key"] == "X" {
				game.Log("LogTemp", "Error", "the café is on fire")
			}
			return expire(game, action, params)
		}})
		played := e.Play(1, game(`
watch "player" { target = "Player"; properties = ["Health", "Jumps"] }
watch "bag" { target = "Player"; component = "Inventory"; properties = ["Items"] }`),
			scenario("state", `
set { path = "player.Health"; value = 5 }
set { path = "bag.Items"; value = ["Rope"] }
press { key = "Space" }
assert { that = "state.player.Health == 5 && state.player.Jumps == 1 && state.player.position.z == 90 && state.bag.Items == ['Rope']" }
capture {}`),
			scenario("edited level", `dump { target = "EditorNote" }`),
			scenario("error", `press { key = "X" }`))
		Expect(played["state"]).To(pass())
		Expect(played["edited level"]).To(failWith("no-such-target", "EditorNote"))
		Expect(played["error"]).To(failWith("game-error", "LogTemp: Error: the café is on fire"))
		Expect(e.Tally().EditorHealth).To(Equal(100))
	})

	It("is not played where its errors could not be seen", func() {
		e := startEditor(unrealtest.Options{Direct: true})
		attached := strings.Replace(game(""), `project = "."`, fmt.Sprintf("url = \"http://localhost:%d/mcp/\"\ntoken = %q", e.Port, token), 1)
		Expect(e.Play(2, attached, scenario("s", "capture {}"))["s"]).To(failWith("unsupported", "errors would go unseen"))
	})
})

var _ = Describe("a project", func() {
	utf16 := func(text string) string {
		encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		Expect(err).NotTo(HaveOccurred())
		return encoded
	}

	It("is read as Windows saves it, by the starter", func() {
		e := startEditor(unrealtest.Options{})
		settings := fmt.Sprintf("; Café\r\n[/Script/EngineSettings.GeneralProjectSettings]\r\nNativeMCPPort=1\r\n+Maps=(Path=\"/Game/A\")\r\n-Maps\r\n\r\n%sListenHost=0.0.0.0\r\nnativemcpport = %d\r\n", section, e.Port)
		e.Write("Config/DefaultGame.ini", utf16(settings))
		e.Write(tokenFile, utf16(token+"\r\n"))
		e.Expect(0, "init", "unreal")
		e.Expect(0, "campaign.hcl")

		By("preferring a token in the settings")
		e.Write("Config/DefaultGame.ini", "\uFEFF"+settings+`CapabilityToken="`+token+"\"\r\n")
		e.Write(tokenFile, "stale")
		e.Expect(0, "campaign.hcl")

		By("naming a setting that is wrong")
		e.Write("Config/DefaultGame.ini", section+"NativeMCPPort=many\r\n")
		Expect(e.Expect(3, "campaign.hcl").Output()).To(ContainSubstring(`NativeMCPPort is "many"`))
	})

	It("has its attributes checked without an editor", func() {
		e := startEditor(unrealtest.Options{})
		e.Write("campaign.hcl", game("url = \"http://editor.invalid:1/mcp\"\nconsent = [\"python\"]")+scenario("s", "capture {}"))
		Expect(e.Expect(2, "check", "campaign.hcl").Output()).To(And(ContainSubstring("is not on this machine"), ContainSubstring("is not an action")))
	})
})
