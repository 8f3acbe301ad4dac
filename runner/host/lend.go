package host

import (
	"cmp"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/steps"
)

// Loan is the terms on which an agent plays a game that a step already has.
type Loan struct {
	Identity
	// Terms is the agent's role.
	Terms *hcl.Lease
	// Admit is asked before each call, and may refuse it: the place for a budget. Calls may come at once.
	Admit func(tool string) *engines.Error
	// Observe is told of each step that was played, one at a time, as a recording would write it.
	Observe func(call steps.Call, outcome runner.Outcome)
	// Findings takes the agent's findings; see runner.Player.
	Findings func(finding reporters.Finding, check *steps.Call)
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
	campaign := *declared.Campaign
	campaign.Leases, loan.Role = []*hcl.Lease{loan.Terms}, loan.Terms.Name
	h.source.edition = edition{campaign: &campaign, games: []*hcl.Game{declared}}
	trace := cmp.Or(player.Trace, &runner.Trace{Output: stage.Output})
	t := &table{host: h, name: declared.Name, lease: game.Lease, copy: &gameCopy{game: game, trace: trace, running: true, journal: journal{observe: loan.Observe}}}
	h.tables[declared.Name] = t
	loan.Connected = true
	if agent, err = h.Join(loan.Identity); err != nil {
		h.end()
		return nil, nil, err
	}
	guest := game.NewPlayer(agent.Name, player.Trace)
	// With results of its own, it cannot replace one that the campaign goes on to assert.
	guest.Rules, guest.Scope, guest.Patience, guest.Findings = player.Rules, player.Scope.Fork(), agentPatience, loan.Findings
	if agent.Seat != "" {
		guest.Scope = declared.NewScope() // the player's results may hold what other seats saw
	}
	guest.Within = append(player.Within[:len(player.Within):len(player.Within)], agent.Name)
	turn, _ := player.Turn()
	agent.admit, agent.stakes[t] = loan.Admit, &stake{turn: turn, player: guest, seen: -1}
	return agent, func() { _, _, _ = h.Close() }, nil
}
