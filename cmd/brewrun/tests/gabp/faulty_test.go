package gabp_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/brewrun/brewrun/engines/gabp/wire"
)

// faultyArgument makes this test program a game whose tools break the wire.
const faultyArgument = "faulty-bridge"

// faulty is a game block for that game.
func faulty(more string) string {
	self, _ := os.Executable()
	return fmt.Sprintf("game \"g\" {\nengine = \"gabp\"\nping_tool = \"game/tick\"\n%s\nlaunch {\ncommand = [%q, %q]\ngrace = \"50ms\"\n}\n}\n", more, self, faultyArgument)
}

// garbage is what each tool writes in place of its response.
var garbage = map[string]string{
	"fault/negative": "Content-Length: -5\r\n\r\n",
	"fault/huge":     "Content-Length: 99999999999\r\n\r\n",
	"fault/json":     "Content-Length: 5\r\n\r\n{\"v\":",
	"fault/stranger": string(wire.Framed([]byte(`{"v":"gabp/1","id":"other","type":"response","result":1}`))),
}

// aftershocks come a moment after their call was answered.
var aftershocks = map[string]func(net.Conn){
	"late/error":  func(conn net.Conn) { raise(conn, 1, "no texture") },
	"late/known":  func(conn net.Conn) { raise(conn, 1, "known: no sound") },
	"late/script": func(net.Conn) { fmt.Println("SCRIPT ERROR: _process: Invalid call.") },
	"late/crash":  func(net.Conn) { os.Exit(70) },
	"late/quit":   func(net.Conn) { syscall.Exit(0) }, // under the race detector, os.Exit(0) lingers for a second
	"late/drop":   func(conn net.Conn) { _ = conn.Close() },
	"late/freeze": func(net.Conn) { mainLoop.Lock() },
}

// floods come before their call is answered.
var floods = map[string]func(net.Conn){
	"flood/repeated": func(conn net.Conn) {
		for n := 1; n <= 1200; n++ {
			raise(conn, n, map[bool]string{true: "null pawn", false: "known: no sound"}[n == 1100])
		}
	},
	"flood/different": func(conn net.Conn) {
		for n := 1; n <= 1001; n++ {
			raise(conn, n, fmt.Sprint("known: frame ", n))
		}
	},
	"flood/events": func(conn net.Conn) {
		emit(conn, "game/lost", "1")
		for range 2 {
			emit(conn, "game/map", `"`+strings.Repeat("x", 16<<20)+`"`)
		}
	},
	"flood/deep": func(conn net.Conn) { emit(conn, "game/map", strings.Repeat("[", 100_000)+strings.Repeat("]", 100_000)) },
}

func emit(conn net.Conn, channel, payload string) {
	_, _ = conn.Write(wire.Framed(fmt.Appendf(nil, `{"v":"gabp/1","id":"e","type":"event","channel":%q,"seq":1,"payload":%s}`, channel, payload)))
}

func raise(conn net.Conn, n int, message string) {
	emit(conn, wire.ChannelAttentionUpdated, fmt.Sprintf(
		`{"attentionId":"a","severity":"error","latestSequence":%d,"totalUrgentEntries":%[1]d,"sample":[{"level":"error","message":%q,"latestSequence":%[1]d}]}`, n, message))
}

// mainLoop is never given back by a freeze.
var mainLoop sync.Mutex

// serveFaulty writes its process id and every call to a journal in its folder, and has to be killed.
func serveFaulty() {
	signal.Ignore(syscall.SIGTERM)
	journal, _ := os.OpenFile("journal", os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	fmt.Fprintf(journal, "pid %d\n", os.Getpid())
	listener, _ := net.Listen("tcp", "127.0.0.1:"+os.Getenv(wire.EnvPort))
	for {
		conn, _ := listener.Accept()
		go answerFaultily(conn, journal)
	}
}

func answerFaultily(conn net.Conn, journal *os.File) {
	defer conn.Close()
	for frames := wire.NewReader(conn, wire.MaxBody); ; {
		frame, err := frames.Read()
		if err != nil {
			return
		}
		request, _ := wire.Decode(frame.Body)
		var call struct{ Name string }
		if request.Method == wire.MethodToolsCall && json.Unmarshal(request.Params, &call) == nil {
			fmt.Fprintln(journal, call.Name)
		}
		result := "{}"
		switch {
		case garbage[call.Name] != "":
			fmt.Fprint(conn, garbage[call.Name])
			continue
		case call.Name == "fault/drop":
			return
		case call.Name == "fault/crash":
			fmt.Println("out of video memory")
			os.Exit(70)
		case call.Name == "fault/slow":
			continue
		case call.Name == "fault/freeze":
			mainLoop.Lock()
			continue
		case aftershocks[call.Name] != nil:
			time.AfterFunc(20*time.Millisecond, func() { aftershocks[call.Name](conn) })
		case floods[call.Name] != nil:
			floods[call.Name](conn)
		case call.Name == "game/tick":
			mainLoop.Lock()
			result = "1"
			mainLoop.Unlock()
		case request.Method == wire.MethodToolsList:
			names := strings.Fields("game/tick game/clean fault/negative fault/huge fault/json fault/stranger fault/drop fault/crash fault/slow fault/freeze")
			names = slices.AppendSeq(slices.AppendSeq(names, maps.Keys(aftershocks)), maps.Keys(floods))
			result = `{"tools":[{"name":"game/loop","inputSchema":{"$ref":"#"}},{"name":"` + strings.Join(names, `"},{"name":"`) + `"}]}`
		}
		_, _ = conn.Write(wire.Framed(fmt.Appendf(nil, `{"v":"gabp/1","id":%q,"type":"response","result":%s,"error":null}`, request.ID, result)))
	}
}
