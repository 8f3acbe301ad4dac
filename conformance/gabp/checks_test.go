package gabp

import (
	"maps"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/conformance/table"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

var checks = Suite(Options{}).Checks

func named(id string) check {
	for _, listed := range checks {
		if listed.ID == id {
			return listed
		}
	}
	panic("there is no check " + id)
}

func finds(status conformance.Status, words string) OmegaMatcher {
	return And(HaveField("Status", status), HaveField("Message", ContainSubstring(words)))
}

var _ = DescribeTable("the sandbox passes", func(ctx SpecContext, rule check) {
	result := rule.Judge(ctx, planted(plant{}))
	Expect(result.Status).To(Equal(conformance.Pass), result.Message)
}, table.Entries(checks))

var _ = DescribeTable("a planted fault trips", func(ctx SpecContext, rule check) {
	faults := wireFaults()
	for _, more := range []map[string]fault{sessionFaults(), featureFaults(), profileFaults()} {
		maps.Copy(faults, more)
	}
	Expect(faults).To(HaveKey(rule.ID))
	want := conformance.Fail
	if rule.Level != must || rule.ID == "tools.closed" {
		want = conformance.Warning
	}
	result := rule.Judge(ctx, planted(faults[rule.ID].plant))
	Expect(result.Message).To(ContainSubstring(faults[rule.ID].says))
	Expect(result.Status).To(Equal(want))
	if rule.ID != "net.loopback" {
		Expect(result.Frames).NotTo(BeEmpty())
	}
}, table.Entries(checks))

var _ = DescribeTable("a milder fault is a warning", func(ctx SpecContext, id string, fault plant, words string) {
	Expect(named(id).Judge(ctx, planted(fault))).To(finds(conformance.Warning, words))
},
	Entry("a null twin", "env.xor", replies(func(_ *link, reply object) {
		if reply["result"] != nil {
			reply["error"] = nil
		}
	}), "one of them null"),
	Entry("a code of its own", "tools.unknown", recoded(wire.CodeToolNotFound, wire.LibGABToolNotFound), "not -32400"),
	Entry("a gap", "events.order", events("sandbox/signal", func(event object) { event["seq"] = event["seq"].(float64) * 2 }), "jumped"),
	Entry("a token in the log", "auth.no-leak", plant{printed: true}, "printed the token"),
)

var _ = Describe("a live game", func() {
	It("is not played or probed unless it, or the user, says so", func(ctx SpecContext) {
		var called []string
		untagged := result(wire.MethodToolsList, func(r object) {
			for _, tool := range at[[]any](r, "tools") {
				delete(tool.(object), "tags")
			}
		})
		untagged.in = requests(func(_, params object) { called = append(called, text(params, "name")) }).in
		subject := planted(untagged)
		for _, rule := range checks {
			if rule.ID != "playtest.capture" && rule.ID != "playtest.orbit" { // slow, and they only look
				Expect(rule.Judge(ctx, subject).Status).To(BeElementOf(conformance.Pass, conformance.Skip), rule.ID)
			}
		}
		game := subject.process.(*rig)
		game.mu.Lock()
		defer game.mu.Unlock()
		Expect(called).To(HaveEach(MatchRegexp(`^(|conformance.notool|playtest/(observe|dump|targets|logs|orbit))$`)))
	})

	It("does not have a crash between two checks go unseen", func(ctx SpecContext) {
		subject := planted(plant{})
		close(subject.process.(*rig).exited)
		Expect(named("cap.core").Judge(ctx, subject)).To(finds(conformance.Fail, "exited after the check before"))
		Expect(named("cap.core").Judge(ctx, subject).Status).To(Equal(conformance.Pass))
	})

	It("fails the check that crashes it, and is launched again for the next", func(ctx SpecContext) {
		subject := planted(plant{in: func(l *link, request object) bool {
			if request["method"] != wire.MethodStateGet {
				return true
			}
			close(l.exited)
			_ = l.listener.Close()
			return l.hangUp()
		}})
		crashed := named("state.get").Judge(ctx, subject)
		Expect(crashed).To(finds(conformance.Fail, "the game exited"))
		Expect(crashed.Cause.Detail).To(Equal("the last words"))
		Expect(named("res.list").Judge(ctx, subject).Status).To(Equal(conformance.Pass))
	})
})

var _ = DescribeTable("the verdicts", func(found map[string]conformance.Status, brewrun, gabs string) {
	all := map[string]conformance.Result{}
	for _, rule := range checks {
		all[rule.ID] = conformance.Result{Status: conformance.Pass}
	}
	for id, status := range found {
		all[id] = conformance.Result{Status: status}
	}
	Expect(Options{}.grades(all)[2:]).To(HaveExactElements("works with brewrun: "+brewrun, "works with GABS: "+gabs))
},
	Entry("forgive what both clients tolerate", map[string]conformance.Status{"env.version": conformance.Fail}, "yes", "yes"),
	Entry("need whole frames", map[string]conformance.Status{"frame.length": conformance.Fail}, "no, because of frame.length", "no, because of frame.length"),
	Entry("know GABS's spelling", map[string]conformance.Status{"tools.parameters": conformance.Warning}, "yes", "no, because of tools.parameters"),
	Entry("name brewrun's switch", map[string]conformance.Status{"tools.arguments": conformance.Fail}, `yes, but it needs tool_input = "parameters"`, "yes"),
	Entry("hold a bridge to the profile it offers", map[string]conformance.Status{"playtest.load": conformance.Fail}, "no, because of playtest.load", "yes"),
)
