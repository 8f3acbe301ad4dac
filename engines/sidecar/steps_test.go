package sidecar_test

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	tug "github.com/brewrun/brewrun/campaigns/tug/engine"
	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sidecar"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

var extras = tug.Options{Extras: true}

func seat(g game, name string) game {
	GinkgoHelper()
	session, err := g.Seat(name)
	Expect(err).NotTo(HaveOccurred())
	return session.(game)
}

var _ = Describe("a sidecar session", func() {
	It("H13: keeps a script's invalid intents from the game", func(ctx SpecContext) {
		r := &rig{}
		g := r.start(ctx)
		Expect(pull(ctx, g, 4)).To(hasCode(engines.CodeBadArguments, "pull.strength is 4, but must be from 1 to 3"))
		Expect(pull(ctx, seat(g, "south"), 1)).To(hasCode(engines.CodeChoiceUnavailable, "list it in the game's seats"))
		Expect(g.Close(ctx)).To(Succeed())
		Expect(r.calls()).NotTo(ContainSubstring("apply"))
	})

	It("shows a seat only what it sees", func(ctx SpecContext) {
		g := (&rig{Options: extras, Config: sidecar.Config{Seats: []string{"south", "north/puller"}}}).start(ctx)
		north := seat(g, "north")
		Expect(g.State(ctx, nil)).To(HaveKeyWithValue("chant", "south-heaves-1"))
		Expect(north.State(ctx, nil)).To(HaveKeyWithValue("chant", "north-heaves-1"))
		Expect(g.Dump(ctx, "all", "")).To(And(HaveKey("debugView"), HaveKeyWithValue("seats", HaveLen(2))))
		for _, target := range []string{"all", "debugView", "observerView"} {
			Expect(north.Dump(ctx, target, "")).Error().To(hasCode(engines.CodeNotAllowed, target))
		}
		Expect(north.Call(ctx, "debugView", nil)).Error().To(hasCode(engines.CodeNotAllowed, "more than the seat"))
		Expect(g.Seat("puller")).Error().To(hasCode(engines.CodeBadArguments, "north/puller, south/puller"))
	})

	It("reports each event once, even one of tick 0, or that comes after its tick was asked about", func(ctx SpecContext) {
		g := (&rig{Options: extras}).start(ctx)
		for count := 1; count <= 3; count++ {
			if count == 2 {
				Expect(advance(ctx, g, 1)).To(Succeed())
			}
			Expect(g.Choose(ctx, engines.Choice{Label: "rest"}, nil)).To(Succeed())
			Expect(g.Events(ctx)).To(HaveLen(count))
		}
		Expect(g.Advance(ctx, engines.Span{Duration: engines.Duration(300 * time.Millisecond)})).To(Succeed())
		Expect(g.Events(ctx)).To(HaveLen(3))
		Expect(g.State(ctx, nil)).To(HaveKeyWithValue("tick", 4))
	})

	DescribeTable("returns to a save, again and again, and in another copy", func(ctx SpecContext, options tug.Options, saves int) {
		g := (&rig{Options: options}).start(ctx)
		Expect(pull(ctx, g, 3)).To(Succeed())
		Expect(advance(ctx, g, 2)).To(Succeed())
		saved, err := g.Save(ctx)
		Expect(err).NotTo(HaveOccurred())
		for range saves {
			Expect(g.Save(ctx)).NotTo(BeNil())
		}
		for _, g := range []game{g, g, (&rig{Options: options}).start(ctx)} {
			Expect(advance(ctx, g, 99)).To(Succeed())
			Expect(g.Load(ctx, saved)).To(Succeed())
			Expect(advance(ctx, g, 1)).To(Succeed())
			Expect(g.State(ctx, nil)).To(And(HaveKeyWithValue("tick", 3), HaveKeyWithValue("rope", 0), HaveKeyWithValue("outcome", "running")))
		}
	},
		Entry("by replay", tug.Options{}, 0),
		Entry("by clone", extras, 0),
		Entry("once its clone has made way for others", extras, 256),
	)

	It("gives a loaded match the bots that it had", func(ctx SpecContext) {
		g := (&rig{Options: extras}).start(ctx)
		Expect(pull(ctx, g, 3)).To(Succeed())
		Expect(advance(ctx, g, 6)).To(Succeed())
		saved, err := g.Save(ctx)
		Expect(advance(ctx, g, 6), err).To(Succeed())
		first, err := g.Dump(ctx, "all", "")
		Expect(first, err).To(HaveKeyWithValue("observerView", HaveKeyWithValue("rope", -6)), "the bot has rested")
		for _, g := range []game{g, g, (&rig{Options: extras}).start(ctx)} {
			Expect(g.Load(ctx, saved)).To(Succeed())
			Expect(advance(ctx, g, 6)).To(Succeed())
			Expect(g.Dump(ctx, "all", "")).To(Equal(first))
		}
	})

	It("refuses to load a bot that would decide otherwise", func(ctx SpecContext) {
		g := (&rig{Options: tug.Options{Fault: "fickle-bot"}}).start(ctx)
		Expect(advance(ctx, g, 1)).To(Succeed())
		saved, err := g.Save(ctx)
		Expect(g.Load(ctx, saved), err).To(hasCode(engines.CodeGameError, "the bot of south/puller decides otherwise"))
	})

	DescribeTable("refuses to load what would not be the saved moment", func(ctx SpecContext, options tug.Options) {
		g := (&rig{Options: options}).start(ctx)
		saved, err := g.Save(ctx)
		Expect(advance(ctx, g, 1), err).To(Succeed())
		Expect(g.Load(ctx, saved)).To(hasCode(engines.CodeGameError, "cannot return to tick 0"))
	},
		Entry("by replay", tug.Options{Fault: "unseeded"}),
		Entry("by clone", tug.Options{Extras: true, Fault: "shallow-clone"}),
	)

	It("plays on the host's clock, with the campaign's seed, and restarts", func(ctx SpecContext) {
		g := (&rig{Options: tug.Options{Extras: true, Pace: time.Hour}, Config: sidecar.Config{Clock: "host", Match: sidecar.Match{Seed: new(int64(7))}}}).start(ctx)
		Expect(advance(ctx, g, 5)).To(Succeed())
		Expect(g.State(ctx, nil)).To(And(HaveKeyWithValue("chant", "north-heaves-7"), HaveKeyWithValue("rope", -5)))
		Expect(g.Restart(ctx, new(int64(8)))).To(Succeed())
		Expect(g.State(ctx, nil)).To(And(HaveKeyWithValue("chant", "north-heaves-8"), HaveKeyWithValue("rope", 0)))
	})

	It("ends a match by call, through the host", func(ctx SpecContext) {
		g := (&rig{Options: extras}).start(ctx)
		Expect(g.Call(ctx, "end", nil)).Error().To(hasCode(engines.CodeBadArguments, "takes the arguments [result]"))
		Expect(seat(g, "south").Call(ctx, "forfeit", nil)).To(BeNil())
		Expect(g.State(ctx, nil)).To(HaveKeyWithValue("outcome", "win"))
		Expect((&rig{}).start(ctx).Dump(ctx, "debugView", "")).Error().To(hasCode(engines.CodeUnsupported, "no debugView hook"))
	})

	DescribeTable("does not open with a game block that does not fit", func(ctx SpecContext, config sidecar.Config, problem string) {
		Expect((&rig{Config: config}).open(ctx)).Error().To(hasCode(engines.CodeBadArguments, problem))
	},
		Entry("a seat", sidecar.Config{Seat: "nroth"}, `"nroth" is not one of north/puller`),
		Entry("options", sidecar.Config{Match: sidecar.Match{Options: map[string]any{"mud": true}}}, "no match options"),
	)

	It("accepts a game that it did not launch", func(ctx SpecContext) {
		address := `\\.\pipe\brewrun-accept-spec`
		if runtime.GOOS != "windows" {
			dir, err := os.MkdirTemp("", "b")
			Expect(err).NotTo(HaveOccurred())
			DeferCleanup(os.RemoveAll, dir)
			address = filepath.Join(dir, "é s")
		}
		go func() {
			for ; ctx.Err() == nil; time.Sleep(time.Millisecond) {
				if conn, err := wire.Dial(ctx, address); err == nil {
					_ = tug.Play(conn, tug.Options{})
					return
				}
			}
		}()
		session, err := (&sidecar.Config{Address: engines.Path(address)}).Open(ctx, engines.Start{})
		Expect(err).NotTo(HaveOccurred())
		defer session.Close(context.Background())
		Expect(address).NotTo(BeAnExistingFile())
		Expect(advance(ctx, session.(game), 1)).To(Succeed())
	})
})
