package soak_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/reporters"
)

var _ = Describe("the soak's checks", func() {
	var r *round
	// caught checks what was found since it was last called.
	caught := func(checks ...string) {
		GinkgoHelper()
		for _, check := range checks {
			Expect(r.flaws).To(ContainElement(HaveField("Check", check)))
		}
		r.flaws = nil
	}

	BeforeEach(func() {
		sandbox := cellar()
		sandbox.lap, sandbox.finale = []move{walk("Props/Cask")}, []move{walk("Props/Chest")}
		r = newSoak(sandbox).newRound(plan{kind: campaign, games: []game{sandbox}, fault: noFault})
		DeferCleanup(r.conclude)
	})

	It("catch wrong verdicts and missing reports", func() {
		scripts := r.writeCampaign()
		code := r.finish(r.start(r.Command("campaign.hcl")))
		report := r.checkReport(out, code)
		r.judge(report, scripts)
		Expect(r.flaws).To(BeEmpty())

		By("passing as if the game had been killed after its first step")
		first := r.timelines()[report.Scenarios[0].ID][1][1]
		r.fault, r.blow = killGame, &blow{aimed: first, landed: first, scenario: scripts[0].name}
		r.judge(report, scripts)
		caught(falsePass)
		r.judgeSession(report.Scenarios[0])
		caught(falsePass)
		r.judgeAnswers([]answer{{sent: time.Now(), ok: true}})
		caught(falsePass)

		By("passing as if a bug had been planted")
		r.fault, r.blow, r.bug = noFault, nil, "crash"
		r.judge(report, scripts)
		caught(falsePass)

		By("failing for no reason")
		r.bug, report.Scenarios[0].Status = "", reporters.Failed
		r.judge(report, scripts)
		caught(falseFailure)

		Expect(os.Truncate(r.Path(out+"/"+reporters.JUnitFile), 100)).To(Succeed())
		r.checkReport(out, code)
		caught(noReport)
	})

	It("catch a hang, a crash, and an orphan and a file that are left", func() {
		r.patience = 100 * time.Millisecond
		stuck := r.start(exec.Command("sleep", "600"))
		Expect(stuck.Process.Signal(syscall.SIGSTOP)).To(Succeed())
		r.finish(stuck)
		caught(hang)

		<-r.start(exec.Command("sh", "-c", `echo "panic: planted"; setsid sleep 600 &`)).exited
		Expect(os.Mkdir(filepath.Join(r.temp(), "left"), 0o700)).To(Succeed())
		r.checkRemains()
		caught(leakedProcess, leakedFile, crash)
	})

	It("catch what a host keeps for an agent that has not left", func() {
		h := r.soak.startHost()
		relay, call, hangUp := r.startAgent(h.round, "--join")
		call("games_start", args{"game": "cellar"})
		Expect(os.Mkdir(filepath.Join(h.temp(), "left"), 0o700)).To(Succeed())
		r.patience = 0
		r.checkHoldings(h)
		caught(leakedGoroutine, leakedDescriptor, leakedProcess, leakedFile)

		Expect(os.Remove(filepath.Join(h.temp(), "left"))).To(Succeed())
		_ = hangUp()
		h.finish(relay)
		Expect(r.soak.end()).To(BeEmpty())
	})
})
