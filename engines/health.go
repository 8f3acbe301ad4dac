package engines

import (
	"context"
	"time"
)

// Fault is something that the game did wrong, whether or not a step asked.
type Fault struct {
	// Code is CodeGameError, CodeBrokenLink or CodeMissingAsset; a note may have another.
	Code     Code
	Message  string
	Detail   string
	Location string
	// Note marks what is only listed, and fails nothing: a broken link that was
	// shown but not chosen, an item from before readiness, a blocked host.
	Note bool
}

// CodeBlockedHost is the code of a note about a request kept from leaving the
// game. The runner names such notes in the hint of any error that follows.
const CodeBlockedHost Code = "blocked-host"

// FaultReporter is asked once the game has opened, and after every step.
type FaultReporter interface {
	// Faults returns what is new since the last call, including everything that
	// the last action caused.
	Faults(ctx context.Context) ([]Fault, error)
}

// SettleTime is some frames of a slow game, for a bridge that cannot say when an action is over.
const SettleTime = 250 * time.Millisecond

// Settler is a game that runs on after it has answered, so that an action can still go wrong a moment later.
type Settler interface {
	// Settle gives the last action that moment, and fails unless the game then still responds.
	// It comes before a verdict, and Faults is asked after it.
	Settle(ctx context.Context) error
}

// Pinger tells a frozen game from a slow one. It is asked after a step ran out
// of time, with a short deadline.
type Pinger interface {
	// Ping returns nil only if the game's main loop is responding.
	Ping(ctx context.Context) error
}
