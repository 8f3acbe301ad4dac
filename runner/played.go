package runner

import (
	"github.com/brewrun/brewrun/steps"
)

// Played is steps that can be played again.
type Played = steps.Tape[steps.None]

// remember keeps an action in a form that can be played again anywhere.
func (p *Player) remember(call steps.Call) {
	if p.Unrecorded || call.Def.Class == steps.Read || call.Def.Drives {
		return
	}
	call = call.Unconditional()
	call.Label = ""
	p.Game.played.Add(call, steps.None{})
}

// Played lists the actions that brought the game from its start or reset to where it is. The caller holds the lease.
func (g *Game) Played() Played { return g.played.Clone() }
