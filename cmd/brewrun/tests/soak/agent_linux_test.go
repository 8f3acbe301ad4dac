package soak_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/brewrun/brewrun/reporters"
)

// caller calls a tool, and follows it to its end.
type caller func(tool string, given args) (text string, ok bool)

var unfinished = regexp.MustCompile(`^Not finished(?s:.*)id "(job-\w+)"`)

func (r *round) connect(transport sdk.Transport) (call caller, hangUp func() error) {
	connecting, cancel := context.WithTimeout(context.Background(), r.patience)
	defer cancel()
	session := must(sdk.NewClient(&sdk.Implementation{Name: "soak"}, nil).Connect(connecting, transport, nil))
	return func(tool string, given args) (string, bool) {
		ctx, cancel := context.WithTimeout(context.Background(), r.patience)
		defer cancel()
		for {
			result, err := session.CallTool(ctx, &sdk.CallToolParams{Name: tool, Arguments: given})
			if ctx.Err() != nil {
				r.flaw(hang, "%s was not answered", tool)
			}
			if err != nil {
				return err.Error(), false
			}
			text := result.Content[0].(*sdk.TextContent).Text
			job := unfinished.FindStringSubmatch(text)
			if job == nil {
				fmt.Fprintf(r.log, "%s %s %v\n%s\n", time.Now().Format(time.StampMicro), tool, given, text)
				return text, !result.IsError
			}
			tool, given = "job", args{"id": job[1]}
		}
	}, session.Close
}

// startAgent starts `brewrun mcp`. The pipes are the round's own, so that they outlast the process.
func (r *round) startAgent(in *round, arguments ...string) (server running, call caller, hangUp func() error) {
	pipe := func() (*os.File, *os.File) {
		reader, writer, err := os.Pipe()
		return must(reader, err), writer
	}
	cmd := in.Command(append([]string{"mcp"}, arguments...)...)
	stdin, requests := pipe()
	replies, stdout := pipe()
	cmd.Stdin, cmd.Stdout = stdin, stdout
	server = r.start(cmd)
	_, _ = stdin.Close(), stdout.Close()
	call, closeSession := r.connect(&sdk.IOTransport{Reader: io.NopCloser(replies), Writer: requests})
	return server, call, func() error {
		defer replies.Close()
		return closeSession()
	}
}

// answer is what became of a call.
type answer struct {
	sent time.Time
	text string
	ok   bool
	// remembered means that it may be answered from what the game said last. The session must fail all the same.
	remembered bool
}

// playAmbushed starts the game and plays laps on it, until the fault has been dealt and two more steps were tried.
func (r *round) playAmbushed(call caller, brewrun int) {
	g := r.games[0]
	if text, ok := call("games_start", args{"game": g.called(r.hasty())}); !ok {
		r.excuseIfHasty("games_start: " + text)
		return
	}
	var answers []answer
	var dealt atomic.Bool
	before, moment := r.random.IntN(3*len(g.lap)), r.moment()
	for after := 2; after > 0; {
		if len(answers) == before {
			go func() {
				defer dealt.Store(true)
				r.blow = r.ambush(brewrun, moment, func() bool { return false })
			}()
		}
		if dealt.Load() {
			after--
		}
		next, one := g.lap[len(answers)%len(g.lap)], answer{sent: time.Now()}
		one.remembered = (g.lockstep || g.inBrowser) && next.step == "assert"
		if one.text, one.ok = call(next.step, next.args); !one.ok {
			time.Sleep(10 * time.Millisecond)
		}
		answers = append(answers, one)
	}
	r.judgeAnswers(answers)
}

func (r *round) excuseIfHasty(failure string) {
	if !r.hasty() {
		r.flaw(falseFailure, "%s", failure)
	}
}

func (r *round) judgeAnswers(answers []answer) {
	if r.blow == nil {
		if at := slices.IndexFunc(answers, func(one answer) bool { return !one.ok }); at >= 0 {
			r.excuseIfHasty(answers[at].text)
		}
	} else if at := slices.IndexFunc(answers, func(one answer) bool { return one.ok && !one.remembered && one.sent.After(r.blow.landed) }); at >= 0 && r.fault != interruptBrewrun {
		r.flaw(falsePass, "a step passed after the fault: %s", answers[at].text)
	}
}

// recover checks that the game can be started again and played.
func (r *round) recover(call caller) {
	g := r.games[0]
	if text, ok := call("games_start", args{"game": g.called(false)}); !ok {
		r.flaw(falseFailure, "starting again: %s", text)
	} else if text, ok := call(g.lap[0].step, g.lap[0].args); !ok {
		r.flaw(falseFailure, "playing again: %s", text)
	}
}

func (r *round) hitGame() bool { return r.blow != nil && r.fault.victim != aBrewrun }

// judgeSession checks the verdict on the copy of the game that the agent played first.
func (r *round) judgeSession(session reporters.ScenarioReport) {
	switch r.mustFail = r.hitGame(); {
	case passes(session.Status) && r.mustFail:
		r.flaw(falsePass, "the session %s", session.Status)
	case !passes(session.Status) && r.blow == nil:
		r.excuseIfHasty(fmt.Sprintf("the session %s: %+v", session.Status, session.Error))
	}
}

func (r *round) playOnStdio() {
	g := r.games[0]
	r.Write("campaign.hcl", g.declare("none", true)+g.declare("none", false))
	server, call, hangUp := r.startAgent(r, "campaign.hcl", "--out", out)
	if r.playAmbushed(call, server.Process.Pid); r.hitGame() && r.random.IntN(2) == 0 {
		if r.hasty() {
			call("games_stop", nil)
		}
		r.recover(call)
	}
	_ = hangUp()
	if report := r.checkReport(out, r.finish(server)); report != nil && len(report.Scenarios) > 0 {
		r.judgeSession(report.Scenarios[0])
	}
	r.checkRemains()
}
