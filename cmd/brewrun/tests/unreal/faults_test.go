package unreal_test

import (
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/engines/unreal/unrealtest"
)

const briefWalk = `navTo { position = {x = 1, y = 1, z = 0}; timeout = "2s" }`

func chatter(game *unrealtest.Game, lines int) {
	for range lines {
		game.Log("LogTemp", "Log", "tick")
	}
}

var _ = Describe("a broken game", func() {
	It("fails for the right reason", func() {
		e := startEditor(unrealtest.Options{Before: bugs(
			func(g *unrealtest.Game) { g.WalkEnds = "stuck" },
			func(g *unrealtest.Game) { g.Jammed = true },
			func(g *unrealtest.Game) { g.CameraLocked = true },
			func(g *unrealtest.Game) { g.ScriptErrors = []string{"Accessed None in BP_Trap"} },
			func(g *unrealtest.Game) { g.ScriptErrors = []string{"Accessed None in BP_Trap"} },
			func(g *unrealtest.Game) { g.Log("LogScript", "Warning", "Accessed None trying to read Lid") },
			func(g *unrealtest.Game) { g.Log("LogTemp", "Error", "buried"); chatter(g, 1001) },
			func(g *unrealtest.Game) { chatter(g, 3001) },
		)})
		played := e.Play(1, game(`watch "chest" { target = "Chest" }`),
			scenario("stuck", walk),
			scenario("jammed", open+`dump "chest" { path = "chest" }`+"\n"+`assert { that = "result.chest.bOpen" }`),
			scenario("camera", walk+`orbit { target = "Chest" }`),
			scenario("script", walk),
			scenario("excused", "ignore_errors = [\"BP_Trap\"]\n"+walk),
			scenario("blueprint", walk),
			scenario("buried", walk),
			scenario("flood", walk))
		Expect(played["stuck"]).To(failWith("not-arrived", "stopped at (300.00, 100.00, 90.00): stuck"))
		Expect(played["jammed"]).To(failWith("assertion-failed", "bOpen (false)"))
		Expect(played["camera"]).To(failWith("rejected", "the camera did not go"))
		Expect(played["script"]).To(failWith("game-error", "BP_Trap"))
		Expect(played["excused"]).To(pass())
		Expect(played["blueprint"]).To(failWith("game-error", "trying to read Lid"))
		Expect(played["buried"]).To(failWith("game-error", "buried"))
		Expect(played["flood"]).To(failWith("game-error", "may have been missed"))
		Expect(e.Tally().Ran).To(HaveKeyWithValue("control_editor.possess", 1))
	})
})

// after has something happen at the first call that follows an action.
func after(subject string, happen func(*unrealtest.Game) unrealtest.Mishap) hook {
	acted := false
	return func(game *unrealtest.Game, action string, _ map[string]any) unrealtest.Mishap {
		due := acted
		if acted = action == subject; due {
			return happen(game)
		}
		return unrealtest.None
	}
}

func afterWalk(happen func(*unrealtest.Game) unrealtest.Mishap) hook {
	return after("control_editor.playtest", happen)
}

