package gabp_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
	"github.com/shirou/gopsutil/v4/process"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/reporters"
)

var _ = Describe("a broken bridge", Ordered, ContinueOnFailure, func() {
	var folder *clitest.Project
	var played map[string]reporters.ScenarioReport

	BeforeAll(func() {
		campaign := faulty("")
		for _, fault := range strings.Fields("freeze drop negative huge json stranger crash slow") {
			limit := "1m"
			if fault == "freeze" || fault == "slow" {
				limit = "1s"
			}
			campaign += scenario(fault, fmt.Sprintf("call {\nname = \"fault/%s\"\ntimeout = %q\n}\nteardown {\ncall { name = \"game/clean\" }\n}", fault, limit))
		}
		folder = project(campaign)
		folder.Expect(1, "campaign.hcl", "--workers", "4")
		played = byName(folder.Report())
	})

	DescribeTable("ends in a named error, with nothing sent twice", func(fault, code, message string) {
		Expect(played[fault]).To(failWith(code, message))
		Expect(strings.Count(folder.Read("journal"), "fault/"+fault+"\n")).To(Equal(1))
	},
		Entry(nil, "negative", "protocol-error", `Content-Length "-5"`),
		Entry(nil, "huge", "protocol-error", "over the limit"),
		Entry(nil, "json", "protocol-error", "not a JSON message"),
		Entry(nil, "stranger", "protocol-error", "answers no request"),
		Entry(nil, "drop", "disconnected", "fault/drop"),
		Entry(nil, "crash", "crashed", "70"),
		Entry(nil, "freeze", "frozen", "no longer responds"),
		Entry(nil, "slow", "timeout", "timed out"),
	)

	It("gives a crash its log", func() {
		Expect(played["crash"].Error.Detail).To(ContainSubstring("out of video memory"))
	})

	It("is still torn down after a broken frame or a slow call", func() {
		Expect(strings.Count(folder.Read("journal"), "game/clean")).To(Equal(5))
	})

	It("leaves no process, though it ignores a request to stop", func() {
		pids := regexp.MustCompile(`pid (\d+)`).FindAllStringSubmatch(folder.Read("journal"), -1)
		Expect(pids).To(HaveLen(len(played)))
		for _, match := range pids {
			pid, _ := strconv.Atoi(match[1])
			Expect(process.PidExists(int32(pid))).To(BeFalse())
		}
	})
})

var _ = It("fails a game that goes wrong just after its last answer", func() {
	late := func(what string) string { return fmt.Sprintf("call { name = \"late/%s\" }\n", what) }
	// The long settle is for a busy machine.
	campaign := faulty("settle = \"1s\"\nstep_timeout = \"4s\"\nignore_errors = [\"known\"]") + `lease "all" { allow = ["call"] }` + "\n" +
		scenario("window", "window \"all\" {\n"+late("error")+"}") + scenario("teardown", "tools {}\nteardown {\n"+late("error")+"}")
	for _, what := range []string{"quit", "crash"} {
		campaign += scenario("teardown "+what, "tools {}\nteardown {\n"+late(what)+"}")
	}
	for _, what := range strings.Fields("freeze error known script crash quit drop") {
		campaign += scenario(what, late(what))
	}
	folder := project(campaign)
	folder.Expect(1, "campaign.hcl", "--workers", "8")
	played := byName(folder.Report())
	for _, name := range []string{"error", "window", "teardown"} {
		Expect(played[name]).To(failWith("game-error", "no texture"), name)
	}
	Expect(played["script"]).To(failWith("game-error", "Invalid call"))
	Expect(played["crash"]).To(failWith("crashed", "70"))
	Expect(played["quit"]).To(failWith("crashed", "exit status 0"))
	Expect(played["teardown crash"]).To(failWith("crashed", "70"))
	Expect(played["teardown quit"].Status).To(Equal(reporters.Passed))
	Expect(played["drop"]).To(failWith("disconnected", "closed"))
	Expect(played["freeze"]).To(failWith("frozen", "no longer responds"))
	Expect(played["known"].Error).To(BeNil())
	Expect(notes(played["known"])).To(ConsistOf("known: no sound"))
})

var _ = It("loses nothing to a flood, or names the limit", func() {
	campaign := faulty(`ignore_errors = ["known"]`) + scenario("loop", call("c", "game/loop", "{}"))
	for _, what := range strings.Fields("repeated different events deep") {
		campaign += scenario(what, call("c", "flood/"+what, "{}")+assert(`none(events, .channel == "game/lost")`))
	}
	folder := project(campaign)
	folder.Capped(1, "campaign.hcl")
	played := byName(folder.Report())
	Expect(played["repeated"]).To(failWith("game-error", "null pawn"))
	Expect(played["different"]).To(failWith("limit-exceeded", "more than 1000 different errors"))
	Expect(played["events"]).To(failWith("limit-exceeded", "32 MiB"))
	Expect(played["deep"]).To(failWith("protocol-error", "depth"))
	Expect(played["loop"]).To(failWith("bad-arguments", "reference cycle"))
})

var _ = DescribeTable("a huge file is refused", func(code int, limit string, args ...string) {
	folder := project(fmt.Sprintf("game \"g\" {\nengine = \"gabp\"\naddress = %q\ntoken_file = \"huge\"\n}\n", listen().Addr()) + scenario("s", "tools {}"))
	folder.Write("huge", "")
	Expect(os.Truncate(folder.Path("huge"), 2<<30)).To(Succeed())
	Expect(folder.Capped(code, args...).Output()).To(ContainSubstring("larger than " + limit))
},
	Entry("as a token_file", 3, "64 MiB", "campaign.hcl"),
	Entry("as a transcript", 2, "64 MiB", "conform", "gabp", "--transcript", "huge"),
	Entry("as a GABS configuration", 2, "16 MiB", "games", "import", "huge"),
)

var _ = Describe("the demo", func() {
	demo := func() string { return filepath.Join(clitest.Root(), "campaigns", "demo.hcl") }

	It("passes, and fails on each planted bug", func() {
		bugs := map[string]OmegaMatcher{
			"blocked-path": failWith("not-arrived", `"Props/Chest"`),
			"game-error":   failWith("game-error", "door_creak.ogg"),
			"crash":        failWith("crashed", "exit status 2"),
			"freeze":       failWith("frozen", "choose"),
		}
		folder := clitest.NewProject(nil)
		planted := func(bug string) *gexec.Session {
			return folder.Start(demo(), "--var", "bug="+bug, "--run", "brewer", "--out", bug)
		}
		// A freeze takes its time limit to show, so the others are played meanwhile.
		freeze := planted("freeze")
		folder.Expect(0, demo())
		Expect(folder.Report().Totals.Passed).To(Equal(3))
		for _, bug := range []string{"blocked-path", "game-error", "crash", "freeze"} {
			run := freeze
			if bug != "freeze" {
				run = planted(bug)
			}
			Expect(clitest.Finish(run).Code).To(Equal(1), bug)
			Expect(folder.ReportIn(bug).Scenarios).To(ConsistOf(bugs[bug]))
		}
	})

	It("has a RimWorld counterpart that passes check", func() {
		clitest.NewProject(nil).Expect(0, "check", filepath.Join(clitest.Root(), "campaigns", "rimworld.hcl"))
	})
})
