// Command brewrun plays games from HCL campaigns and serves the same steps to agents.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

var interrupts = []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}

func main() {
	ctx, interrupt := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, interrupts...)
	// Asking for it makes a closed pipe a write error, so that the reports are still written.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		<-signals
		fmt.Fprintln(os.Stderr, "\nStopping. Interrupt again to leave without teardown or reports.")
		interrupt()
		<-signals
		os.Exit(int(exitInterrupted))
	}()
	os.Exit(int(newApp().execute(ctx, os.Args[1:])))
}

// endAtOnce is for a command with nothing to tear down, which the first interrupt can end.
func endAtOnce(*cobra.Command, []string) { signal.Reset(interrupts...) }
