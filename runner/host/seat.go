package host

import (
	"slices"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/steps"
)

// A game's own faults may quote anything that it knows.
var gamesOwnWords = []engines.Code{engines.CodeGameError, engines.CodeProtocol, engines.CodeViolation}

// hideFromSeat leaves only what the seat's own view could have told it.
func hideFromSeat(failure *engines.Error) {
	failure.Detail = "" // logs are not a seat's
	if slices.Contains(gamesOwnWords, failure.Code) {
		failure.Message = "the game has a fault; the report says which"
	}
}

// fromSeat narrows what a game can do to what the agent's seat can.
func (a *Agent) fromSeat(game steps.Game) steps.Game {
	if seated, ok := game.Session.(engines.Seated); ok && a.Seat != "" {
		if session, err := seated.Seat(a.Seat); err == nil {
			game.Session = session
		}
	}
	return game
}
