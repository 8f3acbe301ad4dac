package soak_test

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/reporters"
)

const (
	hostToken = "the-token-of-the-soak"
	tester    = `lease "tester" { allow = ["observe", "navTo", "choose", "assert", "advance", "dump", "restart", "games_stop"] }`
)

// host is the one `brewrun serve` of a soak. Its round holds its folders.
type host struct {
	*round
	running running
	url     string
	// baseline is what it held at rest, once each game had been played.
	baseline holdings
	// sessions is how many its report had when the last round ended.
	sessions int
}

// bearer is an HTTP client that keeps no connection to the host.
type bearer struct{}

func (bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+hostToken)
	request.Close = true
	return http.DefaultTransport.RoundTrip(request)
}

var client = &http.Client{Transport: bearer{}}

func (s *soak) startHost() *host {
	if s.host != nil {
		return s.host
	}
	h := &host{round: s.newRound(plan{kind: kind{name: "the host itself"}, games: s.games, fault: noFault})}
	text := tester + "\n"
	for _, g := range s.games {
		text += g.declare("none", true) + g.declare("none", false)
	}
	h.Write("campaign.hcl", text)
	h.Env = append(h.Env, "BREWRUN_HOST_TOKEN="+hostToken)
	h.running = h.start(h.Command("serve", "campaign.hcl", "--role", "tester", "--out", out))
	Eventually(func() string {
		h.url = regexp.MustCompile(`http://[\d.]+:\d+`).FindString(string(must(os.ReadFile(h.log.Name()))))
		return h.url
	}).ShouldNot(BeEmpty())
	s.host = h
	relay, call, hangUp := h.startAgent(h.round, "--join")
	for _, g := range s.games {
		for _, hasty := range []bool{true, false} {
			// A hasty game may not start in time on a busy machine.
			Eventually(func() bool { _, ok := call("games_start", args{"game": g.called(hasty)}); return ok }).Should(BeTrue())
			call("games_stop", nil)
		}
	}
	_ = hangUp()
	h.finish(relay)
	h.baseline, h.sessions = h.atRest(), len(h.reported())
	return h
}

func (s *soak) stopHost() {
	h := s.host
	s.host = nil
	_ = h.running.Process.Signal(os.Interrupt)
	h.checkReport(out, h.finish(h.running))
	h.checkRemains()
}

// owns reports whether a process is the host's. The browser's crash handler leaves its parent, but names its folder.
func (h *host) owns(one descendant, below []descendant) bool {
	return int(one.Pid) == h.running.Process.Pid || strings.Contains(one.command, h.temp()) ||
		slices.ContainsFunc(below, func(child descendant) bool { return child.Pid == one.Pid })
}

// holdings counts what a host has, by check and then by sort.
type holdings map[flaw]int

var (
	creator = regexp.MustCompile(`(?m)^created by (\S+)`)
	number  = regexp.MustCompile(`\d+`)
)

func (h *host) holdings() holdings {
	held, pid := holdings{}, h.running.Process.Pid
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
	for _, descriptor := range descriptors {
		if target, err := os.Readlink(descriptor); err == nil {
			held[flaw{leakedDescriptor, number.ReplaceAllString(target, "")}]++
		}
	}
	for _, one := range descendants(pid) {
		if role := one.role(); int(one.parent) == pid || role != "" {
			name, _ := one.Name()
			held[flaw{leakedProcess, strings.TrimSpace(string(role) + " " + name)}]++
		}
	}
	held[flaw{leakedFile, "in " + h.temp()}] = len(must(os.ReadDir(h.temp())))
	response := must(client.Get(h.url + "/api/stacks"))
	defer response.Body.Close()
	Expect(response.StatusCode).To(Equal(http.StatusOK))
	for _, match := range creator.FindAllStringSubmatch(string(must(io.ReadAll(response.Body))), -1) {
		held[flaw{leakedGoroutine, "started by " + match[1]}]++
	}
	return held
}

