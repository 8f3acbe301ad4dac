//go:build unix

package launch_test

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/engines"
)

const (
	stubborn = `trap '' TERM; ` + idle
	// escapee is orphaned in a session of its own, and prints nowhere.
	escapee = `(setsid sh -c '` + idle + `' >/dev/null 2>&1 &); `
)

var _ = Describe("Stopping a game", func() {
	patientGame := func(script string, hooks ...string) engines.LaunchSpec {
		spec := game(script, hooks...)
		spec.Grace = engines.Duration(time.Hour)
		return spec
	}

	It("asks first, and waits no longer than the game needs", func() {
		p := start(patientGame(`trap 'echo saved; exit 7' TERM; sh -c '` + idle + `' & wait`))
		Eventually(alive).Should(HaveLen(1))
		Expect(p.Stop(background)).To(Succeed())
		Expect(p.ExitStatus()).To(Equal("exit status 7"))
		Expect(p.LogTail()).To(HaveSuffix("saved"))
		Expect(p.Stop(background)).To(Succeed())
	})

	It("wakes a suspended game to ask it", func() {
		p := start(patientGame(idle))
		Eventually(alive).Should(HaveLen(1))
		Expect(syscall.Kill(alive()[0], syscall.SIGSTOP)).To(Succeed())
		Expect(p.Stop(background)).To(Succeed())
		Expect(p.ExitStatus()).To(Equal("signal: terminated"))
	})

	It("kills a game that ignores the request, after the grace period", func() {
		spec := game(stubborn)
		spec.Grace = engines.Duration(100 * time.Millisecond)
		p := start(spec)
		Eventually(alive).Should(HaveLen(1))
		asked := time.Now()
		Expect(p.Stop(background)).To(Succeed())
		Expect(time.Since(asked)).To(BeNumerically(">=", spec.Grace))
		Expect(p.ExitStatus()).To(Equal("signal: killed"))
	})

	It("is hurried by Kill", func() {
		p := start(patientGame(stubborn))
		Eventually(alive).Should(HaveLen(1))
		stopped := make(chan error)
		go func() { stopped <- p.Stop(background) }()
		Consistently(stopped, "50ms").ShouldNot(Receive())
		Expect(p.Kill(background)).To(Succeed())
		Expect(<-stopped).To(Succeed())
		Expect(alive()).To(BeEmpty())
	})

	It("still ends the game and runs after_exit when its context has ended", func() {
		p := start(patientGame(stubborn, "after_exit", `echo ran >after`))
		Eventually(alive).Should(HaveLen(1))
		ctx, cancel := context.WithCancel(background)
		cancel()
		Expect(p.Stop(ctx)).To(Succeed())
		Expect(alive()).To(BeEmpty())
		Expect(words("after")).To(ConsistOf("ran"))
	})

	DescribeTable("ends the whole tree", func(script string) {
		if runtime.GOOS != "linux" {
			Skip("needs setsid")
		}
		p := start(game(script + idle))
		Eventually(alive).Should(HaveLen(2))
		Expect(p.Stop(background)).To(Succeed())
		Expect(alive()).To(BeEmpty())
	},
		Entry("a wrapper's child", `sh -c '`+idle+`' & `),
		Entry("an orphan in its own session", escapee),
		Entry("an orphan with no environment", `(env -i sh -c '`+idle+`' >/dev/null 2>&1 &); `),
		Entry("an orphan with neither, which still prints", `(env -i setsid sh -c '`+idle+`' &); `),
		Entry("a child with nothing but its parent", `env -i setsid sh -c '`+idle+`' >/dev/null 2>&1 & `),
	)

	It("follows a game past a wrapper that exits", func() {
		p := start(game(`sh -c '` + idle + `' &`))
		Eventually(alive).Should(HaveLen(1))
		Consistently(p.Exited(), "100ms").ShouldNot(BeClosed())
		Expect(syscall.Kill(alive()[0], syscall.SIGKILL)).To(Succeed())
		Eventually(p.Exited()).Should(BeClosed())
		Expect(p.ExitStatus()).To(ContainSubstring("its launcher exited"))
	})

	It("leaves an identical game and an identical stranger alone", func() {
		first, second := start(game(idle)), start(game(idle))
		stranger := exec.Command("/bin/sh", "-c", idle)
		stranger.Dir = dir
		Expect(stranger.Start()).To(Succeed())
		DeferCleanup(func() { _ = stranger.Process.Kill(); _ = stranger.Wait() })
		Eventually(alive).Should(HaveLen(3))
		Expect(first.Kill(background)).To(Succeed())
		Expect(alive()).To(ConsistOf(second.PIDs()[0], stranger.Process.Pid))
	})

	const victimFolder = "LAUNCH_TEST_VICTIM"
	It("is done by the watchdog when the launching process is killed", func() {
		if folder := os.Getenv(victimFolder); folder != "" {
			dir = folder
			<-start(game(escapee+stubborn, "before_start", `sh -c '`+idle+`' &`, "kill", `echo kill >>hooks`, "after_exit", `echo after >>hooks`)).Exited()
			return
		}
		clitest.Program("setsid")
		victim := exec.Command(os.Args[0], "-ginkgo.focus=by the watchdog")
		victim.Env = append(os.Environ(), victimFolder+"="+dir, "TMPDIR="+dir)
		victim.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		Expect(victim.Start()).To(Succeed())
		DeferCleanup(func() { _ = victim.Process.Kill(); _ = victim.Wait() })
		Eventually(alive).Should(HaveLen(3))
		Expect(syscall.Kill(-victim.Process.Pid, syscall.SIGKILL)).To(Succeed())
		Eventually(alive).Should(BeEmpty())
		Eventually(words).WithArguments("hooks").Should(Equal([]string{"kill", "after"}))
	})
})
