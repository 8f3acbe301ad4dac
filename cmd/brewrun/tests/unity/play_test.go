package unity_test

import (
	"fmt"
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/reporters"
)

const freshStart = "reset {\nplay { playing = false }\nplay {}\n}\n"

var _ = Describe("campaigns on the console host", Ordered, ContinueOnFailure, func() {
	var host editor
	BeforeAll(func() { host = startEditor(nil) })
	attached := func(more string) string { return game("project = \".\"\n" + watches + more) }

	It("plays the example through a reload, finding the token by the project", func() {
		played := host.folder.Play(0, example())["the chest holds the key"]
		Expect(played.Steps).To(ContainElement(And(HaveField("Step", "orbit"), HaveField("Evidence", HaveLen(4)))))
		Expect(played.Steps).To(ContainElement(HaveField("Logs", ConsistOf(HaveField("Message", "The chest held a Key.")))))
		Expect(host.ask("bridge.hello", nil)).To(HaveKeyWithValue("reloads", 1.0))
		Expect(host.folder.Read("brewrun-out/events.jsonl")).NotTo(ContainSubstring(host.Token))
	})

	It("moves, looks, presses, clicks, sets and calls", func() {
		host.folder.Play(0, attached(freshStart+`watch "spikes" { component = "Spikes" }`)+scenario("s", `
			assert { that = "view.location == 'Cellar' && view.text contains 'The cellar is dark.' && not (view.text matches 'Game over|You win')" }
			assert { that = "state.player.Route[0].z == 2 && len(state.player.Foes) == 0 && state.player._unread == ['Hoard', 'Loading', 'Nap']" }
			look { yaw = 90 }
			move { direction = "forward"; duration = "1s" }
			assert { that = "abs(view.position.x - 3.5) < 0.1 && abs(view.position.z + 8) < 0.1 && !state.spikes.Sprung" }
			navTo { position = {x = 0, y = 0, z = 3} }
			assert { that = "abs(view.position.z - 3) < 0.7 && state.spikes.Sprung" }
			look { target = "Props/Chest/Lock" }
			call "aim" { name = "perceive.aimHit" }
			assert { that = "result.aim.path == 'Props/Chest/Lock' && result.aim.kind == 'Chest'" }
			press { key = "Control+e" }
			press { key = "ArrowUp"; duration = "200ms" }
			assert { that = "state.player.Pressed == ['LeftCtrl+E', 'UpArrow'] && state.player.Held == ''" }
			click { text = "torch" }
			wait { text = "The torch is lit." }
			set { path = "player.health"; value = 7 }
			set { path = "player.Skills.brewing"; value = 4 }
			set { path = "player.Home.Item2.y"; value = 9 }
			set { path = "player.Note"; value = "2026-01-02T03:04:05Z" }
			call { name = "cellar.give"; args = {item = "Lamp", count = 2} }
			set { path = "player.items[1]"; value = "Rope" }
			assert { that = "state.player.health == 7 && state.player.Skills.brewing == 4 && state.player.Home.Item2.y == 9" }
			assert { that = "state.player.items == ['Lamp', 'Rope'] && state.player.Note == '2026-01-02T03:04:05Z'" }
			dump "body" { target = "Props/Chest"; component = "Rigidbody" }
			dump "crate" { target = "Props/Crate[1]" }
			assert { that = "result.body.mass == 1 && result.crate.position.z == -6" }
			advance { ticks = 3 }`))
	})

	It("fails each kind of broken game", func() {
		failures := map[string][2]string{
			`navTo { target = "Props/Caged" }`:                                {"not-arrived", "no complete path"},
			`navTo { target = "Props/Moon" }`:                                 {"not-arrived", "not within 4 units of the NavMesh"},
			`navTo { target = "Props/Chess" }`:                                {"no-such-target", "Props/Chess"},
			`dump { target = "Props/Crate" }`:                                 {"ambiguous-target", "Props/Crate[0], Props/Crate[1]"},
			`choose { label = "Pull the lever" }`:                             {"game-error", "the lever is stuck"},
			`click { x = 130; y = 250 }`:                                      {"game-error", "the lever is stuck"},
			`click { x = 400; y = 100; timeout = "1s" }`:                      {"no-such-target", "takes a click"},
			`choose { label = "Leave"; timeout = "1s" }`:                      {"choice-unavailable", "disabled"},
			`click { text = "Secret"; timeout = "1s" }`:                       {"choice-unavailable", "Hud/Curtain covers it"},
			`set { path = "player.Throws"; value = true }`:                    {"game-error", "a bad habit"},
			`set { path = "player.health"; value = 1.5 }`:                     {"bad-arguments", "whole number"},
			`set { path = "player.helth"; value = 1 }`:                        {"unknown-field", "helth"},
			`press { key = "Hyper" }`:                                         {"bad-arguments", "Hyper"},
			`call { name = "mishap.chatter"; args = {lines = 3000} }`:         {"game-error", "the cask leaks"},
			`call { name = "cellar.give"; args = {item = "a", cnt = 1} }`:     {"bad-arguments", "cnt"},
			`assert { that = "1 not in state.player.Hoard"; timeout = "1s" }`: {"unknown-field", "Hoard"},
			`call { name = "mishap.nap" }`:                                    {"rejected", "yield null"},
			`call { name = "mishap.stop" }`:                                   {"game-error", "left Play Mode"},
			"call { name = \"test.spawnWall\"; args = {x = 3, z = 4, width = 20, length = 0.4} }\nnavTo { position = {x = 0, y = 0, z = 8} }\n": {"not-arrived", "something blocks the way"},
		}
		campaign, names := attached("reset {\nplay {}\n}"), map[string]string{}
		for steps := range failures {
			names[steps] = fmt.Sprint(len(names))
			if strings.Contains(steps, "spawnWall") {
				campaign += scenario(names[steps], "restart {}\n"+steps+"teardown {\nrestart {}\n}")
			} else {
				campaign += scenario(names[steps], steps)
			}
		}
		played := host.folder.Play(1, campaign)
		for steps, failure := range failures {
			Expect(played[names[steps]]).To(failWith(failure[0], failure[1]), steps)
		}
	})

	It("opens a scene, and uses the game's seams, a NavMeshAgent and a render pipeline", func() {
		host.folder.Play(0, attached(`watch "warden" { target = "Warden" }`)+scenario("s", `
			scene { path = "Assets/Yard.unity" }
			play {}
			assert { that = "view.location == 'Yard' && state.warden.IsReady"; timeout = "1m" }
			advance { duration = "2h" }
			call { name = "time.advance"; args = {hours = 1} }
			assert { that = "state.warden.Hours == 3" }
			restart { seed = 5 }
			assert { that = "state.warden.Seed == 5 && state.warden.Hours == 0" }
			call "wall" { name = "test.spawnWall"; args = {x = 2, z = 0, width = 9, length = 0.4} }
			call "around" { name = "play.navTo"; args = {target = "Props/Chest"} }
			call "gone" { name = "test.despawnWall" }
			assert { that = "result.wall.hasNavMesh && result.around.cornerCount > 2 && len(result.around.corners) == result.around.cornerCount && result.gone.destroyed" }
			scene { path = "Assets/Loft.unity" }
			navTo { position = {x = 8, y = 0, z = 8} }
			call "aim" { name = "play.setLook"; args = {yaw = 200, pitch = 40} }
			assert { that = "state.player.Flown > 17 && state.player.Flown < 19 && abs(result.aim.pitch) < 0.1" }
			capture {}
			play { playing = false }
			scene { path = "Assets/Cellar.unity" }`))
	})

	It("makes a JUnit case of each Unity test, through a reload", func() {
		host.folder.Write("Assets/Tests.txt", "EditMode Chest.Opens Passed\nEditMode Door.Locks Failed\nPlayMode Chest.Glows Passed\n")
		played := host.folder.Play(1, attached("")+scenario("all", "tests {}")+scenario("some", `tests { filter = "chest" }`)+
			scenario("none", `tests { filter = "well" }`)+scenario("play", `tests { mode = "play" }`))
		Expect(played["all"]).To(failWith("tests-failed", "1 of 2"))
		Expect(played["none"]).To(failWith("tests-failed", "no test ran"))
		Expect([]reporters.Status{played["some"].Status, played["play"].Status}).To(HaveEach(reporters.Passed))
		Expect(host.folder.Read("brewrun-out/junit.xml")).To(And(ContainSubstring("Door.Locks"), ContainSubstring("Chest.Glows"), ContainSubstring("But was: 2")))
	})

	It("will not play or test scripts that do not compile", func() {
		host.folder.Write("Assets/Script.cs", "#error no")
		played := host.folder.Play(1, attached("")+scenario("play", "play {}")+scenario("tests", "tests {}"))
		Expect(played).To(HaveEach(failWith("compile-failed", "Assets/Script.cs(1,8)")))
		Expect(os.Remove(host.folder.Path("Assets/Script.cs"))).To(Succeed())
		host.folder.Play(0, attached("")+scenario("mended", "play {}"))
	})

	It("fails a game that pauses the Editor", func() {
		paused := scenario("s", "call { name = \"mishap.pause\" }\nteardown {\nplay { playing = false }\nplay {}\n}")
		Expect(host.folder.Play(1, attached("")+paused)["s"]).To(failWith("game-error", "was paused"))
	})

	It("does not resend an action that a reload cut short", func() {
		Expect(host.folder.Play(1, attached("")+scenario("s", `call { name = "mishap.reload" }`))["s"]).To(failWith("outcome-unknown", "mishap.reload"))
		Expect(host.folder.Read("runs")).To(Equal("x"))
	})

	It("says what is wrong when it has no token", func() {
		Expect(host.folder.Play(3, game(fmt.Sprintf("url = %q", host.URL))+scenario("s", "observe {}"))["s"]).To(failWith("unreachable", "token"))
	})

	It("passes every conformance check", func() {
		host.folder.Expect(0, "conform", "unity", "--strict", "--address", host.URL, "--project", ".", "--target", "Props/Chest")
		Expect(host.folder.Report().Scenarios).To(HaveEach(HaveField("Status", reporters.Passed)))
	})

	It("tells a frozen Editor from a slow one", func() {
		played := host.folder.Play(1, attached("")+scenario("s", `call { name = "mishap.freeze"; timeout = "1s" }`))
		Expect(played["s"]).To(failWith("frozen", ""))
		Expect(host.ask("bridge.health", nil)).To(HaveKeyWithValue("frozen", true))
	})
})
