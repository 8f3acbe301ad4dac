// Command tug is Tug of War, a sample game for the sidecar engine.
//
//	tug [flags]              connect to $PLAYERTHREE_SIDECAR_SOCKET
//	tug [flags] -- HOST…     spawn a sidecar, and talk over its stdio
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/brewrun/brewrun/campaigns/tug/engine"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

func main() {
	options := engine.Options{Log: os.Stderr}
	flag.DurationVar(&options.Pace, "pace", 100*time.Millisecond, "the pause between two requests for ticks")
	flag.IntVar(&options.Ticks, "ticks", 1, "the ticks to ask for at a time")
	flag.BoolVar(&options.Extras, "extras", false, "add hidden stamina, resting, events and the optional hooks")
	flag.StringVar(&options.Fault, "fault", "none", "a fault to plant: "+strings.Join(engine.Faults, ", "))
	flag.Parse()
	if err := play(options, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "tug:", err)
		os.Exit(1)
	}
}

func play(options engine.Options, host []string) error {
	if options.Fault != "none" && !slices.Contains(engine.Faults, options.Fault) {
		return fmt.Errorf("there is no fault %q; --help lists them", options.Fault)
	}
	if len(host) == 0 {
		conn, err := wire.Dial(context.Background(), os.Getenv(wire.SocketVariable))
		if err != nil {
			return fmt.Errorf("no host at $%s: %w", wire.SocketVariable, err)
		}
		return engine.Play(conn, options)
	}
	sidecar := exec.Command(host[0], host[1:]...)
	sidecar.Stderr = os.Stderr
	in, _ := sidecar.StdinPipe()
	out, _ := sidecar.StdoutPipe()
	if err := sidecar.Start(); err != nil {
		return err
	}
	err := engine.Play(struct {
		io.Reader
		io.WriteCloser
	}{out, in}, options)
	_ = out.Close()
	return cmp.Or(err, sidecar.Wait())
}
