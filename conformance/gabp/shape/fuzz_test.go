package shape_test

import (
	"encoding/json"
	"testing"

	"github.com/brewrun/brewrun/conformance/gabp/shape"
)

func FuzzMessage(f *testing.F) {
	const opening = `{"v":"gabp/1","id":"3f0c1d52-8a41-4c7e-9b55-0d2f6a7e1c90",`
	for name, sample := range samples {
		f.Add([]byte(opening+`"type":"response",`+sample[1:]), methodOf(name))
	}
	f.Add([]byte(opening+`"type":"request","method":"tools/call","params":{"name":"a/b"}}`), "")
	f.Add([]byte(opening+`"type":"event","channel":"attention/opened","seq":1,"payload":{}}`), "")
	f.Fuzz(func(t *testing.T, body []byte, answers string) {
		var message object
		if json.Unmarshal(body, &message) != nil || shape.Message(message, answers) != nil {
			return
		}
		_, succeeded := message["result"]
		if message["v"] != "gabp/1" || message["type"] == "response" && succeeded == (message["error"] != nil) {
			t.Fatalf("%s passed", body)
		}
		if message["surplus"] = true; shape.Message(message, answers) == nil {
			t.Fatalf("%s passed with another key", body)
		}
	})
}
