package server

import (
	"bytes"
	"testing"

	"github.com/brewrun/brewrun/engines/gabp/wire"
)

func FuzzRequests(f *testing.F) {
	const opening = `{"v":"gabp/1","id":"3f0c1d52-8a41-4c7e-9b55-0d2f6a7e1c90","type":"request",`
	f.Add([]byte(opening+`"method":"session/hello","params":{"token":"","bridgeVersion":"1","platform":"linux","launchId":"3f0c1d52-8a41-4c7e-9b55-0d2f6a7e1c90"}}`),
		[]byte(opening+`"method":"tools/list"}`))
	bridge := New(Options{Token: "a token that no request here knows"})
	f.Fuzz(func(t *testing.T, first, second []byte) {
		var said bytes.Buffer
		bridge.ServeStream(t.Context(), stdio{bytes.NewReader(append(wire.Framed(first), wire.Framed(second)...)), &said})
		frames := wire.NewReader(&said, wire.MaxBody)
		for range 2 {
			frame, _ := frames.Read()
			if reply, err := wire.Decode(frame.Body); err != nil || reply.Error == nil {
				t.Fatalf("a client with no token got %q, not a refusal", frame.Body)
			}
		}
	})
}