// atRest waits until the host's holdings have stopped changing.
func (h *host) atRest() (held holdings) {
	same := 0
	eventually(h.patience, func() bool {
		before := held
		if held, same = h.holdings(), same+1; !maps.Equal(before, held) {
			same = 0
		}
		return same == 5
	})
	return held
}

// checkHoldings waits for the host to hold no more than it did at first.
func (r *round) checkHoldings(h *host) {
	var excess holdings
	eventually(r.patience/leakShare, func() bool {
		excess = h.holdings()
		maps.DeleteFunc(excess, func(sort flaw, count int) bool { return count <= h.baseline[sort] })
		return len(excess) == 0
	})
	for sort, count := range excess {
		r.flaw(sort.Check, "the host has %d %s, and had %d", count, sort.Detail, h.baseline[sort])
		h.baseline[sort] = count // one leak is told once
	}
}

func (r *round) playJoined() {
	h := r.soak.startHost()
	relay, call, hangUp := r.startAgent(h.round, "--join", "--name", fmt.Sprint("agent ", r.seed))
	victim := h.running
	if r.fault.victim == aBrewrun {
		victim = relay
	}
	r.playAmbushed(call, victim.Process.Pid)
	_ = hangUp()
	r.finish(relay)
	r.clearUp(h)
}

func (r *round) playOverHTTP() {
	h := r.soak.startHost()
	call, hangUp := r.connect(&sdk.StreamableClientTransport{Endpoint: h.url + "/mcp?name=visitor", HTTPClient: client})
	granted, _ := call("lease", args{"action": "acquire", "game": r.games[0].called(r.hasty())})
	handle := regexp.MustCompile(`lease-\w+`).FindString(granted)
	holding := func(tool string, given args) (string, bool) {
		all := args{"lease": handle}
		maps.Copy(all, given)
		return call(tool, all)
	}
	r.playAmbushed(holding, h.running.Process.Pid)
	holding("lease", args{"action": "release"})
	_ = hangUp()
	r.clearUp(h)
}

func (r *round) playFromShell() {
	h, handle := r.soak.startHost(), ""
	call := func(tool string, given args) (string, bool) {
		var said strings.Builder
		cmd := h.Command("step", tool)
		for name, value := range given {
			cmd.Args = append(cmd.Args, fmt.Sprintf("%s=%v", name, value))
		}
		cmd.Env, cmd.Stdout = append(cmd.Env, "BREWRUN_LEASE="+handle), &said
		code := r.finish(r.start(cmd))
		return strings.TrimSpace(said.String()), code == 0
	}
	handle, _ = call("lease", args{"action": "acquire", "game": r.games[0].called(r.hasty())})
	r.playAmbushed(call, h.running.Process.Pid)
	call("lease", args{"action": "release"})
	r.clearUp(h)
}

func (h *host) reported() []reporters.ScenarioReport {
	var report reporters.Report
	data, _ := os.ReadFile(h.Path(out + "/" + reporters.ReportFile))
	_ = json.Unmarshal(data, &report) // an unreadable report lacks the round's session
	return report.Scenarios
}

// clearUp is the next agent, who must get the game that the round left, and then leave the host as it was.
func (r *round) clearUp(h *host) {
	relay, call, hangUp := r.startAgent(h.round, "--join", "--name", "next")
	if text, ok := call("games_stop", args{"game": r.games[0].called(r.hasty())}); !ok {
		r.flaw(falseFailure, "stopping: %s", text)
	}
	r.recover(call)
	call("games_stop", nil)
	// The round's own session comes first, and then the one that recovered.
	if sessions := h.reported(); len(sessions) < h.sessions+2 {
		r.flaw(noReport, "the host's has %d sessions, and had %d before the round", len(sessions), h.sessions)
	} else {
		r.outcome = outcomeOf(sessions[h.sessions])
		r.judgeSession(sessions[h.sessions])
		h.sessions = len(sessions)
	}
	_ = hangUp()
	r.finish(relay)
	r.checkHoldings(h)
	r.checkRemains()
}
