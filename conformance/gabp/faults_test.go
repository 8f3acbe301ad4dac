package gabp

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/brewrun/brewrun/engines/gabp/wire"
)

// fault is a plant, and words of the message that it must draw from its check.
type fault struct {
	plant
	says string
}

func replies(change func(l *link, reply object)) plant {
	return plant{out: func(l *link, reply object) bool {
		change(l, reply)
		return true
	}}
}

// result changes the results of a method or a tool.
func result(of string, change func(result object)) plant {
	return replies(func(l *link, reply object) {
		if fields, isObject := reply["result"].(object); isObject && (l.method() == of || l.tool() == of) {
			change(fields)
		}
	})
}

func without(of, key string) plant { return result(of, func(r object) { delete(r, key) }) }

func setting(of, key string, value any) plant { return result(of, func(r object) { r[key] = value }) }

func descriptor(name string, change func(tool object)) plant {
	return result(wire.MethodToolsList, func(r object) {
		for _, tool := range at[[]any](r, "tools") {
			if text(tool, "name") == name {
				change(tool.(object))
			}
		}
	})
}

func unadvertised(name string) plant {
	return result(wire.MethodHello, func(r object) {
		at[object](r, "capabilities")["methods"] = slices.DeleteFunc(texts(r, "capabilities", "methods"), func(m string) bool { return m == name })
	})
}

func recoded(from, to int) plant {
	return replies(func(_ *link, reply object) {
		if at[float64](reply, "error", "code") == float64(from) {
			at[object](reply, "error")["code"] = to
		}
	})
}

// lenient answers a result in place of an error.
func lenient(code int) plant {
	return replies(func(_ *link, reply object) {
		if at[float64](reply, "error", "code") == float64(code) {
			delete(reply, "error")
			reply["result"] = object{}
		}
	})
}

func events(channel string, change func(event object)) plant {
	return replies(func(_ *link, event object) {
		if event["channel"] == channel {
			change(event)
		}
	})
}

func requests(change func(request, params object)) plant {
	return plant{in: func(_ *link, request object) bool {
		change(request, at[object](request, "params"))
		return true
	}}
}

// faking answers a method or a tool without the game.
func faking(name, key string, value any) plant {
	return plant{in: func(l *link, request object) bool {
		return request["method"] != name && text(request, "params", "name") != name || l.answer(request, key, value)
	}}
}

func broken(name string) plant {
	return faking(name, "error", object{"code": wire.CodeToolFailed, "message": "not built"})
}

func choking(on func(wire.Frame) bool) plant {
	return plant{frame: func(l *link, frame wire.Frame) bool { return !on(frame) || l.hangUp() }}
}

func writing(write func(body []byte) []byte) plant {
	return plant{write: func(_ *link, body []byte) []byte { return write(body) }}
}

type readFunc func([]byte) (int, error)

func (f readFunc) Read(buffer []byte) (int, error) { return f(buffer) }

// reading sees each read from the client, and may hang up on it.
func reading(keep func(l *link, data []byte) bool) plant {
	return plant{read: func(l *link) io.Reader {
		return readFunc(func(buffer []byte) (int, error) {
			n, err := l.client.Read(buffer)
			if n > 0 && !keep(l, buffer[:n]) {
				return 0, io.EOF
			}
			return n, err
		})
	}}
}

// interleaving writes another answer's header between a header and its body.
func interleaving(l *link, body []byte) []byte {
	if l.tool() != "sandbox/sleep" {
		return wire.Framed(body)
	}
	frame := wire.Framed(body)
	data := slices.Concat(frame[:len(frame)-len(body)], l.held)
	l.held = body
	return data
}

