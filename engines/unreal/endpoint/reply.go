package endpoint

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/brewrun/brewrun/engines"
)

// Reply is an action's result, whichever dialect wrapped it. A failure may have one too.
type Reply struct {
	Action string
	// Data holds DecodeJSON values.
	Data  map[string]any
	Image []byte
}

// Decode reads a reply into a struct, whose field names match the plugin's whatever their case.
func Decode[T any](reply Reply, err error) (T, error) {
	var value T
	if err != nil {
		return value, err
	}
	data, _ := json.Marshal(reply.Data) // it came from JSON
	if err := engines.Unmarshal(data, &value); err != nil {
		return value, engines.Errorf(engines.CodeProtocol, "the reply to %s has an unexpected shape: %w", reply.Action, err)
	}
	return value, nil
}

// Point is a vector, which some actions write as an array and others as an object.
type Point engines.Vector

// UnmarshalJSON implements json.Unmarshaler.
func (p *Point) UnmarshalJSON(data []byte) error {
	var axes [3]float64
	if json.Unmarshal(data, &axes) != nil {
		return json.Unmarshal(data, (*engines.Vector)(p))
	}
	*p = Point{axes[0], axes[1], axes[2]}
	return nil
}

// Refusal is the plugin's own code for a failure, wrapped in an engines.Error.
type Refusal string

func (r Refusal) Error() string { return string(r) }

var failureText = engines.Pattern(`(?s)^(?:Error(?: \[(\w+)\])?: )?(.*)$`)

func parse(action string, result *mcp.CallToolResult) (Reply, error) {
	reply, text := Reply{Action: action}, ""
	for _, content := range result.Content {
		switch block := content.(type) {
		case *mcp.TextContent:
			text = cmp.Or(text, block.Text)
		case *mcp.ImageContent:
			reply.Image = block.Data
		}
	}
	// Direct puts its JSON after the text's last blank line.
	whole, _ := engines.Plain(result.StructuredContent)
	if at := strings.LastIndex(text, "\n\n{"); at >= 0 {
		if whole == nil {
			whole, _ = engines.DecodeJSON([]byte(text[at:]))
		}
		text = text[:at]
	}
	envelope, _ := whole.(map[string]any)
	typed, _ := envelope["typedError"].(map[string]any)
	detail, _ := typed["unrealDetail"].(map[string]any)
	reply.Data = map[string]any{}
	for _, payload := range []any{envelope, detail, envelope["data"]} {
		if fields, _ := payload.(map[string]any); fields != nil {
			reply.Data = fields
		}
	}
	if !result.IsError && envelope["success"] != false && reply.Data["success"] != false {
		return reply, nil
	}
	said := failureText().FindStringSubmatch(text)
	code := cmp.Or(field(detail, "errorCode"), field(envelope, "errorCode"), said[1], "FAILED")
	return reply, refusal(action, code, cmp.Or(field(envelope, "message"), said[2]))
}

func field(object map[string]any, name string) string {
	text, _ := object[name].(string)
	return text
}

// PlayHint is the remedy for a game that is not playing.
const PlayHint = "Add a play {} step first. An editor that is already open can have it in the game's reset block."

var kinds = []struct {
	wire string
	code engines.Code
	hint string
}{
	{"UNKNOWN_TOOL UNKNOWN_ACTION UNKNOWN_CAPABILITY NOT_IMPLEMENTED TOOL_DISABLED CAPABILITY_REMOVED", engines.CodeUnsupported, "This build of the plugin does not offer it."},
	{"INVALID_ARGUMENT INVALID_PARAMS INVALID_PARAMETER_VALUE OUT_OF_RANGE PROPERTY_CONVERSION_FAILED", engines.CodeBadArguments, ""},
	{"ACTOR_NOT_FOUND OBJECT_NOT_FOUND COMPONENT_NOT_FOUND FILE_NOT_FOUND", engines.CodeNoSuchTarget, ""},
	{"PROPERTY_NOT_FOUND", engines.CodeUnknownField, ""},
	{"NO_ACTIVE_SESSION NOT_IN_PIE NO_VIEWPORT EDITOR_STATE_MISMATCH", engines.CodeNotPlaying, PlayHint},
	{"PLAY_NOT_STARTED_BY_MCP", engines.CodeNotPlaying, "The plugin walks only in a game that it started. Add a restart {} step, or stop and play in the game's reset block."},
	{"CONSENT_REQUIRED", engines.CodeNotAllowed, "List the action in the game's consent attribute."},
	{"SCOPE_NOT_GRANTED COMMAND_BLOCKED PATH_NOT_PERMITTED", engines.CodeNotAllowed, ""},
	{"QUOTA_EXCEEDED", engines.CodeRateLimited, ""},
	{"EJECT_FAILED", engines.CodeUnsupported, "Set the editor's play mode to Selected Viewport: a window of its own has no free camera."},
	{"RESULT_TOO_LARGE IMAGE_TOO_LARGE", engines.CodeLimit, ""},
	{"TIMEOUT", engines.CodeTimeout, ""},
}

func refusal(action, code, message string) *engines.Error {
	failure := engines.Errorf(engines.CodeRejected, "%s: %s (%w)", action, message, Refusal(code))
	for _, kind := range kinds {
		if slices.Contains(strings.Fields(kind.wire), code) {
			failure.Code, failure.Hint = kind.code, kind.hint
		}
	}
	return failure
}
