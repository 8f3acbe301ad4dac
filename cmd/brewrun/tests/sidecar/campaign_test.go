package sidecar_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

const advancing = `scenario "s" {
  advance { ticks = 6 }
}`

// newSocket is a path that is short enough for a socket.
func newSocket() string {
	GinkgoHelper()
	if runtime.GOOS == "windows" {
		Skip("a named pipe cannot be awaited as a file")
	}
	dir, err := os.MkdirTemp("", "b")
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(os.RemoveAll, dir)
	return filepath.Join(dir, "s")
}

// startByHand runs Tug until it loses its host, or finds none.
func startByHand(socket string, args ...string) {
	game := exec.Command(tug, args...)
	game.Env = append(os.Environ(), "PLAYERTHREE_SIDECAR_SOCKET="+socket)
	_ = game.Run()
}

var _ = Describe("a sidecar campaign", func() {
	It("plays the sample, with its exact ropes and ticks", func() {
		folder := clitest.NewProject(nil)
		folder.Expect(0, sample(), "--var", command(tug, "--pace", "0", "--ticks", "4"))
		Expect(folder.Report().Totals.Passed).To(Equal(8))
	})

	It("H1: plays the starter on a game that spawns its sidecar", func() {
		folder := clitest.NewProject(nil)
		folder.Expect(0, "init", "sidecar")
		spawning := fmt.Sprintf(`%q, "--", brewrun.executable, "sidecar", "--stdio", "--port", "0"`, tug)
		folder.Write("campaign.hcl", strings.Replace(folder.Read("campaign.hcl"), `"./game"`, spawning, 1))
		folder.Expect(0, "campaign.hcl")

		alone := folder.Expect(2, "sidecar", "--stdio")
		Expect(alone.Stdout).To(BeEmpty())
		Expect(alone.Stderr).To(ContainSubstring("PLAYERTHREE_SIDECAR_SOCKET is not set"))
	})

	It("plays every scenario on one game that was started by hand, even after a failure", func() {
		socket := newSocket()
		folder := clitest.NewProject(map[string]string{"campaign.hcl": fmt.Sprintf(`
game "tug" {
  engine  = "sidecar"
  address = %q
  reset {
    restart {}
  }
}
scenario "s" {
  for_each = { a = 11, b = 3 }
  wait { until = "state.tick == each.value" }
}`, socket)})
		run := folder.Start("campaign.hcl")
		Eventually(func() (os.FileInfo, error) { return os.Stat(socket) }).Should(HaveField("Mode()", os.ModeSocket|0o600))
		startByHand(socket)
		Expect(clitest.Finish(run).Code).To(Equal(1))
		Expect(folder.Report().Totals).To(And(HaveField("Failed", 1), HaveField("Passed", 1)))
	})

	DescribeTable("fails with a report, on a game that", func(fault, code, message string) {
		folder := project(`"--fault", "`+fault+`"`, "", advancing)
		if fault == "freeze" {
			folder.Write("campaign.hcl", strings.Replace(folder.Read("campaign.hcl"), `"1m"`, `"2s"`, 1))
		}
		folder.Expect(1, "campaign.hcl")
		Expect(folder.Report().Scenarios[0].Error).To(And(HaveField("Code", code), HaveField("Message", ContainSubstring(message))))
		Expect(everything(folder)).NotTo(MatchRegexp(`token is [\w-]{32}`))
	},
		Entry("H17: crashes", "crash", "crashed", "exit status 1"),
		Entry("freezes", "freeze", "frozen", "did not answer"),
		Entry("breaks the protocol", "answers-twice", "protocol-violation", "no call is waiting on"),
		Entry("breaks its manifest", "undeclared-code", "game-error", "the manifest's errors"),
	)

	It("H15: masks a token that the game prints, and spends no tick on a wrong label", func() {
		folder := project("", "", `scenario "s" {
  choose { label = "pul" }
}
scenario "t" {
  wait { until = "state.outcome == 'win'" }
}
scenario "u" {
  choose {
    label    = "pull"
    args     = { strength = 1 }
    rejected = "tired"
  }
}`)
		output := folder.Expect(1, "campaign.hcl").Output()
		Expect(output).To(And(ContainSubstring(`Did you mean "pull"?`), ContainSubstring("The game ended first."), ContainSubstring("was expected to reject it")))
		Expect(folder.Read("brewrun-out/evidence/s/failure-state.json")).To(MatchJSON(`{"tick":0,"rope":0,"outcome":"running"}`))
		Expect(everything(folder)).To(And(ContainSubstring("token is "), Not(MatchRegexp(`token is [\w-]{32}`))))
	})

	It("names a seat that the game does not have, though the game then exits", func() {
		Expect(project("", `seat = "nroth"`, advancing).Expect(2, "campaign.hcl").Stdout).To(ContainSubstring(`"nroth" is not one of north/puller, south/puller`))
	})

	It("refuses up front the steps that the protocol cannot do", func() {
		output := project("", "", `scenario "s" {
  capture {}
  navTo { target = "rope" }
  dump { target = "rope" }
  call { name = "cheat" }
}`).Expect(2, "check", "campaign.hcl").Output()
		Expect(output).To(And(ContainSubstring("cannot do capture"), ContainSubstring("cannot do navTo"), ContainSubstring(`no target "rope"`), ContainSubstring(`no command "cheat"`)))
	})

	It("refuses a step that needs a missing hook before it plays any", func() {
		folder := project("", "", `scenario "dump" {
  advance { ticks = 1 }
  dump { target = "debugView" }
}
scenario "call" {
  advance { ticks = 1 }
  call { name = "forfeit" }
}`)
		Expect(folder.Expect(2, "campaign.hcl").Stdout).To(And(ContainSubstring("no debugView hook"), ContainSubstring("no forfeit hook")))
		Expect(folder.Report().Scenarios).To(HaveEach(HaveField("Steps", Not(ContainElement(HaveField("Step", "advance"))))))
	})

	It("is explored by its intents, into a repro that fails until the bug is fixed", func() {
		folder := project(`"--extras"`, `invariant "holds" { that = "!(state.rope >= 5 && state.tick >= 2)" }`, "")
		folder.Expect(1, "explore", "campaign.hcl", "--budget", "300", "--workers", "1")
		findings := folder.Report().Findings
		Expect(findings).To(ContainElement(And(HaveField("Kind", "invariant"), HaveField("Replay", "confirmed")), &findings))
		repro := "brewrun-out/" + findings[0].Repro
		Expect(folder.Read(repro)).To(And(ContainSubstring(`"pull"`), ContainSubstring("strength")))
		folder.Expect(1, repro, "--out", "again")
	})
})

