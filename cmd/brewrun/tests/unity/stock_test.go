package unity_test

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	. "github.com/brewrun/brewrun/engines/unity/unitytest"
	"github.com/brewrun/brewrun/reporters"
)

func startStock(arrange func(*Stock)) (*Stock, *clitest.Project) {
	folder := clitest.NewProject(map[string]string{"Assets/Cellar.unity": ""})
	stock := NewStock(folder.Dir)
	DeferCleanup(stock.Close)
	stock.With(func(s *Stock) {
		s.Playing = true
		arrange(s)
	})
	return stock, folder
}

// during has something happen as a verb runs.
func during(verb string, happen func(*Stock)) func(*Stock) {
	return func(s *Stock) {
		s.Before[verb] = func(args) args {
			happen(s)
			return nil
		}
	}
}

func answering(verb string, reply args) func(*Stock) {
	return func(s *Stock) { s.Before[verb] = func(args) args { return reply } }
}

func chatter(lines int) func(*Stock) {
	return during("play.sendKey", func(s *Stock) {
		s.Log("exception", "NullReferenceException")
		for line := range lines {
			s.Log("log", fmt.Sprint("line ", line))
		}
	})
}

func endless(w http.ResponseWriter) {
	for spaces, err := make([]byte, 1<<20), error(nil); err == nil; {
		_, err = w.Write(spaces)
	}
}

func count(verbs []string, verb string) int {
	return len(slices.DeleteFunc(verbs, func(other string) bool { return other != verb }))
}

