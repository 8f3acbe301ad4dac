package sidecar_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	tug "github.com/brewrun/brewrun/campaigns/tug/engine"
	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/conformance/sidecar"
	"github.com/brewrun/brewrun/conformance/table"
	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

func TestSidecar(t *testing.T) { clitest.RunSuite(t, "sidecar conformance") }

// inProcess is a copy of Tug that runs in a goroutine.
type inProcess struct {
	engines.Process
	exited chan struct{}
}

func (inProcess) Exited() <-chan struct{}      { return nil }
func (p inProcess) Stop(context.Context) error { <-p.exited; return nil }

func judge(ctx context.Context, id string, game tug.Options, options sidecar.Options) conformance.Result {
	suite := sidecar.Suite(options)
	engine, err := suite.Open(ctx, conformance.Target{Conceal: func(string) {}, Launch: func(_ context.Context, launch engines.LaunchOptions) (conformance.Process, error) {
		process := inProcess{exited: make(chan struct{})}
		go func() {
			defer close(process.exited)
			if conn, err := wire.Dial(ctx, launch.Env[wire.SocketVariable]); err == nil {
				_ = tug.Play(conn, game)
			}
		}()
		return process, nil
	}})
	Expect(err).NotTo(HaveOccurred())
	defer engine.Close()
	return suite.Checks[slices.IndexFunc(suite.Checks, func(check sidecar.Check) bool { return check.ID == id })].Judge(ctx, engine)
}

func patient(id string) sidecar.Options {
	options := sidecar.Options{CallTimeout: clitest.Patience, CloseTimeout: clitest.Patience}
	if id == "E24" {
		var err error
		options.Transcript, err = sidecar.ReadTranscript(clitest.Data("playerthree/tug.transcript.jsonl"))
		Expect(options.Transcript, err).To(HaveLen(749))
	}
	return options
}

var checks = sidecar.Suite(sidecar.Options{}).Checks

// complaints are what each check must say of its planted fault.
var complaints = []string{
	`protocol "2"`, `"teleport" is unknown`, "did not wait for ready", "no call is waiting on", "failed with engine_error",
	"must give unknown_method", "error too_large", "after a push", "a tick of at least 1", "observe.wind",
	"the manifest's errors", "changed its source", "looking again", "one match shows", "changed the first",
	"must give invalid", "closed the connection", "after ended", `"result" instead of closing`, "did not close",
	"did not send bad_frame", "an unknown op", `"hello" instead of closing`, "line 1:", `must give {"rope":9`,
}

var _ = Describe("the checks for engines", func() {
	DescribeTable("pass Tug of War", func(ctx SpecContext, check sidecar.Check) {
		result := judge(ctx, check.ID, tug.Options{}, patient(check.ID))
		Expect(result.Status).To(Equal(conformance.Pass), result.Message)
	}, table.Entries(checks))

	DescribeTable("pass it with its extras", func(ctx SpecContext, check sidecar.Check) {
		result := judge(ctx, check.ID, tug.Options{Extras: true}, patient(check.ID))
		Expect(result.Status).To(Equal(conformance.Pass), result.Message)
	}, table.Entries(checks[8:16]))

	DescribeTable("each catch a planted fault", func(ctx SpecContext, check sidecar.Check) {
		at := slices.IndexFunc(checks, func(other sidecar.Check) bool { return other.ID == check.ID })
		game, options := tug.Options{Fault: tug.Faults[at], Extras: check.ID == "E12"}, patient(check.ID)
		switch check.ID {
		case "E5":
			game.Pace = time.Hour
		case "E20":
			options.CallTimeout = 2 * time.Second
		}
		result := judge(ctx, check.ID, game, options)
		Expect(result.Message).To(ContainSubstring(complaints[at]))
		Expect(result.Status).To(Equal(map[conformance.Level]conformance.Status{conformance.Must: conformance.Fail, conformance.Should: conformance.Warning}[check.Level]))
		Expect(result.Frames).NotTo(BeEmpty())
	}, table.Entries(checks))

	It("read a transcript as editors save it, and name a bad line", func() {
		path := filepath.Join(GinkgoT().TempDir(), "t.jsonl")
		good := "\uFEFF" + strings.Repeat(`{"from":"host","op":"ready"}`+"\r\n", 2)
		Expect(os.WriteFile(path, []byte(good), 0o600)).To(Succeed())
		Expect(sidecar.ReadTranscript(path)).To(HaveLen(2))
		Expect(os.WriteFile(path, []byte(good+"{}"), 0o600)).To(Succeed())
		Expect(sidecar.ReadTranscript(path)).Error().To(MatchError(ContainSubstring("t.jsonl:3:")))
	})
})
