package agent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"github.com/coder/acp-go-sdk"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const pidsFile = "pids"

// act is one thing that the scripted agent does.
type act struct {
	Do, Text string
	Args     object
}

func call(tool string, args object) act { return act{"call", tool, args} }
func say(text string) act               { return act{Do: "say", Text: text} }

// puppet is an ACP agent with no model.
type puppet struct {
	acp.Agent
	acts       []act
	client     *acp.AgentSideConnection
	server     acp.McpServer
	tools      *mcp.ClientSession
	cancelled  chan struct{}
	stopReason acp.StopReason
}

func actOut(script string) {
	p := &puppet{cancelled: make(chan struct{}), stopReason: acp.StopReasonEndTurn}
	if data, err := os.ReadFile(script); err != nil || json.Unmarshal(data, &p.acts) != nil {
		time.Sleep(time.Hour) // the child that "hang" leaves
	}
	listProcess(os.Getpid())
	ready := make(chan struct{})
	p.client = acp.NewAgentSideConnection(p, os.Stdout, gatedStdin(ready))
	close(ready)
	<-p.client.Done()
}

// gatedStdin keeps requests out until the puppet has its connection.
type gatedStdin chan struct{}

func (g gatedStdin) Read(data []byte) (int, error) {
	<-g
	return os.Stdin.Read(data)
}

func listProcess(pid int) {
	file, _ := os.OpenFile(pidsFile, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	fmt.Fprintln(file, pid)
	file.Close()
}

func (p *puppet) Initialize(context.Context, acp.InitializeRequest) (acp.InitializeResponse, error) {
	hello := acp.InitializeResponse{ProtocolVersion: 1, AgentInfo: &acp.Implementation{Name: "puppet", Version: "1"}}
	hello.AgentCapabilities.McpCapabilities.Http = p.acts[0].Do != "stdio"
	if p.acts[0].Do == "version 2" {
		hello.ProtocolVersion = 2
	}
	return hello, nil
}

func (p *puppet) NewSession(_ context.Context, request acp.NewSessionRequest) (acp.NewSessionResponse, error) {
	p.server = request.McpServers[0]
	return acp.NewSessionResponse{SessionId: "s"}, nil
}

func (p *puppet) Cancel(context.Context, acp.CancelNotification) error {
	close(p.cancelled)
	return nil
}

func (p *puppet) Prompt(context.Context, acp.PromptRequest) (acp.PromptResponse, error) {
	for _, next := range p.acts {
		p.perform(context.Background(), next)
	}
	p.acts = nil
	return acp.PromptResponse{StopReason: p.stopReason}, nil
}

func (p *puppet) update(update acp.SessionUpdate) {
	_ = p.client.SessionUpdate(context.Background(), acp.SessionNotification{SessionId: "s", Update: update})
}

func (p *puppet) perform(ctx context.Context, next act) {
	switch next.Do {
	case "say":
		p.update(acp.UpdateAgentMessageText(next.Text))
	case "connect":
		p.connect(ctx)
	case "call":
		result, err := p.connect(ctx).CallTool(ctx, &mcp.CallToolParams{Name: next.Text, Arguments: next.Args})
		if err == nil && result.IsError {
			p.update(acp.UpdateAgentMessageText("It answered: " + result.Content[0].(*mcp.TextContent).Text + "\n"))
		}
	case "ask":
		answer, _ := p.client.RequestPermission(ctx, acp.RequestPermissionRequest{
			SessionId: "s", ToolCall: acp.ToolCallUpdate{ToolCallId: "asked", Title: acp.PatchSet(next.Text), Kind: acp.PatchSet(acp.ToolKindExecute)},
			Options: []acp.PermissionOption{{Kind: acp.PermissionOptionKindAllowOnce, OptionId: "1", Name: "a"}, {Kind: acp.PermissionOptionKindRejectAlways, OptionId: "2", Name: "b"}},
		})
		p.update(acp.UpdateAgentMessageText(fmt.Sprintf("I was given option %s.\n", answer.Outcome.Selected.OptionId)))
	case "unasked":
		p.update(acp.StartToolCall("unasked", next.Text, acp.WithStartKind(acp.ToolKindExecute), acp.WithStartStatus(acp.ToolCallStatusCompleted)))
		<-p.cancelled
	case "stop":
		p.stopReason = acp.StopReason(next.Text)
	case "crash":
		fmt.Fprintln(os.Stderr, next.Text)
		os.Exit(7)
	case "wait":
		<-p.cancelled
		p.update(acp.UpdateAgentMessageText("I was cancelled."))
		p.stopReason = acp.StopReasonCancelled
	case "hang":
		signal.Ignore(syscall.SIGTERM)
		child := exec.Command(os.Args[0], "scripted", "")
		if child.Start() == nil {
			listProcess(child.Process.Pid)
		}
		p.update(acp.UpdateAgentMessageText("I am stuck.\n"))
		time.Sleep(time.Hour)
	}
}

type withHeader acp.HttpHeader

func (h withHeader) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set(h.Name, h.Value)
	return http.DefaultTransport.RoundTrip(request)
}

func (p *puppet) connect(ctx context.Context) *mcp.ClientSession {
	if p.tools != nil {
		return p.tools
	}
	var transport mcp.Transport
	if server := p.server.Http; server != nil {
		transport = &mcp.StreamableClientTransport{Endpoint: server.Url, HTTPClient: &http.Client{Transport: withHeader(server.Headers[0])}}
	} else {
		relay := exec.Command(p.server.Stdio.Command, p.server.Stdio.Args...)
		for _, variable := range p.server.Stdio.Env {
			relay.Env = append(relay.Env, variable.Name+"="+variable.Value)
		}
		transport = &mcp.CommandTransport{Command: relay}
	}
	var err error
	if p.tools, err = mcp.NewClient(&mcp.Implementation{Name: "puppet"}, nil).Connect(ctx, transport, nil); err != nil {
		log.Fatal(err)
	}
	return p.tools
}
