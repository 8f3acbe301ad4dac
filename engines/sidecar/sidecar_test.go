package sidecar_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"

	tug "github.com/brewrun/brewrun/campaigns/tug/engine"
	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sidecar"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

func TestSidecar(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "sidecar")
}

// rig launches Tug in this process, over a real socket, and records the calls and their results.
type rig struct {
	tug.Options
	sidecar.Config
	// cutAt hangs up in the middle of the engine's nth line.
	cutAt int

	net.Conn
	socket string
	done   chan struct{}
	mu     sync.Mutex
	lines  int
	heard  strings.Builder
	said   strings.Builder
}

func (r *rig) Launch(ctx context.Context, options engines.LaunchOptions) (engines.Process, error) {
	r.socket, r.done = options.Env[wire.SocketVariable], make(chan struct{})
	go func() {
		defer close(r.done)
		var err error
		if r.Conn, err = wire.Dial(ctx, r.socket); err == nil {
			_ = tug.Play(r, r.Options)
		}
	}()
	return nil, nil
}

func (r *rig) Read(data []byte) (int, error) {
	n, err := r.Conn.Read(data)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.heard.Write(data[:n])
	return n, err
}

func (r *rig) Write(data []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.lines++; r.lines == r.cutAt {
		_, _ = r.Conn.Write(data[:len(data)/2])
		return 0, r.Close()
	}
	r.said.Write(data)
	return r.Conn.Write(data)
}

// calls is every call and every result of one, once the engine has finished.
func (r *rig) calls() string {
	<-r.done
	r.mu.Lock()
	defer r.mu.Unlock()
	var kept strings.Builder
	keepLines(&kept, r.heard.String(), `{"op":"call"`)
	keepLines(&kept, r.said.String(), `{"op":"result"`)
	return kept.String()
}

func keepLines(kept *strings.Builder, text, prefix string) {
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, prefix) {
			kept.WriteString(line)
		}
	}
}

type game interface {
	engines.Session
	engines.Observer
	engines.Chooser
	engines.Advancer
	engines.Ticker
	engines.StateReader
	engines.Dumper
	engines.EventReader
	engines.Snapshotter
	engines.Restarter
	engines.Caller
	engines.Seated
	engines.FaultReporter
}

func (r *rig) open(ctx context.Context) (game, error) {
	r.CallTimeout = engines.Duration(time.Minute)
	session, err := r.Open(ctx, engines.Start{Launcher: r, Conceal: func(string) {}})
	opened, _ := session.(game)
	return opened, err
}

func (r *rig) start(ctx context.Context) game {
	GinkgoHelper()
	g, err := r.open(ctx)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(g.Close)
	return g
}

func pull(ctx context.Context, g game, strength any) error {
	return g.Choose(ctx, engines.Choice{Label: "pull"}, map[string]any{"strength": strength})
}

func advance(ctx context.Context, g game, ticks int) error {
	return g.Advance(ctx, engines.Span{Ticks: ticks})
}

// script pulls at odd moments, so that its steps straddle the engine's requests, and plays to the end.
func (r *rig) script(ctx context.Context, idle time.Duration) (string, error) {
	g, err := r.open(ctx)
	if err != nil {
		return "", err
	}
	var seen strings.Builder
	for _, ticks := range []int{1, 2, 3, 100} {
		time.Sleep(idle)
		err = errors.Join(err, pull(ctx, g, 1), advance(ctx, g, ticks))
		state, stateErr := g.State(ctx, nil)
		fmt.Fprintln(&seen, state)
		err = errors.Join(err, stateErr)
	}
	time.Sleep(idle)
	report, reportErr := g.Dump(ctx, "report", "")
	fmt.Fprintln(&seen, report)
	return seen.String(), errors.Join(err, reportErr, g.Close(ctx))
}

func hasCode(code engines.Code, message string) OmegaMatcher {
	return WithTransform(func(err error) *engines.Error { return engines.AsError(err, "") }, And(HaveField("Code", code), HaveField("Message", ContainSubstring(message))))
}

var _ = Describe("a script under the engine's clock", func() {
	var wantSeen, wantCalls string

	BeforeEach(func(ctx SpecContext) {
		if wantCalls != "" {
			return
		}
		r := &rig{}
		seen, err := r.script(ctx, 0)
		Expect(seen, err).To(HaveSuffix("map[outcome:loss rope:-10 tick:14]\nmap[outcome:loss]\n"))
		wantSeen, wantCalls = seen, r.calls()
		Expect(wantCalls).To(ContainSubstring(`"data":{"tick":14}`))
	})

	same := func(ctx context.Context, r *rig, idle time.Duration) error {
		seen, err := r.script(ctx, idle)
		if err == nil && (seen != wantSeen || r.calls() != wantCalls) {
			err = fmt.Errorf("with %+v the calls or results differ:\n%s", r.Options, seen)
		}
		return err
	}

	It("H18: makes the same calls for 1 or 4 ticks at a time, quickly or slowly, over 100 repeats", func(ctx SpecContext) {
		var runs errgroup.Group
		runs.SetLimit(8)
		for i := range 100 {
			runs.Go(func() error {
				return same(ctx, &rig{Options: tug.Options{Ticks: 1 + i%2*3, Pace: time.Duration(i/2%2) * 3 * time.Millisecond}}, 0)
			})
		}
		Expect(runs.Wait()).To(Succeed())
	})

	It("H18: keeps an engine alive for longer than it would wait, and loses no tick", func(ctx SpecContext) {
		const patience = 2 * time.Second
		r := &rig{Options: tug.Options{Ticks: 4, Pace: 10 * time.Millisecond, Patience: patience}, Config: sidecar.Config{KeepAlive: engines.Duration(20 * time.Millisecond)}}
		Expect(same(ctx, r, 50*time.Millisecond)).To(Succeed())

		g := (&rig{Options: r.Options, Config: r.Config}).start(ctx)
		time.Sleep(patience + 200*time.Millisecond)
		Expect(advance(ctx, g, 2)).To(Succeed())
		Expect(g.State(ctx, nil)).To(HaveKeyWithValue("tick", 2))
	})

	It("H17: fails promptly, and leaves no socket, wherever the engine hangs up", func(ctx SpecContext) {
		lines := strings.Count(wantCalls, `{"op":"result"`)
		for cut := 1; cut <= lines; cut++ {
			r := &rig{cutAt: cut}
			_, err := r.script(ctx, 0)
			Expect(err).To(hasCode(engines.CodeDisconnected, "closed the connection"), "at line %d", cut)
			Expect(filepath.Dir(r.socket)).NotTo(BeAnExistingFile())
		}
	}, SpecTimeout(3*time.Minute))

	It("tells the engine of the end only when it is closed", func(ctx SpecContext) {
		r := &rig{}
		g := r.start(ctx)
		Expect(advance(ctx, g, 99)).To(Succeed())
		Expect(advance(ctx, g, 1)).To(hasCode(engines.CodeRejected, "ended at tick 10"))
		Expect(g.Observe(ctx)).To(HaveField("Choices", BeEmpty()))
		Expect(g.Dump(ctx, "match", "")).To(HaveKeyWithValue("ranks", map[string]any{"north": 2, "south": 1}))
		Expect(g.Close(ctx)).To(Succeed())
		r.calls()
		Expect(r.heard.String()).To(MatchRegexp(`"kind":"ended".*\n{"op":"result".*"tick":10}}\n`))
	})
})
