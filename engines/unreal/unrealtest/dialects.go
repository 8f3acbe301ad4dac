package unrealtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// failure is an action's result when it fails.
type failure struct{ code, message string }

// action is one of the plugin's. A Gateway refuses parameters that it does not declare.
type action struct {
	parameters string
	// only is "gateway" or "direct" for an action that the other lacks.
	only string
	// wrapped says that Direct puts the result under "data".
	wrapped, needsPlay, guarded bool
	run                         func(*Game, object) any
}

func (e *Editor) tools() (tools []object) {
	names := []string{"unreal"}
	if e.options.Direct {
		names = []string{"control_editor", "control_actor", "inspect", "system_control", "manage_level", "manage_asset", "manage_pipeline", "manage_tools"}
	}
	for _, name := range names {
		tools = append(tools, object{"name": name, "inputSchema": object{"type": "object"}})
	}
	return tools
}

func (e *Editor) call(x exchange) (mishap Mishap) {
	e.tally.Calls++
	args, other := x.Params.Arguments, "gateway"
	name, params := x.Params.Name+"."+text(args, "action"), args
	if !e.options.Direct {
		name, other = text(args, "tool")+"."+text(args, "action"), "direct"
		params, _ = args["params"].(object)
	}
	known, exists := actions[name]
	switch {
	case !e.options.Direct && x.Params.Name != "unreal":
		x.reply(http.StatusOK, "result", gatewayResult(failure{"DIRECT_TOOL_CALL_REMOVED", "Use the unreal tool"}))
		return None
	case !exists || known.only == other || slices.Contains(e.options.Lacks, name):
		x.reply(http.StatusOK, "result", e.result(known, failure{"UNKNOWN_ACTION", "Unknown action " + name}))
		return None
	case args["operation"] == "describe":
		x.reply(http.StatusOK, "result", object{"content": []object{{"type": "text", "text": name}}, "structuredContent": known.contract(name)})
		return None
	case e.options.Before != nil:
		mishap = e.options.Before(e.game, name, params)
	}
	switch mishap {
	case Expire:
		clear(e.sessions)
		e.refuseStale(x)
	case Throttle:
		x.refuse(http.StatusTooManyRequests, "Too many tool calls")
	case Crash:
		_ = e.Close()
	case Endless:
		x.Header().Set("Content-Type", "application/json")
		for block, err := make([]byte, 1<<20), error(nil); err == nil; {
			_, err = x.Write(block)
		}
	case Cut:
		e.run(name, known, params, args)
		x.stream(nil)
	case None:
		x.stream(e.result(known, e.run(name, known, params, args)))
	}
	return mishap
}

func (a action) contract(name string) object {
	properties := object{}
	for parameter := range strings.FieldsSeq(a.parameters) {
		properties[parameter] = object{}
	}
	contract := object{"success": true, "operation": "describe", "runnable": true, "inputSchema": object{"type": "object", "properties": properties}}
	if a.guarded {
		contract["consentGrant"] = object{"capability": name, "acknowledge": "explicit"}
	}
	return contract
}

func (e *Editor) run(name string, known action, params, args object) any {
	if consent, _ := args["consent"].(object); !e.options.Direct {
		for parameter := range params {
			if !slices.Contains(strings.Fields(known.parameters), parameter) {
				return failure{"INVALID_PARAMS", "Undeclared parameter " + parameter}
			}
		}
		if known.guarded && consent["capability"] != name {
			return failure{"CONSENT_REQUIRED", name + " needs consent"}
		}
	}
	if known.needsPlay && e.game.play == nil {
		return failure{"NO_ACTIVE_SESSION", "No active PIE session"}
	}
	e.tally.Ran[name]++
	if kind := text(params, "type"); kind != "" {
		e.tally.Ran[kind]++
	}
	return known.run(e.game, params)
}

func (e *Editor) result(known action, outcome any) object {
	if !e.options.Direct {
		return gatewayResult(outcome)
	}
	if failed, ok := outcome.(failure); ok {
		return object{"isError": true, "content": []object{{"type": "text", "text": fmt.Sprintf("Error [%s]: %s", failed.code, failed.message)}}}
	}
	if known.wrapped {
		outcome = object{"success": true, "data": outcome, "warnings": []string{}, "error": nil}
	}
	return object{"isError": false, "content": []object{withJSON("Done", outcome)}}
}

func gatewayResult(outcome any) object {
	if failed, ok := outcome.(failure); ok {
		structured := object{"status": "error", "success": false, "errorCode": failed.code, "message": failed.message}
		return object{"isError": true, "structuredContent": structured, "content": []object{withJSON(fmt.Sprintf("Error [%s]: %s", failed.code, failed.message), structured)}}
	}
	data, _ := outcome.(object)
	var images []object
	if png, ok := data["imageBase64"].([]byte); ok {
		images, data["imageBase64"] = []object{{"type": "image", "mimeType": "image/png", "data": png}}, "<omitted>"
	}
	structured := object{"status": "success", "success": true, "operation": "execute", "data": data}
	return object{"structuredContent": structured, "content": append([]object{withJSON("Done", structured)}, images...)}
}

func withJSON(message string, value any) object {
	data, _ := json.Marshal(value)
	return object{"type": "text", "text": message + "\n\n" + string(data)}
}

func text(params object, name string) string {
	value, _ := params[name].(string)
	return value
}

func number(params object, name string, fallback float64) float64 {
	value, _ := params[name].(float64)
	return cmp.Or(value, fallback)
}
