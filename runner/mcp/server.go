// Package mcp serves a host's tools over the Model Context Protocol.
package mcp

import (
	"context"
	"reflect"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/runner/host"
)

// LargestRequest is in bytes, on every transport.
const LargestRequest = sdk.DefaultMaxRequestBodyBytes

// server is one toolbox as an MCP server.
type server struct {
	*sdk.Server
	toolbox host.Toolbox
	// queued is told when a call has its place; see inOrder.
	queued func()

	mu     sync.Mutex
	listed map[string]host.Tool
}

func newServer(ctx context.Context, toolbox host.Toolbox, version string) (*server, error) {
	menu, err := toolbox.Menu(ctx)
	if err != nil {
		return nil, err
	}
	s := &server{toolbox: toolbox, Server: sdk.NewServer(&sdk.Implementation{Name: "brewrun", Version: version}, &sdk.ServerOptions{Instructions: menu.Instructions})}
	s.list(menu.Tools)
	s.offerPrompts()
	s.AddReceivingMiddleware(s.intercept)
	return s, nil
}

// list brings the server's tools up to date, which tells clients of any change.
func (s *server) list(tools []host.Tool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	gone := s.listed
	s.listed = map[string]host.Tool{}
	for _, tool := range tools {
		if s.listed[tool.Name] = tool; !reflect.DeepEqual(gone[tool.Name], tool) {
			listed := &sdk.Tool{Name: tool.Name, Description: tool.Doc, InputSchema: tool.Schema}
			if tool.ReadOnly {
				listed.Annotations = &sdk.ToolAnnotations{ReadOnlyHint: true}
			}
			s.AddTool(listed, s.call)
		}
		delete(gone, tool.Name)
	}
	for name := range gone {
		s.RemoveTools(name)
	}
}

func (s *server) refresh(ctx context.Context) {
	if menu, err := s.toolbox.Menu(ctx); err == nil {
		s.list(menu.Tools)
	}
}

func (s *server) lists(name string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.listed[name].Name != ""
}

// intercept lets the host answer for a tool that is not listed, since it can say why.
func (s *server) intercept(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		switch request := request.(type) {
		case *sdk.ListToolsRequest:
			s.refresh(ctx)
		case *sdk.CallToolRequest:
			if request.Params != nil && !s.lists(request.Params.Name) {
				return s.call(ctx, request)
			}
		}
		return next(ctx, method, request)
	}
}

func (s *server) call(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	ctx, cancel := untilHangUp(ctx, request)
	defer cancel()
	asked := host.Request{Tool: request.Params.Name, Queued: s.queued}
	if token := request.Params.GetProgressToken(); token != nil {
		count := 0.0
		asked.Progress = func(text string) {
			count++
			_ = request.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: count, Message: text})
		}
	}
	var reply host.Reply
	if args, failure := host.DecodeArgs(request.Params.Arguments); failure != nil {
		reply = host.Failed(engines.AsError(failure, engines.CodeBadArguments))
	} else {
		asked.Args = args
		reply = s.toolbox.Call(ctx, asked)
	}
	if reply.Reloaded {
		s.refresh(ctx)
	}
	result := &sdk.CallToolResult{IsError: reply.Error != nil, Content: []sdk.Content{&sdk.TextContent{Text: reply.Text}}}
	for _, image := range reply.Images {
		result.Content = append(result.Content, &sdk.ImageContent{MIMEType: image.MIME, Data: image.Data})
	}
	return result, nil
}
