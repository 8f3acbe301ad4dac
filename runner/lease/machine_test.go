package lease_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"

	"github.com/brewrun/brewrun/runner/lease"
)

var _ = Describe("Leases on one machine", func() {
	BeforeEach(func() { GinkgoT().Setenv("BREWRUN_STATE", GinkgoT().TempDir()) })

	DescribeTable("never let 32 racing clients overlap", func(identity string, count int) {
		var leases []*lease.Lease
		for range count {
			leases = append(leases, lease.New(identity))
		}
		var inside, commands atomic.Int32
		var clients sync.WaitGroup
		for i := range 32 {
			clients.Go(func() {
				defer GinkgoRecover()
				for round := range 4 {
					handle := acquire(leases[i%count], lease.Terms{Holder: fmt.Sprint(i)})
					end := begin(handle)
					Expect(inside.Add(1)).To(BeEquivalentTo(1))
					if round%2 == 0 {
						handle.Release()
					}
					runtime.Gosched()
					commands.Add(1)
					inside.Add(-1)
					end()
					handle.Release()
				}
			})
		}
		clients.Wait()
		Expect(commands.Load()).To(BeEquivalentTo(128))
		Expect(lineUp(leases[0])).To(BeEmpty())
	}, Entry("in memory", "", 1), Entry("through files", "the game", 4))

	holder := func(name string) *gexec.Session {
		cmd := exec.Command(os.Args[0])
		cmd.Env = append(os.Environ(), holdVariable+"="+name)
		_, err := cmd.StdinPipe()
		Expect(err).NotTo(HaveOccurred())
		session, err := gexec.Start(cmd, GinkgoWriter, GinkgoWriter)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func() { <-session.Kill().Exited })
		return session
	}

	It("take turns between processes in order, past a killed holder and a killed waiter", func(ctx context.Context) {
		game := lease.New("the game")
		first := holder("first")
		Eventually(ctx, first).Should(gbytes.Say("holding"))
		doomed := holder("doomed")
		Eventually(ctx, lineUp).WithArguments(game).Should(HaveLen(2))
		ours := join(game, "ours")
		last := holder("last")
		Eventually(ctx, lineUp).WithArguments(game).Should(Equal([]string{"first", "doomed", "ours", "last"}))
		Expect(ours.Position()).To(Equal(2))
		Expect(errorOf(game.Acquire(ctx, lease.Terms{Wait: time.Millisecond}))).
			To(beRefused(fmt.Sprintf(`"first" holds in process %d`, first.Command.Process.Pid)))
		acquire(lease.New("another game"), lease.Terms{}).Release()

		<-doomed.Kill().Exited
		killed := time.Now()
		first.Kill()
		handle, err := ours.Wait(ctx)
		Expect(err).NotTo(HaveOccurred())
		AddReportEntry("hand-over after a kill", time.Since(killed), ReportEntryVisibilityFailureOrVerbose)
		Consistently(last, "50ms").ShouldNot(gbytes.Say("holding"))
		handle.Release()
		Eventually(ctx, last).Should(gbytes.Say("holding"))
	}, SpecTimeout(2*time.Minute))

	It("say so when they have nowhere to meet", func() {
		file := filepath.Join(lease.StateDir(), "file")
		Expect(os.WriteFile(file, nil, 0o600)).To(Succeed())
		GinkgoT().Setenv("BREWRUN_STATE", file)
		Expect(errorOf(lease.New("the game").Join(lease.Terms{}))).To(beRefused("cannot take turns"))
	})
})