func wireFaults() map[string]fault {
	deaf := reading(func(l *link, data []byte) bool {
		if bytes.Contains(data, []byte("Length: many")) {
			_, _ = io.Copy(io.Discard, l.client)
		}
		return true
	})
	deaf.patience = 2 * time.Second
	return map[string]fault{
		"frame.length": {writing(func(body []byte) []byte {
			return fmt.Appendf(nil, "Content-Length: %d\r\nContent-Type: application/json\r\n\r\n%s", len([]rune(string(body))), body)
		}), "malformed frame"},
		"frame.type": {writing(func(body []byte) []byte {
			return fmt.Appendf(nil, "Content-Length: %d\r\n\r\n%s", len(body), body)
		}), `Content-Type ""`},
		"frame.utf8-out": {writing(func(body []byte) []byte { return wire.Framed(bytes.ReplaceAll(body, []byte("ë"), []byte{0xEB})) }), "not UTF-8"},
		"frame.utf8-in":  {choking(func(f wire.Frame) bool { return bytes.Contains(f.Body, []byte("ë")) }), "counts bytes"},
		"frame.split":    {reading(func(_ *link, data []byte) bool { return bytes.HasSuffix(data, []byte(`"gabp/1"}`)) }), "not answered"},
		"frame.joined":   {reading(func(_ *link, data []byte) bool { return bytes.Count(data, []byte("Content-Length")) < 2 }), "not answered"},
		"frame.atomic":   {plant{write: interleaving}, "malformed frame"},
		"frame.1mb":      {choking(func(f wire.Frame) bool { return len(f.Body) > 64<<10 }), "not answered"},

		"frame.bad-header": {deaf, `"many" got neither`},
		"frame.no-type":    {choking(func(f wire.Frame) bool { return f.ContentType == "" }), "without Content-Type"},

		"env.base":         {events("sandbox/signal", func(event object) { event["id"] = "1" }), "must be a UUID"},
		"env.id-echo":      {writing(func(body []byte) []byte { return bytes.Repeat(wire.Framed(body), 2) }), "2 responses"},
		"env.xor":          {replies(func(_ *link, reply object) { reply["result"] = object{"kept": reply["result"]} }), "both result and error"},
		"env.foreign-keys": {replies(func(l *link, reply object) { reply["method"] = l.method() }), `key "method"`},
		"env.error-shape":  {replies(func(_ *link, reply object) { delete(at[object](reply, "error"), "message") }), "error has no message"},
		"env.version":      {requests(func(request, _ object) { request["v"] = wire.Version }), "was served"},
		"env.validate":     {requests(func(request, _ object) { delete(request, "extra") }), "extra key was served"},
		"env.parse":        {recoded(wire.CodeParse, wire.CodeInternal), "not -32700"},
		"env.pipeline":     {plant{in: func(l *link, _ object) bool { return len(l.asked) < 10 || l.hangUp() }}, "not answered"},
	}
}

func sessionFaults() map[string]fault {
	wrongToken := requests(func(_, params object) { delete(params, "token") })
	return map[string]fault{
		"hello.ok":    {wrongToken, "was refused"},
		"env.launch":  {wrongToken, "was refused"},
		"hello.shape": {without(wire.MethodHello, "agentId"), "no agentId"},
		"hello.params": {requests(func(request, params object) {
			if request["method"] == wire.MethodHello {
				params["platform"] = "linux"
			}
		}), "no platform was served"},
		"auth.bad-token": {lenient(wire.CodeAuthFailed), "welcomed"},
		"auth.first":     {faking(wire.MethodStateGet, "result", object{}), "state/get was served before"},
		"auth.isolation": {lenient(wire.CodeAuthRequired), "another client's hello"},
		"auth.codes":     {recoded(wire.CodeAuthFailed, wire.LibGABAuthFailed), "not -32101"},
		"auth.no-leak":   {setting(wire.MethodHello, "agentId", token), "holds the token"},

		"net.loopback": {plant{host: "0.0.0.0"}, "bound to 0.0.0.0"},
		"net.reaccept": {plant{read: func(l *link) io.Reader {
			return readFunc(func(buffer []byte) (int, error) {
				n, err := l.client.Read(buffer)
				// The first two connections come before the check's.
				if n > 0 && l.locked(func() bool { return len(l.links) > 2 }) {
					_ = l.listener.Close()
				}
				return n, err
			})
		}}, "after a client left"},
		"net.many": {plant{accept: func(l *link) bool {
			for _, earlier := range l.links[:len(l.links)-1] {
				earlier.hangUp()
			}
			return true
		}}, "the first client"},

		"cap.honest":   {faking(wire.MethodStateGet, "error", object{"code": wire.CodeMethodNotFound, "message": "no"}), "state/get is advertised"},
		"cap.complete": {unadvertised(wire.MethodStateGet), "state/get works"},
		"cap.core":     {unadvertised(wire.MethodResourcesRead), "resources/read"},
		"err.method":   {recoded(wire.CodeMethodNotFound, wire.CodeInternal), "not -32601"},
		"err.params":   {recoded(wire.CodeInvalidParams, wire.CodeInternal), "not -32602"},
		"err.custom":   {recoded(wire.CodeToolNotFound, -32750), "-32750"},
	}
}