var _ = Describe("a stock Gamebrew bridge", func() {
	const press, walk = `press { key = "e" }`, `navTo { target = "Props/Chest" }`
	nothing := func(*Stock) {}
	on := func(stock *Stock) string {
		return game(fmt.Sprintf("url = %q\n%s", strings.Replace(stock.URL, "127.0.0.1", "localhost", 1), watches))
	}
	exampleOn := func(stock *Stock) string {
		return strings.Replace(example(), "project = var.project", fmt.Sprintf("project = var.project\nurl = %q", stock.URL), 1)
	}

	It("refuses the example's choose before any step", func() {
		stock, folder := startStock(nothing)
		Expect(folder.Play(2, exampleOn(stock))).To(HaveEach(failWith("unsupported", "cannot do choose")))
		Expect(stock.Verbs()).NotTo(ContainElements("play.navTo"))
	})

	It("plays the example less choose, and leaves no image in the project", func() {
		stock, folder := startStock(during("play.navTo", func(s *Stock) { s.Fields["Chest"]["open"], s.Fields["Inventory"]["items"] = true, []string{"Key"} }))
		stock.With(func(s *Stock) { s.CutShort["editor.setPlayMode"] = Cuts["an empty 200"] })
		folder.Play(0, regexp.MustCompile(`(?m)^ *choose .*$`).ReplaceAllString(exampleOn(stock), ""))
		Expect(os.ReadDir(folder.Path("Logs"))).To(BeEmpty())
	})

	It("does the other steps, and takes old errors for notes", func() {
		stock, folder := startStock(during("play.sendKey", func(s *Stock) { s.Log("warning", "low on hops") }))
		stock.With(func(s *Stock) { s.Log("exception", "from yesterday") })
		played := folder.Play(0, strings.Replace(on(stock), "url", "drop_unsaved = true\nurl", 1)+scenario("s", press+`
			move { direction = "right"; duration = "1s" }
			look { yaw = 90; pitch = 0 }
			set { path = "player.health"; value = 5 }
			logs "log" { level = "warning" }
			assert { that = "view.position.x == 1 && state.player.health == 5 && len(result.log.entries) == 2" }
			scene { path = "Assets/Cellar.unity" }
			capture {}
			tests {}`))
		Expect(played["s"].Steps[0].Notes).To(ConsistOf(HaveField("Message", "logged before this run: from yesterday")))
		Expect(played["s"].Steps).To(ContainElement(HaveField("Cases", HaveLen(2))))
	})

	It("does not lose an exception among the lines that its own dumps log", func() {
		dumps := 0
		stock, folder := startStock(during("debug.dumpComponent", func(s *Stock) {
			switch dumps++; dumps {
			case 400:
				s.Log("exception", "mid-wait")
			case 800:
				s.Fields["Inventory"]["health"] = 0
			}
		}))
		many, reads := "", "true"
		for i := range 100 {
			many += fmt.Sprintf("watch \"w%d\" { component = \"Inventory\" }\n", i)
			reads += fmt.Sprintf(" && state.w%d.health == 0", i)
		}
		played := folder.Play(1, game(fmt.Sprintf("url = %q\n%s", stock.URL, many))+scenario("s", fmt.Sprintf("wait { until = %q }", reads)))
		Expect(played["s"]).To(failWith("game-error", "mid-wait"))
	})

	for name, cut := range Cuts {
		It("reads again after "+name+", but does not act again", func() {
			stock, folder := startStock(func(s *Stock) {
				s.CutShort["play.sendKey"], s.CutShort["editor.getPlayMode"] = cut, cut
				looks := 0
				during("editor.getPlayMode", func(s *Stock) {
					if looks++; looks == 2 {
						delete(s.CutShort, "editor.getPlayMode")
					}
				})(s)
			})
			Expect(folder.Play(1, on(stock)+scenario("s", press))["s"]).To(failWith("outcome-unknown", "play.sendKey"))
			Expect(count(stock.Verbs(), "play.sendKey")).To(Equal(1))
		})
	}

	DescribeTable("fails what it would let pass", func(arrange func(*Stock), steps, code, message string) {
		stock, folder := startStock(arrange)
		folder.Write("campaign.hcl", on(stock)+scenario("s", steps))
		Expect(folder.Run("campaign.hcl").Code).NotTo(BeZero())
		Expect(folder.Report().Scenarios).To(ConsistOf(failWith(code, message)))
	},
		Entry("a walk that does not arrive", nothing, `navTo { target = "Props/Caged" }`, "not-arrived", "no complete path"),
		Entry("the same through call", nothing, `call { name = "play.navTo"; args = {target = "Props/Caged"} }`, "not-arrived", "did not arrive"),
		Entry("a walk that a reload forgot", during("play.navTo.status", (*Stock).Reload), walk, "not-arrived", "forgot the walk"),
		Entry("a blank frame", func(s *Stock) {
			s.Before["play.orbitView"] = func(args) args { s.Frame = Picture(1); return nil }
			s.Before["editor.captureGameView"] = func(args) args { s.Frame = Picture(0); return nil }
		}, "capture {}", "blank-frame", "one colour"),
		Entry("a stale first frame", func(s *Stock) { s.Frame = Picture(1) }, "capture {}", "stale-frame", "every viewpoint"),
		Entry("a stale orbit of one yaw", func(s *Stock) { s.Frame = Picture(1) }, `orbit { target = "Player"; yaws = [0] }`, "stale-frame", "every viewpoint"),
		Entry("the first of two objects of one name", nothing, `dump { target = "Props/Crate" }`, "ambiguous-target", "2 objects fit"),
		Entry("a scene opened over unsaved edits", nothing, `scene { path = "Assets/Cellar.unity" }`, "unsupported", "drops unsaved edits"),
		Entry("an old orbit.png", answering("play.orbitView", OK(args{"fullPath": "Logs/orbit.png"})), `orbit { target = "Props/Chest" }`, "stale-frame", "not the new file"),
		Entry("an exception, which is not of type error", chatter(0), press, "game-error", "NullReferenceException"),
		Entry("an exception beyond the default 50 lines", chatter(100), press, "game-error", "NullReferenceException"),
		Entry("an exception pushed out of the ring", chatter(300), press, "game-error", "overflowed"),
		Entry("an exception pushed out at once by one repeating line", func(s *Stock) {
			drip := func(s *Stock) {
				for range 100 {
					s.Log("log", "drip")
				}
			}
			during("editor.getConsoleLogs", drip)(s)
			during("play.sendKey", func(s *Stock) {
				s.Log("exception", "NullReferenceException")
				for range 3 {
					drip(s)
				}
			})(s)
		}, press, "game-error", "overflowed"),
		Entry("an exception a moment after the last step", during("editor.getBridgeStatus", func(s *Stock) { s.Log("exception", "late") }), press, "game-error", "late"),
		Entry("an exception that a reload wiped", during("play.sendKey", func(s *Stock) {
			s.Log("exception", "NullReferenceException")
			s.Reload()
		}), press, "unreachable", "a reload emptied"),
		Entry("a game that pauses the Editor", during("play.sendKey", func(s *Stock) { s.Paused = true }), press, "game-error", "was paused"),
		Entry("Play Mode ending during a call that only reads", during("editor.getBridgeStatus", func(s *Stock) { s.Playing = false }),
			`call { name = "editor.getBridgeStatus" }`, "game-error", "left Play Mode"),
		Entry("more tests than could be listed", answering("editor.getTestResults", OK(args{"status": "done", "runId": "run-1", "passed": 2_000_000_000})),
			"tests {}", "limit-exceeded", "100000 tests"),
		Entry("an exception that was there before too", func(s *Stock) {
			s.Log("exception", "NullReferenceException")
			chatter(0)(s)
		}, press, "game-error", "NullReferenceException"),
		Entry("an exception as Play Mode begins", func(s *Stock) {
			s.Playing = false
			during("editor.setPlayMode", func(s *Stock) { s.Log("exception", "in Awake") })(s)
		}, "play {}", "game-error", "in Awake"),
		Entry("Play Mode ending by itself", during("play.sendKey", func(s *Stock) {
			during("scene.getHierarchy", func(s *Stock) { s.Playing = false })(s)
		}), press, "game-error", "left Play Mode"),
		Entry("Play Mode that is promised and never comes", func(s *Stock) {
			s.Playing = false
			answering("editor.setPlayMode", OK(args{"isPlaying": true}))(s)
		}, `play { timeout = "1s" }`, "timeout", "play"),
		Entry("an empty dump of a Rigidbody", nothing, `dump { target = "Props/Chest"; component = "Rigidbody" }`, "unsupported", "properties"),
		Entry("a list that was cut short", func(s *Stock) {
			s.Fields["Inventory"]["items"] = []string{"Ale", "…truncated: 300 total, showing 256"}
		},
			`assert { that = "'Poison' not in state.player.items"; timeout = "1s" }`, "unknown-field", "items"),
		Entry("a field that could not be read", func(s *Stock) { s.Fields["Inventory"]["health"] = args{"__error": "no"} },
			`assert { that = "state.player.health != 0"; timeout = "1s" }`, "unknown-field", "health"),
		Entry("a write that did not take", answering("component.setProperty", Failed("This cannot be used during play mode.")),
			`set { path = "player.health"; value = 1 }`, "rejected", "play mode"),
		Entry("a claim about text that it cannot see", nothing, `assert { that = "not (view.text contains 'Error')" }`, "unsupported", "view.text"),
		Entry("a stub", answering("perceive.aimHit", Failed("perceive.aimHit is not wired in the generic core")), `call { name = "perceive.aimHit" }`, "unsupported", "not wired"),
		Entry("failed tests, past the twenty that it names", answering("editor.getTestResults", OK(args{"status": "done", "runId": "run-1", "passed": 5, "failed": 21})),
			"tests {}", "tests-failed", "21 of 26"),
		Entry("a test run that a reload forgot", during("editor.getTestResults", (*Stock).Reload), "tests {}", "outcome-unknown", "lost the test run"),
		Entry("someone else's test run", answering("editor.runTests", OK(args{"started": false, "runId": "run-0"})), "tests {}", "rejected", "someone else"),
		Entry("a compile error", answering("editor.waitForCompile", Failed("Script compilation failed: CS1002")), "tests {}", "compile-failed", "CS1002"),
	)

	It("refuses a reply that is too large", func() {
		stock, folder := startStock(func(s *Stock) { s.CutShort["play.sendKey"] = endless })
		folder.Write("campaign.hcl", on(stock)+scenario("s", press))
		Expect(folder.Capped(1, "campaign.hcl").Stdout).To(ContainSubstring("over 96 MiB"))
	})

	It("meets every MUST of conform unity, and is warned about the rest", func() {
		stock, folder := startStock(nothing)
		Expect(folder.Expect(0, "conform", "unity", "--address", stock.URL, "--target", "Props/Chest").Output()).To(And(
			ContainSubstring("works with brewrun: yes"), ContainSubstring("guards against web pages and other users: no")))
	})

	It("fails conform unity when it is broken", func() {
		stock, folder := startStock(func(s *Stock) {
			s.Frame = Picture(1)
			answering("editor.getConsoleLogs", OK(args{}))(s)
			answering("gameobject.get", OK(args{}))(s)
		})
		folder.Expect(1, "conform", "unity", "--address", stock.URL, "--target", "Props/Chest")
		failed := slices.DeleteFunc(folder.Report().Scenarios, func(check reporters.ScenarioReport) bool { return check.Status != reporters.Failed })
		Expect(failed).To(ConsistOf(HaveField("Name", HavePrefix("W07")), HaveField("Name", HavePrefix("W10")), HaveField("Name", HavePrefix("W11")), HaveField("Name", HavePrefix("P02")), HaveField("Name", HavePrefix("P04"))))
	})
})
