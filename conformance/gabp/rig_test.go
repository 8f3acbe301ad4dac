package gabp

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/gabp/server"
	"github.com/brewrun/brewrun/engines/gabp/wire"
	"github.com/brewrun/brewrun/engines/sandbox"
)

func TestChecks(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "gabp conformance")
}

const token = "feedfacefeedfacefeedfacefeedfacefeedface"

// plant is a fault, in a proxy that stands before the real sandbox. Hooks that return false drop the message.
type plant struct {
	host     string
	patience time.Duration
	printed  bool
	accept   func(l *link) bool
	read     func(l *link) io.Reader
	frame    func(l *link, frame wire.Frame) bool
	in       func(l *link, request object) bool
	out      func(l *link, reply object) bool
	write    func(l *link, body []byte) []byte
}

// rig is a launched game, as the checks see one.
type rig struct {
	plant
	listener net.Listener
	bridge   *server.Server
	exited   chan struct{}
	// mu guards the links, and whatever the hooks keep.
	mu    sync.Mutex
	links []*link
}

func (r *rig) Port() int                  { return r.listener.Addr().(*net.TCPAddr).Port }
func (r *rig) Token() string              { return token }
func (r *rig) Stdio() io.ReadWriteCloser  { return nil }
func (r *rig) Exited() <-chan struct{}    { return r.exited }
func (r *rig) LogTail() string            { return "the last words" }
func (r *rig) PrintedToken() bool         { return r.printed }
func (r *rig) Stop(context.Context) error { return r.listener.Close() }

// link is one client's connection.
type link struct {
	*rig
	client, game net.Conn
	asked        map[string]object
	// request is the one that the message in hand answers.
	request object
	pending int
	held    []byte
}

func (l *link) method() string { return text(l.request, "method") }
func (l *link) tool() string   { return text(l.request, "params", "name") }

func (l *link) hangUp() bool {
	_ = l.client.Close()
	return false
}

func (l *link) answer(request object, key string, value any) bool {
	_, _ = l.client.Write(wire.Framed(marshal(object{"v": wire.Version, "id": request["id"], "type": "response", key: value})))
	return false
}

func (l *link) locked(do func() bool) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return do()
}

func (l *link) upstream() {
	defer l.game.Close()
	var source io.Reader = l.client
	if l.read != nil {
		source = l.read(l)
	}
	for frames := wire.NewReader(source, wire.MaxBody); ; {
		frame, err := frames.Read()
		if err != nil {
			return
		}
		if l.locked(func() bool {
			if l.frame != nil && !l.frame(l, frame) {
				return false
			}
			var request object
			if json.Unmarshal(frame.Body, &request) == nil {
				l.asked[text(request, "id")] = request
				l.pending++
				if l.in != nil {
					if !l.in(l, request) {
						return false
					}
					frame.Body = marshal(request)
				}
			}
			return true
		}) {
			_, _ = l.game.Write(wire.Framed(frame.Body))
		}
	}
}

func (l *link) downstream() {
	defer l.client.Close()
	for frames := wire.NewReader(l.game, wire.MaxBody); ; {
		frame, err := frames.Read()
		if err != nil {
			return
		}
		reply := parse(frame)
		l.locked(func() bool {
			if l.request = l.asked[reply.id()]; l.request != nil {
				l.pending--
			}
			if l.out != nil {
				if !l.out(l, reply.fields) {
					return false
				}
				frame.Body = marshal(reply.fields)
			}
			data := wire.Framed(frame.Body)
			if l.write != nil {
				data = l.write(l, frame.Body)
			}
			_, _ = l.client.Write(data)
			return true
		})
	}
}

func (r *rig) serve(ctx context.Context) {
	for {
		client, err := r.listener.Accept()
		if err != nil {
			return
		}
		near, far := net.Pipe()
		l := &link{rig: r, client: client, game: near, asked: map[string]object{}}
		if l.locked(func() bool {
			r.links = append(r.links, l)
			return r.accept == nil || r.accept(l)
		}) {
			go r.bridge.ServeStream(ctx, far)
			go l.upstream()
			go l.downstream()
		}
	}
}

// planted opens the checks on a sandbox with a fault.
func planted(fault plant) *Subject {
	GinkgoHelper()
	ctx, cancel := context.WithCancel(context.Background())
	DeferCleanup(cancel)
	if fault.host == "" {
		fault.host = "127.0.0.1"
	}
	launch := func(context.Context, engines.LaunchOptions) (conformance.Process, error) {
		listener, err := net.Listen("tcp4", fault.host+":0")
		if err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, func() { _ = listener.Close() })
		getenv := func(name string) string { return map[string]string{wire.EnvToken: token}[name] }
		game := &rig{plant: fault, listener: listener, exited: make(chan struct{}), bridge: sandbox.NewBridge(ctx, sandbox.Options{Getenv: getenv})}
		go game.serve(ctx)
		return game, nil
	}
	subject, err := Suite(Options{Patience: time.Minute, StartTimeout: time.Minute}).Open(ctx, conformance.Target{Launch: launch})
	Expect(err).NotTo(HaveOccurred())
	if fault.patience > 0 {
		subject.options.Patience = fault.patience
	}
	return subject
}
