package serve_test

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner/host"
	"github.com/brewrun/brewrun/runner/mcp"
	"github.com/brewrun/brewrun/steps"
)

var _ = Describe("a call", func() {
	It("returns the view as short text, and a miss with a hint and the choices", func() {
		agent := newRig(rigOptions{lone: true}).owner()
		Expect(agent.do("observe", nil).Text).To(Equal("Location: Hall\nA hall.\nStatus: hand of\nChoices:\n1. Left\n2. Right"))
		Expect(agent.do("observe", args{"since_last": true})).To(say("(same text)"))
		Expect(agent.do("choose", args{"label": "Lefy", "timeout": "10ms"})).To(fail(engines.CodeNoSuchChoice, `Choices: "Left", "Right"`, `Did you mean "Left"?`))
		Expect(agent.do("choose", args{"lable": "Left"})).To(fail(engines.CodeBadArguments, `Did you mean "label"?`))
	})

	It("loses no text to paging", func() {
		agent := newRig(rigOptions{lone: true}).owner()
		long := strings.Repeat("é", 12_000) + "END"
		agent.do("set", args{"path": "text", "value": long})
		Expect(agent.do("observe", nil)).To(say("observe with offset 5000.", "2. Right"))
		Expect(agent.do("observe", args{"offset": 5000})).To(say("observe with offset 10000."))
		Expect(agent.do("observe", args{"offset": 10_000})).To(say("\n" + strings.Repeat("é", 2000) + "END\n"))

		first := agent.do("call", args{"name": "echo", "args": args{"t": long}})
		start, _, _ := strings.Cut(first.Text, host.MoreNotice)
		Expect(first).To(say(first.More))
		Expect(start + agent.do("job", args{"id": first.More}).Text).To(Equal(`{"t":"` + long + `"}`))
	})

	It("becomes a job when it is slow, which can be polled or cancelled", func() {
		r := newRig(rigOptions{lone: true, patience: 50 * time.Millisecond})
		agent := r.owner()
		slow, cancelled := agent.command("play.hold"), agent.command("play.never")
		Expect(slow).To(say("Not finished", slow.Job))
		Eventually(func() host.Reply { return agent.do("job", args{"id": cancelled.Job, "cancel": true}) }).Should(fail(engines.CodeInterrupted))
		close(r.game.proceed)
		Eventually(func() string { return agent.do("job", args{"id": slow.Job}).Text }).Should(Equal("null"))
		Expect(r.game.Reached()).To(Equal([]string{"play.hold", "held"}))
	})

	It("does not wait for a call on another game, and is ended by a forced stop", func() {
		r := newRig(rigOptions{lone: true, campaign: gameText + strings.Replace(gameText, `"g"`, `"h"`, 1)})
		agent := r.owner()
		Expect(agent.do("observe", nil)).To(fail(engines.CodeBadArguments, "There are: g, h."))
		stuck := later(func() host.Reply { return agent.do("call", args{"game": "g", "name": "play.hold"}) })
		Eventually(r.game.Reached).ShouldNot(BeEmpty())
		Expect(agent.do("choose", args{"game": "h", "number": 1})).To(say("Left"))
		Expect(agent.do("games_stop", args{"game": "g", "force": true})).To(say("Stopped"))
		Eventually(stuck).Should(Receive(fail(engines.CodeInterrupted)))
	})

	It("keeps the order in which stdio sent it", func() {
		r := newRig(rigOptions{lone: true})
		in, client := io.Pipe()
		served := make(chan error)
		go func() { served <- mcp.ServeStreams(context.Background(), r.lone, "1", in, io.Discard) }()
		lines := `{"jsonrpc":"2.0","id":"i","method":"initialize","params":{"protocolVersion":"2025-06-18"}}` + "\n" +
			`{"jsonrpc":"2.0","id":"bad","method":"tools/call","params":7}` + "\n" + `{"jsonrpc":"2.0","id":"odd","method":"tools/call","params":{"name":"call","arguments":7}}` + "\n"
		var names []string
		for i := range 100 {
			names = append(names, fmt.Sprint(i))
			lines += fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"call","arguments":{"name":"%[1]d"}}}`+"\n", i)
		}
		must(io.WriteString(client, lines))
		Eventually(r.game.Reached).Should(HaveLen(100))
		Expect(r.game.Reached()).To(Equal(names))
		Expect(client.Close()).To(Succeed())
		Eventually(served).Should(Receive(Succeed()))
	})

	It("reports progress, and stops when the MCP client cancels it", func() {
		r := newRig(rigOptions{lone: true})
		progress := make(chan string, 100)
		session := r.mcp("", &sdk.ClientOptions{ProgressNotificationHandler: func(_ context.Context, note *sdk.ProgressNotificationClientRequest) { progress <- note.Params.Message }})
		params := &sdk.CallToolParams{Name: "call", Arguments: args{"name": "play.hold", "timeout": "1h"}}
		params.SetProgressToken("p")
		ctx, cancel := context.WithCancel(context.Background())
		go func() { _, _ = session.CallTool(ctx, params) }()
		Eventually(progress).Should(Receive(ContainSubstring("call play.hold")))
		Eventually(r.game.Reached).ShouldNot(BeEmpty())
		cancel()
		Eventually(r.game.Reached).Should(ContainElement("held"))
	})
})

var _ = Describe("the tool list", func() {
	It("takes in new steps, and stays within its limit", func() {
		var added steps.Registry
		for i := range 20 {
			added = append(added, steps.Define(steps.Spec{Name: fmt.Sprint("extra", i), Class: steps.Read}, func(context.Context, *steps.Env, steps.None) (int, error) { return i, nil }))
		}
		agent := newRig(rigOptions{lone: true, steps: added}).owner()
		tools := must(agent.Menu(context.Background())).Tools
		Expect(tools).To(HaveLen(host.MostTools))
		Expect(tools).To(ContainElements(HaveField("Name", "extra0"), HaveField("Doc", ContainSubstring("extra19 {}"))))
		Expect(tools).NotTo(ContainElement(HaveField("Name", "navTo")))
		Expect(agent.do("step", args{"name": "extra19"}).Text).To(Equal("19"))
	})
})

var _ = Describe("an edit to the campaign", func() {
	It("applies at once, unless it is bad", func() {
		r := newRig(rigOptions{})
		session, ann := r.mcp("?role=playtest", nil), r.tester("ann").hold()
		Expect(ann.do("dump", nil)).To(fail(engines.CodeNotAllowed))
		r.Write("play/c.hcl", gameText+`lease "playtest" { allow = ["dump"] }`)
		Expect(ann.do("dump", nil)).To(say("moves", "reloaded"))
		Expect(must(session.ListTools(context.Background(), nil)).Tools).To(And(ContainElement(HaveField("Name", "dump")), Not(ContainElement(HaveField("Name", "choose")))))

		r.Write("play/c.hcl", gameText+`lease "playtest" { alow = [] }`)
		Expect(ann.do("dump", nil)).To(say("moves", "last good one", "c.hcl:2", `Did you mean "allow"?`))
		r.Write("play/c.hcl", gameText)
		Expect(ann.do("games_list", nil)).To(say(`the lease "playtest", so it cannot be removed`))
		Expect(ann.command("x")).To(fail(engines.CodeNotAllowed))
	})
})

var _ = Describe("a session's report", func() {
	It("passes despite the agent's own slips", func() {
		r := newRig(rigOptions{lone: true})
		r.owner().do("choose", args{"label": "Up", "timeout": "10ms"})
		Expect(r.owner().do("finding", args{"title": "Reads well", "severity": "info"})).To(say("Filed"))
		report := r.report()
		Expect(report.Status).To(Equal(reporters.Passed))
		Expect(report.Scenarios[0].Steps).To(HaveLen(3))
		Expect(report.Coverage["g"].Visited).To(Equal(1))
	})

	DescribeTable("fails", func(tool string, given args) {
		r := newRig(rigOptions{lone: true})
		r.owner().do(tool, given)
		r.owner().do("games_start", nil)
		Expect(r.owner().do("observe", nil)).To(say("Hall"))
		Expect(r.report().Status).To(Equal(reporters.Failed))
		Expect(r.Read("out/junit.xml")).To(ContainSubstring("<failure"))
	},
		Entry("on a game error", "call", args{"name": "play.error"}),
		Entry("on a crash, after which the game can be started again", "call", args{"name": "play.crash"}),
		Entry("on a false assert", "assert", args{"that": "state.moves > 0", "timeout": "50ms"}),
		Entry("on a finding", "finding", args{"title": "The door is upside down"}),
	)

	DescribeTable("fails on a game error after the last step", func(campaign string, stop bool) {
		r := newRig(rigOptions{lone: true, campaign: campaign})
		Expect(r.owner().command("play.later")).To(say())
		if stop {
			Expect(r.owner().do("games_stop", nil)).To(say("did not pass [game-error]"))
		}
		r.lone.Leave()
		Expect(r.report().Scenarios[0].Error).To(HaveField("Message", "the timer is undefined"))
	},
		Entry("when the game is stopped", gameText, true),
		Entry("when the agent leaves", gameText, false),
		Entry("when it leaves an attached game", "game \"g\" {\nengine = \"parlour\"\naddress = \"here\"\n}\n", false),
	)

	DescribeTable("fails a game that is slow to settle", func(stop bool, message string) {
		r := newRig(rigOptions{lone: true})
		Expect(r.owner().command("play.dawdle")).To(say())
		if stop {
			r.owner().do("games_stop", nil)
		} else {
			Expect(r.owner().command("play.later")).To(say())
		}
		Expect(r.report().Scenarios[0].Error).To(HaveField("Message", message))
	},
		Entry("on a later error, when it is stopped", true, "the echo is undefined"),
		Entry("on an error that has come, when there is no time to wait", false, "the timer is undefined"),
	)

	It("fails on a freeze after the last step", func() {
		r := newRig(rigOptions{lone: true})
		Expect(r.owner().command("play.freeze")).To(say())
		Expect(r.report().Scenarios[0].Error).To(HaveField("Code", "frozen"))
	})

	It("does not pass after brewrun itself has failed in a step", func() {
		r := newRig(rigOptions{lone: true})
		r.owner().command("play.panic")
		Expect(r.report().Status).To(Equal(reporters.Errored))
	})

	DescribeTable("gives a finding a repro, and leaves the game as it stands", func(campaign, expected, replay string) {
		r := newRig(rigOptions{lone: true, campaign: campaign})
		r.owner().do("choose", args{"label": "Left"})
		Expect(r.owner().do("finding", args{"title": "Lost", "expected": expected})).To(say("Its repro is "+replay, "repro/lost.hcl"))
		Expect(r.owner().do("observe", nil)).To(say("Location: Left"))
		findings := r.report().Findings
		Expect(findings).To(ConsistOf(HaveField("Replay", replay)))
		Expect(r.Read("out/" + findings[0].Repro)).To(ContainSubstring("  choose { label = \"Left\" }\n  assert { that = \"" + expected + "\" }\n"))
	},
		Entry("that a fresh game confirms", gameText, "view.location == 'Right'", "confirmed"),
		Entry("that a fresh game does not bear out", gameText, "state.copy == 2", "unconfirmed"),
		Entry("on a game that exists once", "game \"g\" {\nengine = \"parlour\"\naddress = \"here\"\nreset {\nchoose { number = 2 }\n}\n}\n", "state.moves == 9", "unverified"),
	)

	It("ties a finding to evidence that exists", func() {
		r := newRig(rigOptions{lone: true})
		r.owner().do("dump", args{"as": "before"})
		Expect(r.owner().do("finding", args{"title": "t", "evidence": []string{"befor"}})).To(fail(engines.CodeBadArguments, `Did you mean "before"?`))
		r.owner().do("finding", args{"title": "t", "evidence": []string{"before"}})
		findings := r.report().Findings
		Expect(findings).To(HaveLen(1))
		Expect(r.Read("out/" + findings[0].Evidence[0].Path)).To(ContainSubstring("moves"))
	})
})

var _ = Describe("the live view", func() {
	It("shows frames, the step, the journal and the queue, and asks for no frame unwatched", func() {
		r := newRig(rigOptions{})
		ann := r.tester("ann").hold()
		url := ann.do("live_view", nil).Text
		ann.do("choose", args{"label": "Left"})
		r.tester("bob").ask()
		later(func() host.Reply { return ann.command("play.hold") })
		Eventually(r.game.Reached).Should(HaveLen(2))
		Consistently(r.game.Reached, "100ms").ShouldNot(ContainElement("frame"))

		_, state := send("GET", url+"state", "")
		Expect(state).To(MatchRegexp(`"holder":"ann".*"queue":.*"bob".*"text":"A hall.".*"current":.*play.hold.*"journal":.*choose`))
		_, frame := send("GET", url+"frame/0", "")
		Expect(frame).To(HavePrefix("\x89PNG"))
		status, _ := send("GET", regexp.MustCompile(`[a-z0-9]+/$`).ReplaceAllString(url, "guess/state"), "")
		Expect(status).To(Equal(404))
		status, _ = send("GET", url, "", "Host", "pages.example")
		Expect(status).To(Equal(403))
	})
})
