package host_test

import (
	"cmp"
	"net"
	"testing"

	tug "github.com/brewrun/brewrun/campaigns/tug/engine"
	"github.com/brewrun/brewrun/engines/sidecar/host"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

// FuzzRequests is an engine that makes any request, and gives any answer to one method. Each request must get its result.
func FuzzRequests(f *testing.F) {
	f.Add(`{"teams":["north"]}`, "setMandate", `["s1","north","puller",{"autonomy":"supervised"}]`, "think", `[{"kind":"pull"},7]`)
	f.Add(`{"alliances":{"a":["north","south"]}}`, "end", `["s1",{"a":1}]`, "outcome", `"win"`)
	f.Fuzz(func(t *testing.T, spec, operation, args, method, answer string) {
		if !wire.Raw(spec).IsValid() || !wire.Raw(args).IsValid() || !wire.Raw(answer).IsValid() {
			return
		}
		answers := map[string]string{"create": `{"tick":0}`, "step": `{"tick":1}`, "outcome": `"running"`, "observe": `{"tick":0,"rope":0}`, "think": `[]`}
		answers[method] = answer
		near, far := net.Pipe()
		h, lines := host.Serve(near, host.Options{CallTimeout: patience}), wire.NewReader(far)
		defer h.Close(t.Context())
		send := func(message any) { _, _ = far.Write(append(wire.JSON(message), '\n')) }
		for _, request := range []object{
			{"op": "hello", "protocol": 1, "manifest": tug.Manifest(false), "hooks": []string{"end", "forfeit", "rank"}},
			{"op": "host", "id": 1, "method": "createMatch", "args": []any{wire.Raw(spec)}},
			{"op": "host", "id": 2, "method": operation, "args": wire.Raw(args)},
			{"op": "advance", "id": 3, "session": "s1", "n": 1},
		} {
			for send(request); ; {
				message, err := lines.Message()
				if err != nil {
					t.Fatalf("%v got no answer: %v", request, h.Err())
				}
				if op := message.Text("op"); op == "ready" || op == "result" && message.ID() == request["id"] {
					break
				} else if op == "call" {
					send(wire.Result(message.ID(), wire.Raw(cmp.Or(answers[message.Text("method")], "null")), nil))
				}
			}
		}
	})
}
