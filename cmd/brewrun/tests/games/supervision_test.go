//go:build linux

package games_test

import (
	"strings"
	"syscall"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

// unruly wraps the game, ignores SIGTERM, and leaves an orphan in another session that does too.
const unruly = `trap '' TERM; (setsid sleep 900 >/dev/null 2>&1 &); "$@"; status=$?; test $status != 0 && exit $status; sleep 900`

var _ = Describe("An unruly game leaves no process", func() {
	It("after a pass", func() {
		p := sandboxProject(unruly, scenario("passes", "observe {}"))
		p.Expect(0, "campaign.hcl")
		p.expectNothingLeft()
		Expect(p.Path("exited")).To(BeAnExistingFile())
	})

	DescribeTable("after a failure, which is named", func(bug, steps, code, text string) {
		p := sandboxProject(unruly, scenario("fails", steps))
		p.Expect(1, "campaign.hcl", "--var", "bug="+bug)
		p.expectNothingLeft()
		gotCode, gotText := p.firstError()
		Expect(gotCode).To(Equal(code))
		Expect(gotText).To(MatchRegexp(text))
	},
		Entry("a false assert", "none", "assert {\nthat = \"state.ended\"\ntimeout = \"10ms\"\n}", "assertion-failed", "state.ended"),
		Entry("a crash in the middle of a call", "crash", takeYeast, "crashed", `(?s)exit status 2.*the jar was freed`),
		Entry("a freeze", "freeze", "navTo { target = \"Props/Chest\" }\nchoose {\nlabel = \"Open\"\ntimeout = \"1s\"\n}", "frozen", "no longer responds"),
	)

	It("after Ctrl-C", func() {
		p := sandboxProject(unruly, scenario("lingers", linger))
		run := p.Start("campaign.hcl")
		p.awaitLingering()
		Expect(clitest.Finish(run.Interrupt()).Code).To(Equal(130))
		p.expectNothingLeft()
	})

	It("after kill -9 of brewrun, and its after_exit hook still runs", func() {
		p := sandboxProject(unruly, scenario("lingers", linger))
		run := p.Start("campaign.hcl")
		p.awaitLingering()
		Expect(p.commandLines()).To(ContainElements("sleep 900", ContainSubstring("sandbox")))
		clitest.Finish(run.Signal(syscall.SIGKILL))
		Eventually(p.commandLines).Should(BeEmpty())
		Expect(p.Path("exited")).To(BeAnExistingFile())
	})
})

const takeYeast = openChest + `
navTo { target = "Doors/Vault" }
choose { label = "Unlock" }
navTo { target = "Props/Yeast" }
choose { label = "Take the yeast" }`

var _ = Describe("A launch", func() {
	It("plays a game whose wrapper has exited", func() {
		p := sandboxProject(`"$@" &`, scenario("passes", openChest))
		p.Expect(0, "campaign.hcl")
		p.expectNothingLeft()
	})

	It("reports a game that exits while starting, without its token", func() {
		p := sandboxProject(`echo "no display for $GABP_TOKEN" >&2; exit 9`, scenario("never starts", "observe {}"))
		p.Expect(3, "campaign.hcl")
		_, text := p.firstError()
		Expect(text).To(And(ContainSubstring("exit status 9"), ContainSubstring("no display for"), Not(MatchRegexp(`[0-9a-f]{64}`))))
	})

	withAttributes := func(p project, attributes string) {
		p.Write("campaign.hcl", strings.Replace(p.Read("campaign.hcl"), `engine = "gabp"`, "engine = \"gabp\"\n"+attributes, 1))
	}

	It("ends a game that never becomes ready", func() {
		p := sandboxProject(plainGame, scenario("waits", "observe {}"))
		withAttributes(p, "ready = \"state.ended\"\nstart_timeout = \"1s\"")
		p.Expect(3, "campaign.hcl")
		p.expectNothingLeft()
	})

	It("is reused across scenarios, with a reset between them", func() {
		p := sandboxProject(plainGame, scenario("first", openChest)+scenario("second", openChest))
		withAttributes(p, "reuse = true\ninstances = 1")
		p.Expect(0, "campaign.hcl")
		Expect(p.launches()).To(Equal(1))
		p.expectNothingLeft()
	})

	DescribeTable("that cannot work is refused by check", func(launch, message string) {
		p := newProject(map[string]string{"campaign.hcl": "game \"g\" {\nengine = \"gabp\"\nlaunch {\n" + strings.ReplaceAll(launch, "; ", "\n") + "\n}\n}"})
		Expect(p.Expect(2, "check").Stderr).To(ContainSubstring(message))
	},
		Entry(nil, `store = "epic"; app_id = "a"`, "could not find or stop"),
		Entry(nil, `store = "steam_url"; app_id = "1"; process_name = "g"; args = ["-x"]`, "passes no arguments"),
		Entry(nil, `store = "steam"; app_id = "../1"`, "is a number"),
		Entry(nil, `command = ["g"]; process_name = "g"`, "Only a store launch"),
		Entry(nil, `command = ["g"]; status {; command = ["s"]; running_codes = [1]; }`, "cannot mean both"),
		Entry(nil, `command = ["g"]; stop {; command = ["s"]; running_codes = [1]; }`, "Only a status hook"),
	)
})
