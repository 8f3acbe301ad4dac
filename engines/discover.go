package engines

import "context"

// Tool is one of the game's own commands, which `call` runs.
type Tool struct {
	Name        string   `json:"name"`
	Title       string   `json:"title,omitempty"`
	Description string   `json:"description"`
	Tags        []string `json:"tags,omitempty"`
	// Input and Output are JSON Schemas, where the game gives them.
	Input  map[string]any `json:"input,omitempty"`
	Output map[string]any `json:"output,omitempty"`
}

// ToolLister lists the game's own commands, sorted by name.
type ToolLister interface {
	Tools(ctx context.Context) ([]Tool, error)
}

// Notice is a report of the game's that stays open until it is acknowledged.
type Notice struct {
	ID       string `json:"id"`
	Severity string `json:"severity"`
	Summary  string `json:"summary"`
	Blocking bool   `json:"blocking"`
	// Messages are the log lines behind it.
	Messages []string `json:"messages"`
}

// Acknowledger is a game that holds a notice open.
type Acknowledger interface {
	// Notice returns the open notice, or nil.
	Notice(ctx context.Context) (*Notice, error)
	Acknowledge(ctx context.Context, id string) error
}

// EventForgetter is an EventReader that drops what it holds when its game is reused,
// so that one scenario's events cannot satisfy the next one's conditions.
type EventForgetter interface {
	ForgetEvents()
}
