package reporters

// Said is a piece of an agent's transcript.
type Said struct {
	Who  string `json:"who"`
	Kind string `json:"kind" mask:"-"`
	Text string `json:"text"`
}

// What a transcript holds: what the agent was told, said and did, and what was decided about it.
const (
	SaidPrompt  = "prompt"
	SaidMessage = "message"
	SaidThought = "thought"
	SaidPlan    = "plan"
	SaidTool    = "tool"
	SaidAllowed = "allowed"
	SaidRefused = "refused"
	SaidReplay  = "replay"
	SaidEnd     = "stopped"
)

// Line is the piece as it is shown to someone watching.
func (s Said) Line() string {
	if s.Kind == SaidMessage {
		return s.Who + ": " + s.Text
	}
	return s.Who + " (" + s.Kind + "): " + s.Text
}
