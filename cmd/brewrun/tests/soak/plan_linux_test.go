package soak_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"syscall"
)

// role is what a process is to brewrun.
type role string

const (
	aGame     role = "game"
	aBrowser  role = "browser"
	aRenderer role = "renderer"
	aBrewrun  role = "brewrun"
)

// fault is a signal, and who gets it. The zero value leaves a round alone.
type fault struct {
	name   string
	victim role
	signal syscall.Signal
}

var (
	noFault          = fault{name: "none"}
	killGame         = fault{"kill game", aGame, syscall.SIGKILL}
	freezeGame       = fault{"freeze game", aGame, syscall.SIGSTOP}
	killBrowser      = fault{"kill browser", aBrowser, syscall.SIGKILL}
	freezeBrowser    = fault{"freeze browser", aBrowser, syscall.SIGSTOP}
	killRenderers    = fault{"kill renderers", aRenderer, syscall.SIGKILL}
	freezeRenderers  = fault{"freeze renderers", aRenderer, syscall.SIGSTOP}
	killBrewrun      = fault{"kill brewrun", aBrewrun, syscall.SIGKILL}
	interruptBrewrun = fault{"interrupt brewrun", aBrewrun, syscall.SIGINT}
)

// kind is a way to play. The brewrun that a hosted round may kill is the host's client.
type kind struct {
	name string
	play func(*round)
}

var (
	campaign    = kind{"campaign", (*round).playCampaign}
	exploration = kind{"exploration", (*round).explore}
	stdioAgent  = kind{"agent on stdio", (*round).playOnStdio}
	joinedAgent = kind{"host: joined agent", (*round).playJoined}
	httpAgent   = kind{"host: agent on HTTP", (*round).playOverHTTP}
	shell       = kind{"host: shell", (*round).playFromShell}
)

// plan is everything about a round that its seed decides, but for its lengths and moments.
type plan struct {
	seed uint64
	kind kind
	// The fault and the bug are in the first game.
	games []game
	fault fault
	bug   string
}

func (p plan) String() string {
	return fmt.Sprintf("seed %d: %s, %s, %s", p.seed, p.kind.name, p.games[0].name, p.mishap())
}

func (p plan) mishap() string {
	if p.bug != "" {
		return "planted bug, " + p.fault.name
	}
	return p.fault.name
}

func (p plan) hasty() bool { return p.fault.signal == syscall.SIGSTOP || p.bug == "freeze" }

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

func (s *soak) draw(seed uint64) plan {
	random := rand.New(rand.NewPCG(seed, 0))
	p := plan{seed: seed, kind: pick(random, campaign, campaign, campaign, campaign, exploration, stdioAgent, stdioAgent, joinedAgent, httpAgent, shell)}
	games := slices.DeleteFunc(slices.Clone(s.games), func(g game) bool { return p.kind.name == exploration.name && !g.explorable })
	// The browser has twice the ways to fail.
	games = append(games, slices.DeleteFunc(slices.Clone(games), func(g game) bool { return !g.inBrowser })...)
	first := pick(random, games...)
	p.games = []game{first}
	faults := []fault{killGame, killGame, killGame, freezeGame, freezeGame, freezeGame, noFault}
	if first.inBrowser {
		faults = []fault{killBrowser, killBrowser, freezeBrowser, killRenderers, killRenderers, freezeRenderers, noFault}
	}
	if p.kind.name != httpAgent.name && p.kind.name != shell.name {
		faults = append(faults, killBrewrun, interruptBrewrun)
	}
	if p.fault = pick(random, faults...); p.kind.name != campaign.name {
		return p
	}
	if second := pick(random, games...); second.name != first.name {
		p.games = append(p.games, second)
	}
	if first.bugs != nil && random.IntN(4) == 0 {
		p.bug, p.fault = pick(random, first.bugs...), pick(random, noFault, p.fault)
	}
	return p
}