var _ = Describe("brewrun conform sidecar", func() {
	It("fails an engine that breaks a MUST, with the frames, and skips what it then cannot check", func() {
		folder := clitest.NewProject(nil)
		folder.Expect(1, "conform", "sidecar", "--", tug, "--fault", "unknown-hook")
		Expect(folder.Report().Totals).To(And(HaveField("Passed", 1), HaveField("Failed", 1), HaveField("Skipped", 23)))
		Expect(folder.Read("brewrun-out/evidence/e2/frames.log")).To(ContainSubstring(`"hooks":["teleport"]`))
		Expect(folder.Read("brewrun-out/junit.xml")).To(ContainSubstring("E2 MUST"))
	})

	It("passes one that only earns a warning, through the shim", func() {
		result := clitest.NewProject(nil).Expect(0, "conform", "sidecar", "--run", "^E(9|16|21) ", "--call-timeout", "1m", "--", tug, "--fault", "trusts-arguments", "--", clitest.Binary(), "sidecar")
		Expect(result.Stdout).To(ContainSubstring("warning: E16"))
	})

	It("checks an engine that is started by hand, over several connections", func() {
		socket := newSocket()
		folder := clitest.NewProject(nil)
		run := folder.Start("conform", "sidecar", "--address", socket, "--run", "^E(9|21) ", "--call-timeout", "1m")
		Eventually(func() <-chan struct{} {
			startByHand(socket, "--fault", "closes-silently")
			return run.Exited
		}).WithPolling(100 * time.Millisecond).Should(BeClosed())
		Expect(clitest.Finish(run).Code).To(Equal(1))
		Expect(folder.Report().Totals).To(And(HaveField("Passed", 1), HaveField("Failed", 1)))
		Expect(socket).NotTo(BeAnExistingFile())
	})

	It("gives no verdict on a program that never connects", func() {
		Expect(clitest.NewProject(nil).Expect(3, "conform", "sidecar", "--", tug, "--fault", "nonsense").Stdout).To(ContainSubstring("there is no fault"))
	})
})

var _ = Describe("upstream's Node engine", func() {
	It("plays the sample campaign, and replays the transcript", func() {
		node, mock := clitest.Program("node"), clitest.Peer("playerthree/mock-engine.mjs")
		// It is written for Node 22, and this is all that it lacks on Node 20.
		const lacking = "--import=data:text/javascript,Promise.withResolvers||=()=>{const r={};r.promise=new Promise((resolve,reject)=>Object.assign(r,{resolve,reject}));return r}"
		folder := clitest.NewProject(nil)
		folder.Env = []string{"TMPDIR=" + folder.Dir} // where it leaves its token
		folder.Expect(0, sample(), "--var", command(node, lacking, mock), "--run", "^(three pulls|pulling)")
		folder.Expect(0, "conform", "sidecar", "--run", "^E24", "--transcript", clitest.Data("playerthree/tug.transcript.jsonl"), "--", node, lacking, mock)
	})
})
