package host_test

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	tug "github.com/brewrun/brewrun/campaigns/tug/engine"
	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sidecar/host"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

const patience = time.Minute

func TestHost(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(patience)
	RunSpecs(t, "sidecar host")
}

type object = wire.Object

// fake is an engine that a spec scripts.
type fake struct {
	host  *host.Host
	conn  net.Conn
	hello object
	// inbox has what is neither a push nor an answered call.
	inbox chan wire.Message
	asked int

	mu sync.Mutex
	// answers are by "method first-argument" or by method: JSON for the data, "!code" for a failure, or "" to leave it to the spec.
	answers map[string]string
	ticks   int
	heard   []wire.Message
}

func connect(options host.Options) *fake {
	near, far := net.Pipe()
	if options.CallTimeout == 0 {
		options.CallTimeout = patience
	}
	f := &fake{
		host: host.Serve(near, options), conn: far, inbox: make(chan wire.Message, 100),
		hello: object{"op": "hello", "protocol": 1, "manifest": tug.Manifest(false)},
		answers: map[string]string{
			"create": `{"tick":0}`, "outcome": `"running"`, "observe": `{"tick":0,"rope":0}`, "apply": `{"ok":true}`,
			"think": `[{"kind":"pull","strength":1}]`, "events": `[]`,
		},
	}
	go f.listen()
	DeferCleanup(func() { _ = far.Close(); f.host.Close(context.Background()) })
	return f
}

func (f *fake) listen() {
	defer close(f.inbox)
	for lines := wire.NewReader(f.conn); ; {
		message, err := lines.Message()
		if err != nil {
			return
		}
		if reply := f.hear(message); reply != nil {
			f.send(reply)
		} else if message.Text("op") != "push" {
			f.inbox <- message
		}
	}
}

func (f *fake) hear(message wire.Message) (reply any) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.heard = append(f.heard, message); message.Text("op") != "call" {
		return nil
	}
	args, _ := wire.List(message["args"])
	answer, scripted := f.answers[message.Text("method")]
	if special, ok := f.answers[message.Text("method")+" "+wire.Text(append(args, nil)[0])]; ok {
		answer = special
	}
	switch code, fails := strings.CutPrefix(answer, "!"); {
	case fails:
		return wire.Result(message.ID(), nil, wire.Errorf(code, "as scripted"))
	case answer != "":
		return wire.Result(message.ID(), wire.Raw(answer), nil)
	case scripted:
		return nil
	case message.Text("method") == "step":
		f.ticks++
		return wire.Result(message.ID(), object{"tick": f.ticks}, nil)
	}
	return wire.Result(message.ID(), nil, nil)
}

func (f *fake) answer(call, with string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.answers[call] = with
}

func (f *fake) write(text string) { _, _ = f.conn.Write([]byte(text)) }
func (f *fake) send(message any)  { f.write(string(wire.JSON(message)) + "\n") }

func (f *fake) next() wire.Message {
	GinkgoHelper()
	select {
	case message := <-f.inbox:
		Expect(message).NotTo(BeNil(), "the host closed")
		return message
	case <-time.After(patience):
		Fail("the host said nothing")
		return nil
	}
}

func (f *fake) declare(member, text string) *fake {
	f.hello["manifest"].(object)[member] = wire.Raw(text)
	return f
}

func (f *fake) greet(hooks ...string) *fake {
	GinkgoHelper()
	f.hello["hooks"] = hooks
	f.send(f.hello)
	Expect(f.next().Text("op")).To(Equal("ready"))
	return f
}

func (f *fake) post(message object) {
	f.asked++
	message["id"] = f.asked
	f.send(message)
}

// result is the next one's data as JSON, or "!code".
func (f *fake) result() string {
	GinkgoHelper()
	reply := f.next()
	Expect(reply.ID()).To(Equal(f.asked), "got %s", wire.JSON(reply))
	if reply["ok"].Kind() == 'f' {
		return "!" + reply.Text("code")
	}
	return string(reply.Data())
}

// operate takes its arguments as the inside of a JSON array.
func (f *fake) operate(method, args string) string {
	GinkgoHelper()
	f.post(object{"op": "host", "method": method, "args": wire.Raw("[" + args + "]")})
	return f.result()
}

func (f *fake) advance(n any) string {
	GinkgoHelper()
	f.post(object{"op": "advance", "session": "s1", "n": n})
	return f.result()
}

// playing creates a match, and forgets the calls that it took.
func (f *fake) playing(spec string) *fake {
	GinkgoHelper()
	Expect(f.operate("createMatch", spec)).To(MatchJSON(`{"session":"s1","tick":0}`))
	f.traffic()
	return f
}

// traffic is the calls and pushes since it was last asked.
func (f *fake) traffic() (lines []string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, message := range f.heard {
		switch message.Text("op") {
		case "call":
			lines = append(lines, fmt.Sprintf("%s %s %s", message.Text("method"), message.Text("session"), wire.Canonical(message["args"])))
		case "push":
			lines = append(lines, fmt.Sprintf("push-%s %s", message.Text("kind"), wire.Canonical(message["data"])))
		}
	}
	f.heard = nil
	return lines
}

func names(traffic []string) string {
	traffic = slices.Clone(traffic)
	for i, line := range traffic {
		traffic[i], _, _ = strings.Cut(line, " ")
	}
	return strings.Join(traffic, " ")
}

func (f *fake) expectFatal(code string) {
	GinkgoHelper()
	last := f.next()
	Expect(last.Text("op") + " " + last.Text("code")).To(Equal("error " + code))
	Eventually(f.inbox).Should(BeClosed())
	Expect(engines.AsError(f.host.Err(), "").Code.Fatal()).To(BeTrue())
}

func (f *fake) faults(ctx context.Context) []engines.Fault {
	GinkgoHelper()
	faults, err := host.Do(ctx, f.host, func() ([]engines.Fault, error) { return f.host.Faults(), nil })
	Expect(err).NotTo(HaveOccurred())
	return faults
}
