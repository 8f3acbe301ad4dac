package steps_test

import (
	"context"
	"os"
	"os/exec"

	"github.com/coder/acp-go-sdk"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// hastyAgent has no model. It observes once and ends its turn, so the agent step's time is brewrun's own.
type hastyAgent struct {
	acp.Agent
	relay *exec.Cmd
}

func serveHastyAgent() { <-acp.NewAgentSideConnection(&hastyAgent{}, os.Stdout, os.Stdin).Done() }

func (*hastyAgent) Initialize(context.Context, acp.InitializeRequest) (acp.InitializeResponse, error) {
	return acp.InitializeResponse{ProtocolVersion: 1}, nil
}

func (a *hastyAgent) NewSession(_ context.Context, request acp.NewSessionRequest) (acp.NewSessionResponse, error) {
	server := request.McpServers[0].Stdio
	a.relay = exec.Command(server.Command, server.Args...)
	for _, variable := range server.Env {
		a.relay.Env = append(a.relay.Environ(), variable.Name+"="+variable.Value)
	}
	return acp.NewSessionResponse{SessionId: "hasty"}, nil
}

func (a *hastyAgent) Prompt(ctx context.Context, _ acp.PromptRequest) (acp.PromptResponse, error) {
	tools, err := mcp.NewClient(&mcp.Implementation{Name: "hasty", Version: "1"}, nil).Connect(ctx, &mcp.CommandTransport{Command: a.relay}, nil)
	if err == nil {
		defer tools.Close()
		_, err = tools.CallTool(ctx, &mcp.CallToolParams{Name: "observe"})
	}
	return acp.PromptResponse{StopReason: acp.StopReasonEndTurn}, err
}
