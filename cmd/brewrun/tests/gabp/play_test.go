package gabp_test

import (
	"context"
	"fmt"
	"net"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/engines/gabp/server"
	game "github.com/brewrun/brewrun/engines/sandbox"
)

var _ = Describe("playing the sandbox", func() {
	DescribeTable("works over", func(transport string) {
		play(0, launched(sandbox, fmt.Sprintf("transport = %q\nseed = 3", transport))+scenario("s",
			call("echo", "sandbox/echo", `{ text = "Zoë 🍺", number = 9007199254740993 }`)+
				assert(`result.echo.text == "Zoë 🍺" && string(result.echo.number) == "9007199254740993" && state.seed == 3`)))
	}, Entry("TCP", "tcp"), Entry("standard input and output", "stdio"), Entry("a pipe", "pipe"))

	It("does every step of the profile", func() {
		play(0, launched(sandbox, "")+scenario("s", `
			targets "near" {}
			assert { that = "'Props/Well' in result.near.targets && !('Props/Yeast' in result.near.targets)" }
			save {}
			move "ahead" {
			  direction = "forward"
			  duration  = "1s"
			}
			assert { that = "result.ahead.position.z == 10" }
			look { yaw = 270 }
			press {
			  key      = "w"
			  duration = "10s"
			}
			assert { that = "view.position.x > 1 && view.position.x < 3" }
			navTo { target = "Props/Chest" }
			click { text = "Open" }
			wait { until = "any(events, .channel == 'game/item' && .payload.item == 'Key')" }
			assert { that = "any(logs, .message contains 'Storeroom')" }
			load {}
			advance { duration = "2s" }
			dump "clock" { target = "Clock" }
			assert { that = "result.clock.ticks == 120 && !state.chest.open" }
			set {
			  path  = "player.health"
			  value = 5
			}
			assert { that = "state.player.health == 5" }
			restart { seed = 1 }
			assert { that = "state.player.health == 100 && len(events) == 0" }
			tools "found" { query = "picture camera" }
			tools "detail" { name = result.found.tools[0].name }
			assert { that = "result.found.total == 1 && 'yaw' in result.detail.tools[0].input.required" }
		`+call("plan", "resources/read", `{ uri = "gabp://game/state" }`)+assert("result.plan.content.seed == 1")))
	})

	It("names what is wrong with a step", func() {
		played := play(1, launched(sandbox, "")+
			scenario("target", `navTo { target = "Props/Chets" }`)+
			scenario("tool", call("c", "sandbox/ecko", "{}"))+
			scenario("argument", call("c", "sandbox/echo", "{ text = 5 }"))+
			scenario("state", call("c", "state/set", `{ updates = { gold = 1 } }`))+
			scenario("nothing open", "acknowledge {}"))
		Expect(played["target"]).To(failWith("no-such-target", `Did you mean "Props/Chest"`))
		Expect(played["tool"].Error.Hint).To(ContainSubstring("sandbox/echo"))
		Expect(played["argument"]).To(failWith("bad-arguments", `the argument "text" is wrong`))
		Expect(played["state"]).To(failWith("rejected", "gold"))
		Expect(played["nothing open"]).To(failWith("expectation-failed", "no open attention"))
	})

	It("keeps one scenario's events from the next on a reused game", func() {
		signal := assert("len(events) == 0") + call("c", "sandbox/signal", `{ text = "hi" }`) + assert("len(events) == 1")
		play(0, launched(sandbox, "reuse = true\ninstances = 1")+scenario("one", signal)+scenario("two", signal))
	})
})

var _ = Describe("attention", func() {
	raise := func(label string) string {
		return call(label, "sandbox/raise", fmt.Sprintf("{ text = %q }", label+" error"))
	}

	It("fails on an error that joins an excused one", func() {
		played := play(1, launched(sandbox, `ignore_errors = ["known"]`)+scenario("s", raise("known")+raise("new")))["s"]
		Expect(played).To(failWith("game-error", "new error"))
		Expect(played.Error.Detail).To(ContainSubstring("attentionId"))
		Expect(notes(played)).To(Equal([]string{"known error"}))
	})

	DescribeTable("is kept as a note", func(policy, open string) {
		steps := raise("mild") + `acknowledge "seen" { allow_none = true }` + "\n" + assert(open) +
			`acknowledge "again" { allow_none = true }` + "\n" + assert("result.again.attention == nil")
		Expect(notes(play(0, launched(sandbox, fmt.Sprintf("attention = %q", policy))+scenario("s", steps))["s"])).To(Equal([]string{"mild error"}))
	},
		Entry("and acknowledged", "ack", "result.seen.attention == nil"),
		Entry("and left open", "ignore", "result.seen.attention.summary == 'mild error'"),
	)
})

