package gabp_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/engines/gabp/server"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

var standInToken = strings.Repeat("beef", 10)

func listen() net.Listener {
	GinkgoHelper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() { _ = listener.Close() })
	return listener
}

// standIn serves a bridge for the spec, and returns its address.
func standIn(equip func(*server.Server)) string {
	bridge, listener := server.New(server.Options{Token: standInToken}), listen()
	equip(bridge)
	running, stop := context.WithCancel(context.Background())
	DeferCleanup(stop)
	go func() { _ = bridge.Serve(running, listener) }()
	return listener.Addr().String()
}

func attachedTo(address, more string) string {
	return fmt.Sprintf("game \"g\" {\nengine = \"gabp\"\naddress = %q\ntoken = %q\n%s\n}\n", address, standInToken, more)
}

// echoParameters is a bridge that only GABS has driven.
func echoParameters(listener net.Listener) {
	conn, err := listener.Accept()
	if err != nil {
		return
	}
	defer conn.Close()
	for frames := wire.NewReader(conn, wire.MaxBody); ; {
		frame, err := frames.Read()
		if err != nil {
			return
		}
		request, _ := wire.Decode(frame.Body)
		var call struct{ Parameters any }
		_ = json.Unmarshal(request.Params, &call)
		result := map[string]any{"got": call.Parameters, "tools": []any{map[string]any{"name": "old/echo"}}}
		body, _ := wire.Encode(wire.Outgoing{ID: request.ID, Type: wire.TypeResponse, Result: result})
		_, _ = conn.Write(wire.Framed(body))
	}
}

var _ = DescribeTable("a bridge that reads only parameters", func(attribute, got string) {
	listener := listen()
	go echoParameters(listener)
	play(0, attachedTo(listener.Addr().String(), attribute)+scenario("s", call("echo", "old/echo", `{ n = 4 }`)+assert(got)))
},
	Entry("gets a call's input with tool_input", `tool_input = "parameters"`, "result.echo.got.n == 4"),
	Entry("gets none by default", "", "result.echo.got == nil"),
)

var _ = It("reads and writes through state/get and state/set, on a bridge without the profile", func() {
	var mu sync.Mutex
	state := map[string]any{"gold": 3, "party": map[string]any{"size": 2}}
	address := standIn(func(bridge *server.Server) {
		bridge.HandleState(func() map[string]any {
			mu.Lock()
			defer mu.Unlock()
			return maps.Clone(state)
		}, func(field string, value any) error {
			mu.Lock()
			defer mu.Unlock()
			if field != "gold" {
				return errors.New("it is read-only")
			}
			state[field] = value
			return nil
		})
	})
	set := func(path string) string { return fmt.Sprintf("set {\npath = %q\nvalue = 9\n}\n", path) }
	played := play(1, attachedTo(address, "")+
		scenario("works", `dump "size" { path = "party.size" }`+"\n"+assert("result.size == 2 && state.gold == 3")+set("gold")+assert("state.gold == 9"))+
		scenario("refused", set("party.size"))+
		scenario("mistyped", "assert {\nthat = \"state.glod != 5\"\ntimeout = \"2s\"\n}")+
		scenario("no objects", `dump { target = "Player" }`))
	Expect(played["works"].Error).To(BeNil())
	Expect(played["refused"]).To(failWith("rejected", "it is read-only"))
	Expect(played["mistyped"]).To(And(failWith("unknown-field", "glod"), HaveField("Error.Hint", ContainSubstring("gold"))))
	Expect(played["no objects"]).To(failWith("unsupported", "playtest/dump"))
})

var _ = It("waits for late errors by default, on a bridge that does not announce its changes", func() {
	played := play(0, attachedTo(standIn(func(*server.Server) {}), "")+scenario("s", "tools {}"))
	Expect(played["s"].DurationMS).To(BeNumerically(">=", 250))
})
