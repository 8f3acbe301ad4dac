package gabp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

// callable are the methods that `call` runs as if they were tools.
var callable = []string{wire.MethodResourcesList, wire.MethodResourcesRead, wire.MethodStateGet, wire.MethodStateSet}

// Call implements engines.Caller.
func (s *session) Call(ctx context.Context, name string, args map[string]any) (any, error) {
	run := s.invoke
	if !s.has(name) && slices.Contains(callable, name) && s.offers(name) {
		run = s.runMethod
	}
	result, err := run(ctx, name, args)
	if err == nil {
		err = confessed(name, result)
	}
	if err != nil {
		return nil, err
	}
	return engines.DecodeJSON(result)
}

func (s *session) runMethod(ctx context.Context, method string, params map[string]any) (json.RawMessage, error) {
	result, err := s.request(ctx, method, method, orEmpty(params))
	if err != nil || method != wire.MethodStateSet {
		return result, err
	}
	s.acted = time.Now()
	var outcome wire.StateResult
	if err := decode(method, result, &outcome); err != nil {
		return nil, err
	}
	if len(outcome.Errors) > 0 {
		return nil, engines.Errorf(engines.CodeRejected, "the game refused to set %s: %s", outcome.Errors[0].Field, outcome.Errors[0].Message)
	}
	if updates, _ := params["updates"].(map[string]any); len(updates) > 0 && len(outcome.Applied) == 0 {
		return nil, engines.Errorf(engines.CodeRejected, "the game applied none of the updates")
	}
	return result, nil
}

// invoke calls a tool, and only with arguments that fit its schema: Lib.GAB would guess at others, and succeed.
func (s *session) invoke(ctx context.Context, name string, args map[string]any) (json.RawMessage, error) {
	tool, err := s.tool(ctx, name)
	if err != nil {
		return nil, err
	}
	checker, err := tool.checker()
	if err != nil {
		return nil, engines.Errorf(engines.CodeProtocol, "the input schema of %s cannot be used: %w", name, err)
	}
	if err := checker.Check(args); err != nil {
		failure := engines.Errorf(engines.CodeBadArguments, "%s was not called: %w", name, err)
		input, _ := json.Marshal(tool.input())
		failure.Detail = "It takes " + excerpt(input)
		return nil, failure
	}
	result, err := s.request(ctx, name, wire.MethodToolsCall, s.callParams(name, args))
	if name != toolObserve && name != toolDump && name != toolLogs {
		s.acted = time.Now()
	}
	return result, err
}

func (s *session) callParams(name string, args map[string]any) map[string]any {
	return map[string]any{"name": name, s.config.ToolInput: orEmpty(args)}
}

func orEmpty(args map[string]any) map[string]any {
	if args == nil {
		return map[string]any{}
	}
	return args
}

// confessed finds a failure that came as a result. Only the lower-case key counts:
// RimBridgeServer's `Success` is true even when its tool refused.
func confessed(name string, result json.RawMessage) error {
	if !bytes.Contains(result, []byte(`"success"`)) {
		return nil
	}
	fields := object(result)
	if fields["success"] != false {
		return nil
	}
	message, _ := fields["message"].(string)
	cause, _ := fields["error"].(string)
	failure := engines.Errorf(engines.CodeRejected, "%s failed: %s", name, cmp.Or(message, cause, "it answered success: false"))
	failure.Detail = excerpt(result)
	return failure
}
