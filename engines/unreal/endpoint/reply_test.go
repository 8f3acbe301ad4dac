package endpoint

import (
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/brewrun/brewrun/engines"
)

func FuzzReply(f *testing.F) {
	f.Add("Done\n\n{\"success\":true,\"data\":{\"origin\":[0,0,50]}}", "", false)
	f.Add("Error [ACTOR_NOT_FOUND]: Actor not found", "", true)
	f.Add("", `{"success":false,"errorCode":"TIMEOUT","data":{},"typedError":{"unrealDetail":{"errorCode":"X"}}}`, false)
	f.Fuzz(func(t *testing.T, text, structured string, flagged bool) {
		value, _ := engines.DecodeJSON([]byte(structured))
		envelope, _ := value.(map[string]any)
		reply, err := parse("a.b", &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, StructuredContent: value, IsError: flagged})
		if err == nil && (flagged || envelope["success"] == false || reply.Data["success"] == false || reply.Data == nil) {
			t.Fatalf("a failure was read as %+v", reply)
		}
	})
}
