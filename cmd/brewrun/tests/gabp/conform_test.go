package gabp_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/engines/gabp/server"
	"github.com/brewrun/brewrun/reporters"
)

// graded lists the checks of a run by what they found.
func graded(report reporters.Report) map[string][]string {
	found := map[string][]string{}
	for _, played := range report.Scenarios {
		found[played.Properties["result"]] = append(found[played.Properties["result"]], played.Properties["check"])
	}
	return found
}

var _ = Describe("brewrun conform gabp", func() {
	var folder *clitest.Project
	BeforeEach(func() { folder = clitest.NewProject(nil) })
	conform := func(code int, args ...string) clitest.Result {
		GinkgoHelper()
		return folder.Expect(code, append([]string{"conform", "gabp"}, args...)...)
	}

	It("passes the sandbox on every check, with none skipped", func() {
		result := conform(0, "--strict", "--call-timeout", "1m", "--", clitest.Binary(), "sandbox")
		Expect(graded(folder.Report())).To(And(HaveLen(1), HaveKeyWithValue("pass", HaveLen(81))))
		Expect(result.Stdout).To(And(ContainSubstring("works with brewrun: yes"), ContainSubstring("works with GABS: yes")))
		Expect(folder.Read("brewrun-out/junit.xml")).To(ContainSubstring("frame.length MUST"))
		Expect(folder.Path("brewrun-out/index.html")).To(BeARegularFile())
	})

	It("grades a bridge on its standard streams", func() {
		conform(0, "--stdio", "--strict", "--run", `^(frame.no-type|env.parse|auth.[^c]|net.many)`, "--", clitest.Binary(), "sandbox")
		Expect(graded(folder.Report())).To(Equal(map[string][]string{
			"pass": {"frame.no-type", "env.parse", "auth.bad-token", "auth.first", "auth.no-leak"}, "skip": {"auth.isolation", "net.many"},
		}))
		chatty := fmt.Sprintf(`echo "Loading level"; exec %q sandbox`, clitest.Binary())
		Expect(conform(1, "--stdio", "--run", "frame.length", "--", clitest.Program("sh"), "-c", chatty).Stdout).To(ContainSubstring("Loading level"))
		Expect(conform(3, "--stdio", "--", "sh", "-c", "true").Stdout).To(ContainSubstring("did not answer"))
	})

	It("finds Lib.GAB's known faults, and no others", func() {
		result := conform(1, "--call-timeout", "4s", "--echo", `host/echo={"text":"hi","number":2}`, "--sleep", "host/sleep",
			"--signal", "host/signal", "--raise", "host/raise", "--", clitest.Peer("libgab/bridge"))
		found := graded(folder.Report())
		certain := slices.DeleteFunc(found["fail"], func(id string) bool { return id == "frame.atomic" }) // a race
		Expect(certain).To(ConsistOf("frame.utf8-in", "env.version", "env.validate", "hello.params", "err.params", "tools.shape", "tools.validate"))
		Expect(found["warning"]).To(ConsistOf("frame.bad-header", "env.xor", "env.parse", "auth.codes", "cap.core", "tools.closed", "tools.filter", "tools.unknown"))
		Expect(found["skip"]).To(HaveEach(MatchRegexp(`^(res|state|playtest)\.`)))
		Expect(result.Stdout).To(And(ContainSubstring("works with brewrun: yes\n"), ContainSubstring("works with GABS: yes, but text that is not ASCII")))
		Expect(folder.Read("brewrun-out/evidence/env-version/frames.log")).To(And(ContainSubstring(`"v":"gabp/2"`), ContainSubstring(`"token":"***"`)))
	})

	It("sees a token that the game prints", func() {
		script := fmt.Sprintf(`echo "token $GABP_TOKEN"; exec %q sandbox`, clitest.Binary())
		Expect(conform(1, "--strict", "--run", "no-leak", "--", clitest.Program("sh"), "-c", script).Stdout).To(ContainSubstring("printed the token"))
		Expect(conform(0, "--run", "no-leak", "--", "sh", "-c", script).Output()).
			To(And(MatchRegexp(`\? auth.no-leak .*\(warning: the game printed the token\)`), ContainSubstring("PASSED: 1 warned"), Not(ContainSubstring("✓"))))
	})

	It("grades a running bridge with the token in the environment, and only with the right one", func() {
		address := standIn(func(*server.Server) {})
		Expect(conform(2, "--address", address).Output()).To(ContainSubstring("needs its token"))
		folder.Env = []string{"GABP_TOKEN=wrong" + standInToken}
		Expect(conform(3, "--address", address).Output()).To(ContainSubstring("refused the token"))
		folder.Env = []string{"GABP_TOKEN=" + standInToken}
		Expect(conform(1, "--address", address, "--run", "^hello").Output()).To(ContainSubstring("result.agentId"))
		Expect(graded(folder.Report())["pass"]).To(ConsistOf("hello.ok", "hello.params"))
		Expect(folder.Read("brewrun-out/events.jsonl")).NotTo(ContainSubstring(standInToken))
	})

	It("gives no grade to a game that never listens", func() {
		Expect(conform(3, "--", clitest.Binary(), "version").Output()).To(And(ContainSubstring("exited before its bridge listened"), Not(ContainSubstring("works with"))))
	})

	It("names a probe that the bridge does not have", func() {
		Expect(conform(2, "--echo", "sandbox/ecko", "--", clitest.Binary(), "sandbox").Output()).To(ContainSubstring("sandbox/echo"))
	})

	It("judges the published vectors as a transcript", func() {
		vectors := &clitest.Project{Dir: clitest.Data("gabp/CONFORMANCE/1.0")}
		for kind, want := range map[string]struct {
			code, count int
			result      string
		}{"valid": {0, 9, "pass"}, "invalid": {1, 8, "fail"}} {
			paths, _ := filepath.Glob(vectors.Path(kind + "/*.json"))
			var transcript strings.Builder
			for _, path := range paths {
				transcript.WriteString(vectors.Read(kind + "/" + filepath.Base(path)))
			}
			folder.Write("messages.json", "\uFEFF"+transcript.String())
			Expect(conform(want.code, "--transcript", "messages.json").Output()).NotTo(ContainSubstring("a1b2c3d4e5f6"))
			Expect(graded(folder.Report())).To(And(HaveLen(1), HaveKeyWithValue(want.result, HaveLen(want.count))))
		}
	})
})
