//go:build unix

package launch_test

import (
	"os"
	"path/filepath"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/runner/launch"
)

var _ = Describe("Hooks", func() {
	It("run once around the game, knowing its name but neither port nor token", func() {
		GinkgoT().Setenv("GABP_TOKEN", "inherited")
		note := `echo "$GABS_GAME_ID$GABP_TOKEN$GABP_SERVER_PORT" >>order`
		p := finish(game(`echo game >>order`, "before_start", note, "after_exit", note))
		Expect(p.Stop(background)).To(Succeed())
		Expect(p.Kill(background)).To(Succeed())
		Expect(words("order")).To(Equal([]string{"cellar", "game", "cellar"}))
		Expect(refusal(game(idle, "before_start", "echo "+engines.TokenPlaceholder))).To(MatchError(ContainSubstring("only to the game")))
	})

	It("keep what before_start leaves running for as long as the game", func() {
		p := start(game(idle, "before_start", `sh -c '`+idle+`' &`))
		Eventually(alive).Should(HaveLen(2))
		Expect(p.Stop(background)).To(Succeed())
		Expect(alive()).To(BeEmpty())
	})

	It("prevent the start when before_start fails", func() {
		failure := refusal(game(`echo game >>order`, "before_start", `echo no disk; exit 2`, "after_exit", `echo after >>order`))
		Expect(failure).To(MatchError("the before_start hook failed: exit status 2"))
		Expect(failure.Detail).To(Equal("no disk"))
		Expect(words("order")).To(BeEmpty())
	})

	It("undo before_start when the game cannot start", func() {
		spec := game("", "after_exit", `echo after >>order`)
		spec.Argv = []string{"no-such-game"}
		Expect(refusal(spec)).To(MatchError(ContainSubstring("not on PATH")))
		Expect(words("order")).To(ConsistOf("after"))
	})

	It("are ended, children included, when they overrun", func() {
		spec := game(idle)
		spec.Hooks["before_start"] = engines.Hook{Command: shell(`sh -c '` + idle + `' & wait`), Timeout: engines.Duration(200 * time.Millisecond)}
		Expect(refusal(spec)).To(MatchError("the before_start hook did not finish in 200ms"))
		Expect(alive()).To(BeEmpty())
	})

	DescribeTable("that fail are reported, and the game still ends", func(hook string) {
		p := start(game(idle, hook, `exit 5`))
		Eventually(alive).Should(HaveLen(1))
		Expect(p.Stop(background)).To(MatchError("the " + hook + " hook failed: exit status 5"))
		Expect(alive()).To(BeEmpty())
	}, Entry(nil, "stop"), Entry(nil, "kill"), Entry(nil, "after_exit"))

	Describe("for a game that runs elsewhere, as in a container", func() {
		container := func(stop string) engines.LaunchSpec {
			write("running", "")
			spec := game(`true`, "status", `test -e running; s=$?; echo $s >>polls; exit $s`, "stop", `echo stop >>order; `+stop, "kill", `echo kill >>order; rm -f running`)
			spec.Grace = engines.Duration(100 * time.Millisecond)
			return spec
		}

		It("follow it by the status hook", func() {
			p := start(container(""))
			Eventually(words).WithArguments("polls").Should(ContainElements("0", "0"))
			Expect(p.Exited()).NotTo(BeClosed())
			Expect(os.Remove(filepath.Join(dir, "running"))).To(Succeed())
			Eventually(p.Exited()).Should(BeClosed())
		})

		It("take the status hook's own exit statuses", func() {
			spec := game(`true`)
			spec.Hooks["status"] = engines.Hook{Command: shell(`echo >>polls x; test $(wc -l <polls) -gt 2 || exit 1`), RunningCodes: []int{1}, StoppedCodes: []int{0}}
			finish(spec)
			Expect(words("polls")).To(HaveLen(3))
		})

		It("stop it by the stop hook alone", func() {
			spec := container(`rm running`)
			spec.Grace = engines.Duration(time.Hour)
			Expect(start(spec).Stop(background)).To(Succeed())
			Expect(words("order")).To(Equal([]string{"stop"}))
		})

		It("go on to the kill hook when it stays", func() {
			Expect(start(container("")).Stop(background)).To(Succeed())
			Expect(words("order")).To(Equal([]string{"stop", "kill"}))
		})

		It("go straight to the kill hook on Kill", func() {
			Expect(start(container("")).Kill(background)).To(Succeed())
			Expect(words("order")).To(Equal([]string{"kill"}))
		})

		It("call it an error when the status hook never says that it has gone", func() {
			DeferCleanup(func(usual time.Duration) { *launch.KillTimeout = usual }, *launch.KillTimeout)
			*launch.KillTimeout = time.Second
			p := start(game(`true`, "status", `exit 2`, "kill", `true`))
			Expect(p.Kill(background)).To(MatchError(ContainSubstring("does not say that cellar has stopped")))
		})
	})
})