var _ = Describe("a game that is already running", func() {
	token := strings.Repeat("c0ffee", 8)
	var address string
	var bridge *server.Server
	attached := func(more string) string {
		return fmt.Sprintf("game \"g\" {\nengine = \"gabp\"\naddress = %q\n%s\n}\n", address, more) + scenario("s", "observe {}")
	}

	BeforeEach(func() {
		running, stop := context.WithCancel(context.Background())
		DeferCleanup(stop)
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		Expect(err).NotTo(HaveOccurred())
		address = listener.Addr().String()
		bridge = game.NewBridge(running, game.Options{Getenv: func(name string) string { return map[string]string{"GABP_TOKEN": token}[name] }})
		go func(bridge *server.Server) { _ = bridge.Serve(running, listener) }(bridge)
	})

	It("is attached to with the last token in its log, and its earlier attention is a note", func() {
		bridge.Raise("at boot, with " + token)
		folder := project(attached("token_file = \"game.log\"\ntoken_pattern = \"token: (\\\\S+)\""))
		folder.Write("game.log", "token: stale\r\ntoken: "+token+"\r\n")
		folder.Expect(0, "campaign.hcl")
		Expect(notes(folder.Report().Scenarios[0])).To(ConsistOf(ContainSubstring("at boot")))
		Expect(folder.Read("brewrun-out/events.jsonl")).NotTo(ContainSubstring(token))
	})

	It("is waited for when a launcher's game has a fixed address and is late to log its token", func() {
		// The launched program stands for the store: the game is the one at the address.
		folder := project(attached("token_file = \"token\"\nlaunch { command = " + sandbox + " }"))
		folder.Write("token", "the-last-launch's")
		run := folder.Start("campaign.hcl")
		Eventually(run.Err).Should(gbytes.Say("Playing"))
		Consistently(run.Exited, "500ms").ShouldNot(BeClosed())
		folder.Write("token", "\uFEFF"+token+"\n")
		Expect(clitest.Finish(run).Code).To(BeZero())
	})

	It("is unreachable with a wrong token", func() {
		Expect(play(3, attached(`token = "not-the-token-at-all"`))["s"]).To(failWith("unreachable", "refused the hello"))
	})

	It("refuses a channel that it does not have", func() {
		Expect(play(2, attached(fmt.Sprintf("token = %q\nevents = [\"game/rom\"]", token)))["s"].Error.Hint).To(ContainSubstring("game/room"))
	})
})

var _ = Describe("a real Lib.GAB bridge", func() {
	It("takes non-ASCII text, and passes nothing that went wrong", func() {
		played := play(1, launched(fmt.Sprintf("[%q]", clitest.Peer("libgab/bridge")), "")+
			scenario("good", call("echo", "host/echo", `{ text = "Zoë 酒 🍺", number = 9007199254740993 }`)+
				call("void", "host/void", "{}")+call("big", "host/scalar", "{}")+call("c", "host/signal", `{ text = "é" }`)+
				assert(`result.echo.text == "Zoë 酒 🍺" && result.echo.number == result.big && result.big % 10 == 3 && result.void == nil`)+
				assert(`any(events, .channel == "host/signal" && .payload.text == "é")`))+
			scenario("argument", call("c", "host/echo", `{ text = "x", number = 1.6 }`))+
			scenario("refusal", call("c", "host/refuse", "{}"))+
			scenario("exception", call("c", "host/throw", "{}"))+
			scenario("attention", call("c", "host/raise", `{ text = "null pawn" }`))+
			scenario("busy", "call {\nname = \"host/block\"\nargs = { milliseconds = 4000 }\ntimeout = \"500ms\"\n}")+
			scenario("no profile", "capture {}"))
		Expect(played["good"].Error).To(BeNil())
		Expect(played["argument"]).To(failWith("bad-arguments", `"number"`))
		Expect(played["refusal"]).To(failWith("rejected", "no map is loaded"))
		Expect(played["exception"]).To(failWith("rejected", "-32603"))
		Expect(played["attention"]).To(failWith("game-error", "null pawn"))
		Expect(played["busy"]).To(failWith("timeout", "timed out"))
		Expect(played["no profile"]).To(failWith("unsupported", "playtest/capture"))
	})
})
