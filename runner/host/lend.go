package host

import (
	"cmp"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/steps"
)

// Loan is the terms on which an agent plays a game that a step already has.
type Loan struct {
	// Identity's Role names a lease of the game's campaign. With none, the agent may read and play.
	Identity
	// Admit is asked before each call, and may refuse it: the place for a budget. Calls may come at once.
	Admit func(tool string) *engines.Error
	// Patience replaces DefaultPatience.
	Patience time.Duration
}

// Lend serves a player's started game to an agent, under that player's turn, trace and rules.
// The agent gets only steps and the journal. The player must not act until end has returned.
func Lend(player *runner.Player, loan Loan) (agent *Agent, end func(), err error) {
	game, stage := player.Game, player.Game.Stage
	declared := game.Setup.Game
	h := newHost(Options{Load: hcl.Options{Steps: stage.Steps, Dir: declared.Campaign.Dir}, Mask: stage.Mask, Patience: loan.Patience})
	h.lent, h.stage = true, stage
	h.source.edition = edition{campaign: declared.Campaign, games: []*hcl.Game{declared}}
	trace := cmp.Or(player.Trace, &runner.Trace{Output: stage.Output})
	t := &table{host: h, name: declared.Name, lease: game.Lease, copy: &gameCopy{game: game, trace: trace, running: true}}
	h.tables[declared.Name] = t
	loan.Connected = true
	if agent, err = h.Join(loan.Identity); err != nil {
		h.end()
		return nil, nil, err
	}
	guest := game.NewPlayer(agent.Name, player.Trace)
	guest.Rules, guest.Scope, guest.Patience = player.Rules, player.Scope, agentPatience
	if agent.Seat != "" {
		guest.Scope = declared.NewScope() // the player's results may hold what other seats saw
	}
	guest.Within = append(player.Within[:len(player.Within):len(player.Within)], agent.Name)
	turn, _ := player.Turn()
	agent.admit, agent.stakes[t] = loan.Admit, &stake{turn: turn, player: guest, seen: -1}
	return agent, func() { _, _ = h.Close() }, nil
}

// Played returns the steps of a lent game that a replay needs, and the first fault that the game showed, if any.
func (a *Agent) Played() ([]steps.Call, *engines.Error) {
	a.host.mu.Lock()
	defer a.host.mu.Unlock()
	for _, t := range a.host.tables {
		if played, written, failure := t.played(); failure == nil {
			calls, _ := written.script(a.host.options.Load.Steps)
			t.mu.Lock()
			defer t.mu.Unlock()
			return calls, played.failure
		}
	}
	return nil, nil
}
