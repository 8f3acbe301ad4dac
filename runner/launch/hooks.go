package launch

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/brewrun/brewrun/engines"
)

var hookTimeouts = map[string]time.Duration{
	engines.HookBeforeStart: time.Minute,
	engines.HookAfterExit:   30 * time.Second,
	engines.HookStatus:      5 * time.Second,
	engines.HookStop:        30 * time.Second,
	engines.HookKill:        10 * time.Second,
}

func hookTimeout(name string, hook engines.Hook) time.Duration {
	return cmp.Or(hook.Timeout.Std(), hookTimeouts[name])
}

func hasHook(spec engines.LaunchSpec, name string) bool {
	_, ok := spec.Hooks[name]
	return ok
}

// forcingHook names the best hook for ending the game at once, if there is one.
func forcingHook(spec engines.LaunchSpec) string {
	for _, name := range []string{engines.HookKill, engines.HookStop} {
		if hasHook(spec, name) {
			return name
		}
	}
	return ""
}

// runHook runs a hook, if the game has it, and ends whatever it leaves behind.
func runHook(ctx context.Context, spec engines.LaunchSpec, name string) error {
	hook, err := runHookAndKeep(ctx, spec, name)
	if hook != nil {
		return hook.end()
	}
	return err
}

// runHookAndKeep leaves the processes of a successful hook to the caller.
func runHookAndKeep(ctx context.Context, spec engines.LaunchSpec, name string) (*child, error) {
	hook, ok := spec.Hooks[name]
	if !ok {
		return nil, nil
	}
	c, err := startHook(spec, hook.Command)
	if err != nil {
		failure := engines.AsError(err, engines.CodeLaunch)
		failure.Message = "the " + name + " hook: " + failure.Message
		return nil, failure
	}
	timeout := hookTimeout(name, hook)
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var failure *engines.Error
	switch finished := c.awaitRoot(limited); {
	case finished && c.cmd.ProcessState.Success():
		return c, nil
	case finished:
		failure = engines.Errorf(engines.CodeLaunch, "the %s hook failed: %w", name, &exec.ExitError{ProcessState: c.cmd.ProcessState})
	case ctx.Err() != nil:
		failure = engines.Errorf(engines.CodeLaunch, "the %s hook was cut short: %w", name, ctx.Err())
	default:
		failure = engines.Errorf(engines.CodeLaunch, "the %s hook did not finish in %s", name, timeout).WithHint("Raise the hook's timeout.")
	}
	_ = c.end()
	c.output.drain()
	failure.Detail = c.output.text()
	return nil, failure
}

func startHook(spec engines.LaunchSpec, command engines.Command) (*child, error) {
	all := strings.Join(slices.AppendSeq(slices.Clone(command.Argv), maps.Values(command.Env)), " ")
	if strings.Contains(all, engines.PortPlaceholder) || strings.Contains(all, engines.TokenPlaceholder) {
		return nil, engines.Errorf(engines.CodeBadArguments, "brewrun.port and brewrun.token are given only to the game")
	}
	command.Env = merged(command.Env, identity(spec))
	command.Dir = cmp.Or(command.Dir, spec.Dir)
	cmd, err := prepare(command)
	if err != nil {
		return nil, err
	}
	return spawn(cmd)
}

type liveness int

const (
	unknown liveness = iota
	running
	stopped
)

// status asks the status hook. An exit status with no meaning, or a timeout, is unknown.
func status(ctx context.Context, spec engines.LaunchSpec) liveness {
	code := 0
	if err := runHook(ctx, spec, engines.HookStatus); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			return unknown
		}
		code = exit.ExitCode()
	}
	switch runningCodes, stoppedCodes := spec.Hooks[engines.HookStatus].Codes(); {
	case slices.Contains(runningCodes, code):
		return running
	case slices.Contains(stoppedCodes, code):
		return stopped
	}
	return unknown
}