var _ = Describe("the endpoint", func() {
	DescribeTable("fails a scenario", func(before hook, code, message string, clicks int) {
		e := startEditor(unrealtest.Options{Before: before})
		Expect(e.Play(1, game(""), scenario("s", open))["s"]).To(failWith(code, message))
		Expect(e.Tally().Ran["widget_click"]).To(Equal(clicks))
	},
		Entry("when an action's stream is cut, without sending it again", inTurn("widget_click", unrealtest.Cut), "outcome-unknown", "may or may not have happened", 1),
		Entry("when the editor dies", afterWalk(func(*unrealtest.Game) unrealtest.Mishap { return unrealtest.Crash }), "disconnected", "nothing answers", 0),
		Entry("when the game stops by itself", afterWalk(func(g *unrealtest.Game) unrealtest.Mishap { g.Stop(); return unrealtest.None }), "game-error", "stopped playing", 0),
		Entry("when a stale session hides a restart", afterWalk(func(g *unrealtest.Game) unrealtest.Mishap { g.Restart(); return unrealtest.Expire }), "crashed", "restarted", 0),
	)

	DescribeTable("sees a game stop during its last step, with no watch", func(direct bool, step, subject string) {
		e := startEditor(unrealtest.Options{Direct: direct, Before: after(subject, func(g *unrealtest.Game) unrealtest.Mishap { g.Stop(); return unrealtest.None })})
		Expect(e.Play(1, game(""), scenario("s", step))["s"]).To(failWith("game-error", "stopped playing"))
	},
		Entry("a call to the editor", false, `call { name = "control_editor.set_fixed_delta_time" }`, "control_editor.set_fixed_delta_time"),
		Entry("a call on Direct", true, `call { name = "inspect.get_world_settings" }`, "inspect.get_world_settings"),
	)

	It("lets a call stop the game, and leaves paused what a call paused", func() {
		e := startEditor(unrealtest.Options{Direct: true})
		e.Play(0, game(""), scenario("s", `call { name = "control_editor.stop" }`+"\nplay {}\n"+`call { name = "control_editor.pause" }`))
		Expect(e.Tally().Paused).To(BeTrue())
	})

	It("refuses a reply that is too large", func() {
		e := startEditor(unrealtest.Options{Before: inTurn("control_editor.playtest", unrealtest.Endless)})
		e.Write("campaign.hcl", game("")+scenario("s", walk))
		Expect(e.Capped(1, "campaign.hcl").Stdout).To(ContainSubstring("over 64 MiB"))
	})

	It("fails a log file that grows too fast to read", func() {
		e := startEditor(unrealtest.Options{Direct: true, Before: on("key_down", func(g *unrealtest.Game, _ int) unrealtest.Mishap {
			g.Log("LogTemp", "Log", strings.Repeat("x", 17<<20))
			g.Log("LogTemp", "Log", "done")
			return unrealtest.None
		})})
		e.Write("campaign.hcl", game("")+scenario("s", `press { key = "X" }`))
		Expect(e.Capped(1, "campaign.hcl").Stdout).To(ContainSubstring("over 16 MiB"))
	})

	DescribeTable("is ridden out", func(before hook, noted OmegaMatcher) {
		e := startEditor(unrealtest.Options{Before: before})
		e.Play(0, game(""), scenario("s", open))
		Expect(e.Tally()).To(And(HaveField("Ran", HaveKeyWithValue("widget_click", 1)), HaveField("Sessions", 0)))
		Expect(e.Read("brewrun-out/report.json")).To(noted)
	},
		Entry("when the session goes stale", inTurn("widget_click", unrealtest.Expire), ContainSubstring("session-renewed")),
		Entry("when it answers 429 for a while", inTurn("widget_click", unrealtest.Throttle, unrealtest.Throttle), Not(ContainSubstring("session-renewed"))),
		Entry("when a reading's stream is cut", inTurn("widget_list", unrealtest.Cut), Not(ContainSubstring("outcome-unknown"))),
	)

	It("names a 429 that does not end, as no fault of the game's", func() {
		e := startEditor(unrealtest.Options{Before: inTurn("control_editor.playtest", slices.Repeat([]unrealtest.Mishap{unrealtest.Throttle}, 99)...)})
		Expect(e.Play(3, game(""), scenario("s", briefWalk))["s"]).To(failWith("rate-limited", "HTTP 429"))
	})

	It("takes a walk that never answers for slowness while the editor responds", func() {
		e := startEditor(unrealtest.Options{Before: inTurn("control_editor.playtest", unrealtest.Hang)})
		Expect(e.Play(1, game(""), scenario("s", briefWalk))["s"]).To(failWith("timeout", "timed out"))
	})

	It("names an editor whose game thread has stopped", func() {
		frozen := false
		e := startEditor(unrealtest.Options{Before: func(_ *unrealtest.Game, action string, _ map[string]any) unrealtest.Mishap {
			if frozen = frozen || action == "control_editor.playtest"; frozen {
				return unrealtest.Hang
			}
			return unrealtest.None
		}})
		Expect(e.Play(1, game(""), scenario("s", briefWalk))["s"]).To(failWith("frozen", "no longer responds"))
	})

	It("names a bad token without showing it, and an editor that is not there", func() {
		e := startEditor(unrealtest.Options{})
		e.Write(tokenFile, "yesterdays-token")
		Expect(e.Play(3, game(""), scenario("s", walk))["s"]).To(failWith("unauthorized", "refused the capability token"))
		Expect(e.Read("brewrun-out/events.jsonl")).NotTo(ContainSubstring("yesterdays-token"))
		Expect(e.Close()).To(Succeed())
		Expect(e.Play(3, game(""), scenario("s", walk))["s"]).To(failWith("unreachable", "no Unreal editor answers"))
	})
})
