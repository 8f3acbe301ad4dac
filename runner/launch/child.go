package launch

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/brewrun/brewrun/engines"
)

// child is a game or a hook, with everything that it starts.
type child struct {
	tree   *tree
	output *tail
	// cmd is nil for a game that a store started.
	cmd *exec.Cmd
	// done is closed when cmd itself has exited.
	done    chan struct{}
	looking sync.Mutex
}

// spawn starts cmd in a new tree, collecting whichever output is not yet connected.
func spawn(cmd *exec.Cmd) (*child, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer writer.Close()
	cmd.Stderr = writer
	if cmd.Stdout == nil {
		cmd.Stdout = writer
	}
	c := &child{cmd: cmd, output: follow(reader), done: make(chan struct{})}
	if c.tree, err = newTree(); err != nil {
		return nil, err
	}
	if err := c.tree.start(cmd, writer); err != nil {
		c.tree.close()
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			err = cause.Err
		}
		return nil, engines.Errorf(engines.CodeLaunch, "cannot start %s: %w", cmd.Path, err).
			WithHint("Check that it is built for this system, and that a script's first line names an installed interpreter.")
	}
	go func() {
		_ = cmd.Wait()
		close(c.done)
	}()
	return c, nil
}

func (c *child) awaitRoot(ctx context.Context) bool {
	select {
	case <-c.done:
		return true
	case <-ctx.Done():
		return false
	}
}

// gone has its callers take turns, so that one who finds the tree empty spares the next a look at every process.
func (c *child) gone() bool {
	c.looking.Lock()
	defer c.looking.Unlock()
	return closed(c.done) && isEmpty(c.tree)
}

// end kills the whole tree and lets go of it.
func (c *child) end() error {
	if err := destroy(c.tree); err != nil {
		return err
	}
	<-c.done
	c.tree.close()
	return nil
}

// isEmpty looks twice, since one look can miss a process that forks and exits meanwhile.
func isEmpty(t *tree) bool {
	for range 2 {
		if len(t.members()) > 0 {
			return false
		}
	}
	t.retire()
	return true
}

func destroy(t *tree) error {
	ctx, cancel := context.WithTimeout(context.Background(), killTimeout)
	defer cancel()
	if !poll(ctx, 20*time.Millisecond, func() bool { t.kill(); return isEmpty(t) }) {
		return engines.Errorf(engines.CodeLaunch, "processes %v are still running %s after being killed", t.members(), killTimeout).
			WithHint("They may belong to another user, or be stuck in a driver. A kill hook can end them another way.")
	}
	return nil
}
