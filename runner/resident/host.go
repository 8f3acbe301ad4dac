package resident

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/robustio"
	"github.com/shirou/gopsutil/v4/process"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/runner/launch"
)

// A caller sends one request, and gets one Report.
type request struct {
	Secret string
	Action string
}

const (
	actionReport = "report"
	actionErrors = "errors"
	// These three are answered once the game has ended.
	actionWatch = "watch"
	actionStop  = "stop"
	actionKill  = "kill"

	requestBytes  = 1 << 10
	answerTimeout = 3 * time.Second
)

// Report is a host's account of its game.
type Report struct {
	PIDs       []int  `json:"pids,omitempty"`
	ExitStatus string `json:"exit_status,omitempty"`
	Log        string `json:"log,omitempty"`
	// Problem is what went wrong while stopping it.
	Problem string `json:"problem,omitempty"`
	// ScriptErrors are given out once, to whoever asks for them.
	ScriptErrors []engines.Fault `json:"script_errors,omitempty"`
}

// Host is this process's hold on a slot.
type Host struct {
	claim    Claim
	spec     engines.LaunchSpec
	secret   string
	lock     *flock.Flock
	listener net.Listener
	conceal  func(string) string
	game     atomic.Pointer[launch.Process]
	callers  sync.WaitGroup

	stopped context.Context
	stop    context.CancelFunc
	// ended is closed once last is set.
	ended chan struct{}
	last  Report
}

// Occupy takes a slot for a game that is about to start. conceal masks secrets in
// what the game printed. The context ends when someone asks for the game to stop.
func Occupy(ctx context.Context, slot Slot, spec engines.LaunchSpec, conceal func(string) string) (*Host, context.Context, error) {
	lock, err := slot.lock()
	if err != nil {
		return nil, nil, err
	}
	h := &Host{spec: spec, lock: lock, secret: rand.Text(), conceal: conceal, ended: make(chan struct{})}
	if h.listener, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
		return nil, nil, errors.Join(err, lock.Close())
	}
	h.claim = Claim{
		Slot: slot, State: Starting, Profile: spec.Profile, Since: time.Now(),
		HostPID: os.Getpid(), HostCreated: created(os.Getpid()), Control: h.listener.Addr().String(), Secret: h.secret,
	}
	if err := h.claim.write(); err != nil {
		return nil, nil, errors.Join(err, h.listener.Close(), lock.Close())
	}
	h.stopped, h.stop = context.WithCancel(ctx)
	h.callers.Go(h.accept)
	return h, h.stopped, nil
}

// Publish lets others use the game.
func (h *Host) Publish(game *launch.Process, options engines.LaunchOptions) error {
	h.game.Store(game)
	h.claim.State, h.claim.Port, h.claim.Token, h.claim.Options = Running, game.Port(), game.Token(), options
	h.claim.PIDs, h.claim.Fingerprint = game.PIDs(), Fingerprint(h.spec, h.claim.Since)
	return h.claim.write()
}

// Vacate gives up the slot once the game has been stopped, with that outcome. A
// game that exited by itself leaves word of how.
func (h *Host) Vacate(exited bool, outcome error) error {
	h.last = h.report()
	if outcome != nil {
		h.last.Problem = h.conceal(outcome.Error())
	}
	var err error
	if exited {
		err = Claim{Slot: h.claim.Slot, State: Exited, Profile: h.claim.Profile, Since: time.Now(), Last: h.last}.write()
	} else {
		h.last.ExitStatus = "it was stopped from outside this run"
		err = robustio.RemoveAll(h.claim.path(".json"))
	}
	err = errors.Join(err, h.listener.Close(), h.lock.Close())
	close(h.ended)
	h.stop()
	h.callers.Wait()
	return err
}

func (h *Host) accept() {
	for {
		conn, err := h.listener.Accept()
		if err != nil {
			return
		}
		h.callers.Go(func() { h.answer(conn) })
	}
}

func (h *Host) answer(conn net.Conn) {
	defer conn.Close()
	var asked request
	_ = conn.SetReadDeadline(time.Now().Add(answerTimeout))
	if json.NewDecoder(io.LimitReader(conn, requestBytes)).Decode(&asked) != nil || subtle.ConstantTimeCompare([]byte(asked.Secret), []byte(h.secret)) != 1 {
		return
	}
	if asked.Action == actionReport {
		_ = json.NewEncoder(conn).Encode(h.report())
		return
	}
	if asked.Action == actionErrors {
		_ = json.NewEncoder(conn).Encode(Report{ScriptErrors: h.scriptErrors()})
		return
	}
	if asked.Action == actionStop || asked.Action == actionKill {
		h.stop()
	}
	if game := h.game.Load(); game != nil && asked.Action == actionKill {
		_ = game.Kill(context.Background()) // Vacate is given the same outcome
	}
	_ = conn.SetReadDeadline(time.Time{})
	hungUp := make(chan struct{})
	go func() {
		_, _ = io.Copy(io.Discard, conn)
		close(hungUp)
	}()
	select {
	case <-h.ended:
		_ = json.NewEncoder(conn).Encode(h.last)
	case <-hungUp:
	}
}

func (h *Host) report() Report {
	game := h.game.Load()
	if game == nil {
		return Report{}
	}
	return Report{PIDs: game.PIDs(), ExitStatus: game.ExitStatus(), Log: h.conceal(game.LogTail())}
}

func (h *Host) scriptErrors() (faults []engines.Fault) {
	if game := h.game.Load(); game != nil {
		faults = game.ScriptErrors()
	}
	for i := range faults {
		faults[i].Message = h.conceal(faults[i].Message)
	}
	return faults
}

// created is when a process began, in milliseconds, or zero.
func created(pid int) int64 {
	when, _ := (&process.Process{Pid: int32(pid)}).CreateTime()
	return when
}
