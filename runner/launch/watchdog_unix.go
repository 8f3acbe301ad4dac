//go:build unix

package launch

import (
	"context"
	"crypto/rand"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"sync"
	"syscall"

	"github.com/brewrun/brewrun/engines"
)

// The watchdog is a second copy of this program, started under this name. It reads
// duties from a pipe, and carries out those left when the pipe closes, which
// happens however brewrun ends.
const watchdogName = "brewrun-watchdog"

func init() {
	if len(os.Args) == 1 && os.Args[0] == watchdogName {
		// A signal meant for all of brewrun must not end the watch early.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
		keepWatch(os.Stdin)
		syscall.Exit(0)
	}
}

// duty is a tree to end, or a game whose closing hooks must run. With neither, it cancels its ID.
type duty struct {
	ID   string
	Tree *evidence
	Game *engines.LaunchSpec
}

type duties map[string]duty

func (all duties) note(d duty) {
	if d.Tree == nil && d.Game == nil {
		delete(all, d.ID)
	} else {
		all[d.ID] = d
	}
}

func keepWatch(orders io.Reader) {
	left := duties{}
	for decoder := gob.NewDecoder(orders); ; {
		var d duty
		if decoder.Decode(&d) != nil {
			break
		}
		left.note(d)
	}
	var trees, hooks sync.WaitGroup
	for _, d := range left {
		if d.Tree != nil {
			trees.Go(func() { _ = destroy(&tree{evidence: *d.Tree}) })
		}
	}
	trees.Wait()
	for _, d := range left {
		if d.Game != nil {
			hooks.Go(func() {
				_ = runHook(context.Background(), *d.Game, forcingHook(*d.Game))
				_ = runHook(context.Background(), *d.Game, engines.HookAfterExit)
			})
		}
	}
	hooks.Wait()
}

// guardHooks has the watchdog run a game's closing hooks, unless forget is called first.
func guardHooks(spec engines.LaunchSpec) (forget func(), err error) {
	if len(spec.Hooks) == 0 {
		return func() {}, nil
	}
	id := rand.Text()
	return func() { _ = watchdog.tell(duty{ID: id}) }, watchdog.tell(duty{ID: id, Game: &spec})
}

var watchdog = watchdogLink{duties: duties{}}

type watchdogLink struct {
	mu     sync.Mutex
	orders *gob.Encoder
	duties duties
}

// tell passes on a duty, starting a watchdog if there is none or it has died.
func (w *watchdogLink) tell(d duty) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.duties.note(d)
	if w.orders != nil && w.orders.Encode(d) == nil {
		return nil
	}
	if err := w.start(); err != nil {
		return fmt.Errorf("cannot start the watchdog that ends games if brewrun is killed: %w", err)
	}
	return nil
}

func (w *watchdogLink) start() error {
	self, err := os.Executable()
	if runtime.GOOS == "linux" {
		// This survives a rebuild of the binary, and is not swept up by ending every process called brewrun.
		self, err = "/proc/self/exe", nil
	}
	if err != nil {
		return err
	}
	cmd := &exec.Cmd{Path: self, Args: []string{watchdogName}, Dir: "/"}
	pipe, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := StartApart(cmd); err != nil {
		return err
	}
	// It outlives this process, so nothing waits for it.
	_ = cmd.Process.Release()
	w.orders = gob.NewEncoder(pipe)
	for _, d := range w.duties {
		if err := w.orders.Encode(d); err != nil {
			return err
		}
	}
	return nil
}
