package gabp

import (
	"context"
	"encoding/json"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

// The tools of the playtest profile.
const (
	profilePrefix = "playtest/"

	toolObserve = profilePrefix + "observe"
	toolChoose  = profilePrefix + "choose"
	toolDump    = profilePrefix + "dump"
	toolCapture = profilePrefix + "capture"
	toolNavTo   = profilePrefix + "nav_to"
	toolOrbit   = profilePrefix + "orbit"
	toolTargets = profilePrefix + "targets"
	toolRestart = profilePrefix + "restart"
	toolSave    = profilePrefix + "save"
	toolLoad    = profilePrefix + "load"
	toolAdvance = profilePrefix + "advance"
	toolMove    = profilePrefix + "move"
	toolLook    = profilePrefix + "look"
	toolPress   = profilePrefix + "press"
	toolClick   = profilePrefix + "click"
	toolSet     = profilePrefix + "set"
	toolLogs    = profilePrefix + "logs"
)

// stepTools are the tools that each step needs.
var stepTools = map[string][]string{
	"observe": {toolObserve}, "choose": {toolChoose}, "dump": {toolDump}, "capture": {toolCapture},
	"navTo": {toolNavTo}, "orbit": {toolOrbit}, "targets": {toolTargets}, "restart": {toolRestart},
	"save": {toolSave, toolLoad}, "load": {toolSave, toolLoad}, "advance": {toolAdvance},
	"move": {toolMove}, "look": {toolLook}, "press": {toolPress}, "click": {toolClick}, "set": {toolSet}, "logs": {toolLogs},
}

// stepMethods are the protocol's own ways of doing a step.
var stepMethods = map[string]string{"dump": wire.MethodStateGet, "set": wire.MethodStateSet, "acknowledge": wire.MethodAttentionAck}

// Refuses implements engines.Restricted.
func (s *session) Refuses(step string) error {
	if s == nil {
		return nil
	}
	method, byMethod := stepMethods[step]
	if byMethod && s.offers(method) {
		return nil
	}
	for _, name := range stepTools[step] {
		if !s.has(name) {
			return lacks(name)
		}
	}
	if byMethod && stepTools[step] == nil {
		return engines.Errorf(engines.CodeUnsupported, "the bridge does not offer %s", method)
	}
	return nil
}

func lacks(name string) error {
	return engines.Errorf(engines.CodeUnsupported, "the bridge has no tool %s", name).
		WithHint("Add it to the bridge, or build the step from the game's own tools with a bind block.")
}

// play calls a tool of the profile with a struct or a map as its arguments.
func (s *session) play(ctx context.Context, name string, args any) (json.RawMessage, error) {
	if !s.has(name) {
		return nil, lacks(name)
	}
	plain, err := engines.Plain(args)
	if err != nil {
		return nil, err
	}
	fields, _ := plain.(map[string]any)
	result, err := s.invoke(ctx, name, fields)
	// A dump is the game's own variables, and one of them may be called success.
	if err == nil && name != toolDump {
		err = confessed(name, result)
	}
	return result, err
}

// act plays a tool whose result means nothing.
func (s *session) act(ctx context.Context, name string, args any) error {
	_, err := s.play(ctx, name, args)
	return err
}

// playFor plays a tool and decodes the one key that its result must have.
func (s *session) playFor(ctx context.Context, name string, args any, key string, into any) error {
	result, err := s.play(ctx, name, args)
	if err != nil {
		return err
	}
	return decodeKey(name, result, key, into)
}

func decodeKey(subject string, result json.RawMessage, key string, into any) error {
	var fields map[string]json.RawMessage
	if engines.Unmarshal(result, &fields) != nil || fields[key] == nil {
		return misshapen(subject, result, "it has no "+key)
	}
	return decode(subject, fields[key], into)
}
