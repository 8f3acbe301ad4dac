package runner

import (
	"cmp"
	"maps"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/steps"
)

// ownSeat is the only seat that the player's role may use, or empty.
func (p *Player) ownSeat() string {
	if p.role == nil {
		return ""
	}
	return p.role.Seat
}

// seated spells out the role's seat, so that reports and recordings have it.
func (p *Player) seated(call steps.Call) steps.Call {
	if own := p.ownSeat(); own != "" && call.Seat == "" {
		given := map[string]any{}
		maps.Copy(given, call.Given)
		call.Seat, call.Given, given["seat"] = own, given, own
	}
	return call
}

// takeSeat makes env the game as the asked seat sees it.
func (p *Player) takeSeat(env *steps.Env, asked string) (err error) {
	own := p.ownSeat()
	if own != "" && asked != "" && asked != own {
		return engines.Errorf(engines.CodeNotAllowed, "the lease %q is for the seat %q, not %q", p.role.Name, own, asked)
	}
	if env.Seat = cmp.Or(asked, own); env.Seat == "" {
		return nil
	}
	game, ok := env.Session.(engines.Seated)
	if !ok {
		return engines.Errorf(engines.CodeUnsupported, "this %s game cannot play a seat", env.Engine)
	}
	env.Session, err = game.Seat(env.Seat)
	return err
}
