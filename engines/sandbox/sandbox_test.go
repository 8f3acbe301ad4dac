package sandbox_test

import (
	"context"
	"encoding/json"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/gabp"
	"github.com/brewrun/brewrun/engines/sandbox"
)

func TestSandbox(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "sandbox")
}

type game interface {
	engines.Observer
	engines.StateReader
	engines.Chooser
	engines.Navigator
	engines.TargetLister
	engines.Snapshotter
	engines.FaultReporter
	engines.Capturer
	engines.Spectator
	engines.Orbiter
	engines.LogReader
	engines.Caller
}

var ctx = context.Background()

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

// counted counts the responses that a bridge writes.
type counted struct {
	net.Conn
	responses *atomic.Int32
}

func (c counted) Write(frame []byte) (int, error) {
	if strings.Contains(string(frame[:min(len(frame), 160)]), `"type":"response"`) {
		c.responses.Add(1)
	}
	return c.Conn.Write(frame)
}

func open(bug string) (game, *atomic.Int32) {
	GinkgoHelper()
	running, stop := context.WithCancel(ctx)
	DeferCleanup(stop)
	token, responses := strings.Repeat("a", 64), new(atomic.Int32)
	bridge := sandbox.NewBridge(running, sandbox.Options{Bug: bug, Getenv: func(string) string { return token }})
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	DeferCleanup(listener.Close)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go bridge.ServeStream(running, counted{conn, responses})
		}
	}()
	config := gabp.New().NewConfig().(*gabp.Config)
	config.Address, config.Token = listener.Addr().String(), engines.Secret(token)
	session := must(config.Open(ctx, engines.Start{Conceal: func(string) {}}))
	DeferCleanup(func() error { return session.Close(ctx) })
	Expect(session.(game).Faults(ctx)).To(BeEmpty())
	return session.(game), responses
}

// search tries everything from every state. It returns those that cannot reach the ending, and the errors met.
func search(g game) (stuck []string, faults []engines.Fault) {
	here := func() string { return string(must(json.Marshal(must(g.State(ctx, nil))))) }
	states, saves := []string{here()}, []engines.Snapshot{must(g.Save(ctx))}
	sources := map[string][]string{}
	for i := 0; i < len(states); i++ {
		Expect(len(states)).To(BeNumerically("<", 200))
		try := func(action func()) {
			action()
			faults = append(faults, must(g.Faults(ctx))...)
			next := here()
			if sources[next] = append(sources[next], states[i]); !slices.Contains(states, next) {
				states, saves = append(states, next), append(saves, must(g.Save(ctx)))
			}
			Expect(g.Load(ctx, saves[i])).To(Succeed())
		}
		Expect(g.Load(ctx, saves[i])).To(Succeed())
		for _, choice := range must(g.Observe(ctx)).Choices {
			try(func() { Expect(g.Choose(ctx, choice, nil)).To(Succeed()) })
		}
		for _, target := range must(g.Targets(ctx)) {
			try(func() { Expect(g.NavTo(ctx, engines.Destination{Target: target})).To(HaveField("Arrived", true)) })
		}
	}
	winning := slices.DeleteFunc(slices.Clone(states), func(state string) bool { return !strings.Contains(state, `"ended":true`) })
	for i := 0; i < len(winning); i++ {
		for _, source := range sources[winning[i]] {
			if !slices.Contains(winning, source) {
				winning = append(winning, source)
			}
		}
	}
	return slices.DeleteFunc(states, func(state string) bool { return slices.Contains(winning, state) }), faults
}

var _ = Describe("a complete search", func() {
	It("finds that the game can always be finished", func() {
		g, _ := open("")
		stuck, faults := search(g)
		Expect(stuck).To(BeEmpty())
		Expect(faults).To(BeEmpty())
	})

	It("finds the soft lock", func() {
		g, _ := open("soft-lock")
		stuck, _ := search(g)
		Expect(stuck).To(HaveEach(And(ContainSubstring(`"inventory":[]`), ContainSubstring(`"open":true`))))
	})

	It("finds the game error", func() {
		g, _ := open("game-error")
		_, faults := search(g)
		Expect(faults).To(HaveEach(And(HaveField("Message", ContainSubstring("Doors/Vault")), HaveField("Note", false))))
	})
})

var _ = Describe("the level", func() {
	It("keeps the vault shut until it is unlocked", func() {
		g, _ := open("")
		Expect(g.NavTo(ctx, engines.Destination{Target: "Props/Yeast"})).To(HaveField("Arrived", false))
		Expect(g.Observe(ctx)).To(HaveField("Location", "Well Room"))
	})

	It("draws the same frame in each game, unless the visual bug is planted", func() {
		one, _ := open("")
		same, _ := open("")
		other, _ := open("visual")
		frame := must(one.Capture(ctx))
		Expect(slices.Equal(must(same.Frame(ctx)), frame)).To(BeTrue())
		Expect(slices.Equal(must(other.Capture(ctx)), frame)).To(BeFalse())
	})

	It("costs one round trip for a call, its attention and the view afterwards", func() {
		g, responses := open("")
		before := responses.Load()
		must(g.Call(ctx, "sandbox/raise", map[string]any{"text": "boom"}))
		must(g.Observe(ctx))
		must(g.State(ctx, nil))
		Expect(g.Faults(ctx)).To(ConsistOf(HaveField("Message", "boom")))
		Expect(responses.Load() - before).To(BeEquivalentTo(1))
	})
})
