package wire

// Methods.
const (
	MethodHello            = "session/hello"
	MethodPing             = "session/ping"
	MethodToolsList        = "tools/list"
	MethodToolsCall        = "tools/call"
	MethodSubscribe        = "events/subscribe"
	MethodUnsubscribe      = "events/unsubscribe"
	MethodResourcesList    = "resources/list"
	MethodResourcesRead    = "resources/read"
	MethodStateGet         = "state/get"
	MethodStateSet         = "state/set"
	MethodAttentionCurrent = "attention/current"
	MethodAttentionAck     = "attention/ack"
)

// Channels with a fixed meaning.
const (
	ChannelAttentionOpened  = "attention/opened"
	ChannelAttentionUpdated = "attention/updated"
	ChannelAttentionCleared = "attention/cleared"
	// ChannelChanged is the playtest profile's. A bridge that offers it sends it on
	// every change, and sends all that a call caused before that call's response.
	ChannelChanged = "playtest/changed"
)

// The environment in which a launched game learns where to listen. The last two are brewrun's own.
const (
	EnvPort      = "GABP_SERVER_PORT"
	EnvToken     = "GABP_TOKEN"
	EnvTransport = "GABP_TRANSPORT"
	EnvPipe      = "GABP_SERVER_PIPE"
)

// Transports. A pipe is a Unix socket, or a named pipe on Windows.
const (
	TransportTCP   = "tcp"
	TransportStdio = "stdio"
	TransportPipe  = "pipe"
)

// Hello opens a session. The specification calls the client the bridge, hence BridgeVersion.
type Hello struct {
	Token         string   `json:"token"`
	BridgeVersion string   `json:"bridgeVersion"`
	Platform      string   `json:"platform"`
	LaunchID      string   `json:"launchId"`
	ClientInfo    *Program `json:"clientInfo,omitempty"`
}

// Program names a game or a client.
type Program struct {
	Name    string `json:"name,omitempty"`
	Version string `json:"version,omitempty"`
}

// Welcome answers Hello.
type Welcome struct {
	AgentID       string       `json:"agentId"`
	App           Program      `json:"app"`
	Capabilities  Capabilities `json:"capabilities"`
	SchemaVersion string       `json:"schemaVersion"`
}

// Capabilities is what a bridge advertises.
type Capabilities struct {
	Methods   []string `json:"methods,omitempty"`
	Events    []string `json:"events,omitempty"`
	Resources []string `json:"resources,omitempty"`
	Limits    Limits   `json:"limits,omitzero"`
}

// Limits are zero where a bridge states none.
type Limits struct {
	MaxMessageSize        int `json:"maxMessageSize,omitempty"`
	MaxConcurrentRequests int `json:"maxConcurrentRequests,omitempty"`
}

// Channels is the parameters of a subscription.
type Channels struct {
	Channels []string `json:"channels"`
}

// Attention is the game saying that something went wrong.
type Attention struct {
	ID                 string   `json:"attentionId"`
	State              string   `json:"state"`
	Severity           string   `json:"severity"`
	Blocking           bool     `json:"blocking"`
	StateInvalidated   bool     `json:"stateInvalidated"`
	Summary            string   `json:"summary"`
	CausalOperationID  string   `json:"causalOperationId,omitempty"`
	CausalMethod       string   `json:"causalMethod,omitempty"`
	OpenedAtSequence   int      `json:"openedAtSequence"`
	LatestSequence     int      `json:"latestSequence"`
	TotalUrgentEntries int      `json:"totalUrgentEntries"`
	Sample             []Sample `json:"sample,omitempty"`
}

// Sample is one of the log lines behind an attention item.
type Sample struct {
	Level          string `json:"level"`
	Message        string `json:"message"`
	RepeatCount    int    `json:"repeatCount"`
	LatestSequence int    `json:"latestSequence"`
}

// CurrentAttention answers attention/current.
type CurrentAttention struct {
	Attention *Attention `json:"attention"`
}

// Ack is the parameters of attention/ack.
type Ack struct {
	ID string `json:"attentionId"`
}

// Acknowledgement answers attention/ack.
type Acknowledgement struct {
	Acknowledged bool       `json:"acknowledged"`
	ID           string     `json:"attentionId"`
	Current      *Attention `json:"currentAttention"`
}

// StateResult answers state/set.
type StateResult struct {
	Applied map[string]any `json:"applied"`
	Errors  []FieldError   `json:"errors,omitempty"`
}

// FieldError is an update that state/set refused.
type FieldError struct {
	Field   string `json:"field"`
	Message string `json:"message"`
}
