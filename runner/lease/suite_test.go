package lease_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"testing"
	"testing/synctest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/runner/lease"
)

const holdVariable = "LEASE_TEST_HOLD"

var suite *testing.T

func TestLease(t *testing.T) {
	if name := os.Getenv(holdVariable); name != "" {
		if _, err := lease.New("the game").Acquire(t.Context(), lease.Terms{Holder: name}); err != nil {
			t.Fatal(err)
		}
		fmt.Println("holding")
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	suite = t
	RegisterFailHandler(Fail)
	RunSpecs(t, "lease")
}

// onFakeTime runs a spec's body on a clock that jumps whenever everything is blocked.
func onFakeTime(body func()) func() {
	return func() {
		var failure error
		synctest.Test(suite, func(*testing.T) { failure = InterceptGomegaFailure(body) })
		Expect(failure).NotTo(HaveOccurred())
	}
}

func acquire(l *lease.Lease, terms lease.Terms) *lease.Handle {
	handle, err := l.Acquire(context.Background(), terms)
	ExpectWithOffset(1, err).NotTo(HaveOccurred())
	return handle
}

func join(l *lease.Lease, holder string) *lease.Ticket {
	ticket, err := l.Join(lease.Terms{Holder: holder})
	ExpectWithOffset(1, err).NotTo(HaveOccurred())
	return ticket
}

func begin(handle *lease.Handle) func() {
	end, err := handle.Begin(context.Background())
	ExpectWithOffset(1, err).NotTo(HaveOccurred())
	return end
}

// lineUp names the holder and then the waiters.
func lineUp(l *lease.Lease) []string {
	names := []string{}
	if status := l.Status(); status.Holder != nil {
		names = append(names, status.Holder.Holder)
		for _, waiter := range status.Queue {
			names = append(names, waiter.Holder)
		}
	}
	return names
}

func beRefused(message string) OmegaMatcher {
	return And(MatchError(ContainSubstring(message)), HaveField("Code", engines.CodeLease))
}

func errorOf[T any](_ T, err error) error { return err }
