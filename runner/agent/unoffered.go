package agent

import (
	"context"

	"github.com/coder/acp-go-sdk"
)

// unoffered refuses the parts of acp.Client that brewrun never advertises: files, terminals and forms.
type unoffered struct{}

func refuse[R any](method string) (none R, err error) { return none, acp.NewMethodNotFound(method) }

func (unoffered) CompleteElicitation(context.Context, acp.CompleteElicitationNotification) error {
	return nil
}

func (unoffered) CreateElicitation(context.Context, acp.CreateElicitationRequest) (acp.CreateElicitationResponse, error) {
	return refuse[acp.CreateElicitationResponse]("elicitation/create")
}

func (unoffered) ReadTextFile(context.Context, acp.ReadTextFileRequest) (acp.ReadTextFileResponse, error) {
	return refuse[acp.ReadTextFileResponse]("fs/read_text_file")
}

func (unoffered) WriteTextFile(context.Context, acp.WriteTextFileRequest) (acp.WriteTextFileResponse, error) {
	return refuse[acp.WriteTextFileResponse]("fs/write_text_file")
}

func (unoffered) CreateTerminal(context.Context, acp.CreateTerminalRequest) (acp.CreateTerminalResponse, error) {
	return refuse[acp.CreateTerminalResponse]("terminal/create")
}

func (unoffered) KillTerminal(context.Context, acp.KillTerminalRequest) (acp.KillTerminalResponse, error) {
	return refuse[acp.KillTerminalResponse]("terminal/kill")
}

func (unoffered) TerminalOutput(context.Context, acp.TerminalOutputRequest) (acp.TerminalOutputResponse, error) {
	return refuse[acp.TerminalOutputResponse]("terminal/output")
}

func (unoffered) ReleaseTerminal(context.Context, acp.ReleaseTerminalRequest) (acp.ReleaseTerminalResponse, error) {
	return refuse[acp.ReleaseTerminalResponse]("terminal/release")
}

func (unoffered) WaitForTerminalExit(context.Context, acp.WaitForTerminalExitRequest) (acp.WaitForTerminalExitResponse, error) {
	return refuse[acp.WaitForTerminalExitResponse]("terminal/wait_for_exit")
}