func featureFaults() map[string]fault {
	const echo = "sandbox/echo"
	dropping := func(key string) plant {
		return requests(func(_, params object) {
			if params[key] != nil {
				params[key] = object{"text": ""}
			}
		})
	}
	var raised string
	return map[string]fault{
		"tools.shape":  {descriptor(echo, func(tool object) { tool["description"] = nil }), "sandbox/echo.description is null"},
		"tools.closed": {descriptor(echo, func(tool object) { tool["requiresAuth"] = true }), "requiresAuth"},
		"tools.names":  {descriptor(echo, func(tool object) { tool["name"] = "sandbox.Echo" }), "sandbox.Echo"},
		"tools.schemas": {descriptor(echo, func(tool object) {
			at[object](tool, "inputSchema", "properties", "number")["type"] = "Int32"
		}), "Int32"},
		"tools.filter":     {requests(func(_, params object) { delete(params, "filter") }), "a tag that none has"},
		"tools.unknown":    {lenient(wire.CodeToolNotFound), "was served"},
		"tools.arguments":  {dropping("arguments"), "did not come back"},
		"tools.parameters": {dropping("parameters"), "did not come back"},
		"tools.validate":   {dropping("arguments"), "no text was served"},
		"tools.output":     {setting(echo, "text", 5), "the result of sandbox/echo"},

		"events.subscribe":   {setting(wire.MethodSubscribe, "subscribed", []string{}), "not the advertised"},
		"events.shape":       {events("sandbox/signal", func(event object) { delete(event, "payload") }), "no payload"},
		"events.order":       {events("sandbox/signal", func(event object) { event["seq"] = 1 }), "seq 1 came after 1"},
		"events.unsubscribe": {plant{in: keepingSubscription}, "after its channel was unsubscribed"},
		"events.names":       {result(wire.MethodHello, func(r object) { at[object](r, "capabilities")["events"] = []string{"Tick"} }), "Tick"},

		"res.list":    {setting(wire.MethodResourcesList, "resources", []any{object{"uri": "gabp://game/state"}}), "no name"},
		"res.read":    {setting(wire.MethodResourcesRead, "content", "not base64!"), "not base64"},
		"res.unknown": {recoded(wire.CodeResourceNotFound, -31004), "not -32300"},
		"res.uri":     {setting(wire.MethodResourcesList, "resources", []any{object{"uri": "gabp://Game/State"}}), "lower-case"},
		"state.get":   {without(wire.MethodStateGet, "timestamp"), "no timestamp"},
		"state.set":   {without(wire.MethodStateSet, "applied"), "no applied"},

		"attn.advertised": {unadvertised(wire.MethodAttentionAck), "attention/ack works"},
		"attn.current":    {without(wire.MethodAttentionCurrent, "attention"), "no attention"},
		"attn.ack-unknown": {plant{
			in: func(_ *link, request object) bool {
				if request["method"] == wire.MethodAttentionAck {
					request["params"] = object{"attentionId": raised}
				}
				return true
			},
			out: func(l *link, reply object) bool {
				if l.method() == wire.MethodAttentionAck {
					reply["result"] = object{"acknowledged": false, "attentionId": noAttention, "currentAttention": nil}
				} else if id := text(reply, "result", "attention", "attentionId"); id != "" {
					raised = id
				}
				return true
			},
		}, "no longer open"},
		"attn.lifecycle": {events(wire.ChannelAttentionCleared, func(event object) { at[object](event, "payload")["attentionId"] = "other" }), "other was cleared"},
	}
}

func keepingSubscription(l *link, request object) bool {
	return request["method"] != wire.MethodUnsubscribe || l.answer(request, "result", object{"unsubscribed": at[any](request, "params", "channels")})
}

func profileFaults() map[string]fault {
	ignoring := func(name string) plant { return faking(profile+name, "result", object{}) }
	return map[string]fault{
		"playtest.inputs": {descriptor(profile+"orbit", func(tool object) {
			delete(at[object](tool, "inputSchema", "properties"), "pitch")
		}), `no argument "pitch"`},
		"playtest.observe": {setting(profile+"observe", "choices", []any{object{"number": 2, "label": "Go"}}), "has the number 2"},
		"playtest.dump":    {faking(profile+"dump", "result", "text"), "must be an object"},
		"playtest.capture": {faking(profile+"capture", "result", object{"png": "R0lGODlh"}), "not return a PNG"},
		"playtest.targets": {setting(profile+"targets", "targets", []string{"A", "A"}), "twice"},
		"playtest.orbit": {faking(profile+"orbit", "result", object{
			"png": "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==",
		}), "same image"},
		"playtest.no-target":   {lenient(wire.CodeNoSuchTarget), "not there"},
		"playtest.logs":        {requests(func(_, params object) { delete(at[object](params, "arguments"), "since") }), "is not after"},
		"playtest.nav_to":      {setting(profile+"nav_to", "position", object{"x": 99, "y": 0, "z": 99}), "the view says"},
		"playtest.unreachable": {setting(profile+"nav_to", "arrived", true), "claims to have arrived"},
		"playtest.choose":      {ignoring("choose"), "took"},
		"playtest.click":       {ignoring("click"), "took"},
		"playtest.set":         {ignoring("set"), "took"},
		"playtest.move":        {ignoring("move"), "no position"},
		"playtest.look":        {broken(profile + "look"), "not built"},
		"playtest.advance":     {faking(profile+"advance", "result", object{"success": false}), "success: false"},
		"playtest.load":        {ignoring("load"), "after load"},
		"playtest.restart":     {ignoring("restart"), "after restart"},
		"playtest.changed": {plant{out: func(_ *link, event object) bool {
			return !strings.HasPrefix(text(event, "channel"), profile)
		}}, "before the response"},
	}
}
