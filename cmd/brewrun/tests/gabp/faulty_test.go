package gabp_test

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"

	"github.com/brewrun/brewrun/engines/gabp/wire"
)

// faultyArgument makes this test program a game whose tools break the wire.
const faultyArgument = "faulty-bridge"

// garbage is what each tool writes in place of its response.
var garbage = map[string]string{
	"fault/negative": "Content-Length: -5\r\n\r\n",
	"fault/huge":     "Content-Length: 99999999999\r\n\r\n",
	"fault/json":     "Content-Length: 5\r\n\r\n{\"v\":",
	"fault/stranger": string(wire.Framed([]byte(`{"v":"gabp/1","id":"other","type":"response","result":1}`))),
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
		case call.Name == "game/tick":
			mainLoop.Lock()
			result = "1"
			mainLoop.Unlock()
		case request.Method == wire.MethodToolsList:
			names := strings.Fields("game/tick game/clean fault/negative fault/huge fault/json fault/stranger fault/drop fault/crash fault/slow fault/freeze")
			result = `{"tools":[{"name":"` + strings.Join(names, `"},{"name":"`) + `"}]}`
		}
		_, _ = conn.Write(wire.Framed(fmt.Appendf(nil, `{"v":"gabp/1","id":%q,"type":"response","result":%s,"error":null}`, request.ID, result)))
	}
}
