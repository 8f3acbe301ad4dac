package agent

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"strings"
	"time"

	"github.com/coder/acp-go-sdk"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner/launch"
)

const (
	// grace is how long an agent has to answer a cancel, and then to exit.
	grace      = 2 * time.Second
	stderrTail = 4096
)

// run starts the agent, holds the conversation until it or playing ends, and leaves no process.
func (t *turn) run(playing context.Context, command engines.Command, prompt string) (err error) {
	if playing.Err() != nil {
		return context.Cause(playing)
	}
	lasting, hangUp := context.WithCancel(context.WithoutCancel(playing))
	defer hangUp()
	server, err := t.serve(lasting)
	if err != nil {
		return err
	}
	defer server.Close()
	process, err := launch.Start(playing, engines.LaunchSpec{Game: t.name, Command: command, Grace: engines.Duration(grace)}, engines.LaunchOptions{Stdio: true})
	if err != nil {
		return err
	}
	t.client.playing = playing
	connection := acp.NewClientSideConnection(t.client, process.Stdio(), process.Stdio())
	connection.SetLogger(slog.New(slog.DiscardHandler))
	talk := &conversation{turn: t, connection: connection, playing: playing}
	// Writing to an agent that has stopped reading blocks until its pipes are closed.
	over := make(chan error, 1)
	go func() { over <- talk.hold(lasting, server, prompt) }()
	answered := false
	select {
	case err = <-over:
		answered = true
	case <-playing.Done():
	case <-process.Exited():
	}
	if !answered {
		select {
		case err = <-over:
			answered = true
		case <-time.After(grace):
			err = engines.Errorf(engines.CodeAgent, "the agent did not finish its turn")
		}
	}
	cutShort := context.Cause(playing)
	if cutShort == nil && err != nil {
		err = died(process, connection, err)
	}
	t.stop(errors.New("the turn is over"))
	unended := process.Stop(lasting)
	if hangUp(); !answered {
		err = cmp.Or(err, <-over)
	}
	return t.withStderr(cmp.Or(cutShort, err, unended), process)
}

// died names an agent's exit as the cause, where the failure came of that.
func died(process *launch.Process, connection *acp.ClientSideConnection, failure error) error {
	select {
	case <-connection.Done():
		select {
		case <-process.Exited():
		case <-time.After(grace):
			return engines.Errorf(engines.CodeAgent, "the connection to the agent broke: it closed its output, or sent too much at once")
		}
	default:
	}
	if status := process.ExitStatus(); status != "" {
		return engines.Errorf(engines.CodeAgent, "the agent exited before its turn was over (%s)", status).
			WithHint(`The command must speak ACP on its standard input and output, as ["opencode", "acp"] does.`)
	}
	return failure
}

func (t *turn) withStderr(err error, process *launch.Process) error {
	if err == nil {
		return nil
	}
	t.transcript.note(reporters.SaidEnd, err.Error())
	failure, ours := errors.AsType[*engines.Error](err)
	if !ours || failure.Code != engines.CodeAgent && failure.Code != engines.CodeAgentBudget {
		return err
	}
	failure = engines.AsError(failure, failure.Code)
	if tail := redact(t.driver.Game.Stage.Mask, process.LogTail()); tail != "" {
		failure.Detail = "The agent printed:\n" + strings.ToValidUTF8(tail[max(0, len(tail)-stderrTail):], "")
	}
	return failure
}
