package engine

import (
	"bufio"
	"io"

	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

// Faults are the mistakes that can be planted. The first 25 trip the checks
// E1 to E25 of `brewrun conform sidecar`, in order. shallow-clone needs the extras.
var Faults = []string{
	"wrong-protocol", "unknown-hook", "asks-before-ready", "answers-twice", "busy-between-requests",
	"knows-every-method", "short-lines", "answers-pushes", "stuck-tick", "undeclared-field",
	"undeclared-code", "shallow-clone", "drifts", "unseeded", "one-rope",
	"trusts-arguments", "quits-when-paused", "plays-on", "no-line-limit", "waits-for-newline",
	"closes-silently", "answers-unknown-ops", "argues-with-errors", "omits-hooks", "no-clamp",
	"crash", "freeze", "fickle-bot",
}

func (g *game) has(fault string) bool { return g.Fault == fault }

// lines reads as the protocol says, unless a fault is in the framing.
func (g *game) lines(stream io.Reader) func() ([]byte, error) {
	limit, faulty := map[string]int{"short-lines": 64 << 10, "no-line-limit": 1 << 30, "waits-for-newline": wire.MaxLine}[g.Fault]
	if !faulty {
		return wire.NewReader(stream).Line
	}
	buffered := bufio.NewReader(stream)
	return func() ([]byte, error) {
		line, err := buffered.ReadBytes('\n')
		if err == nil && len(line)-1 > limit {
			err = wire.Errorf(wire.TooLarge, "the line is too long")
		}
		return line, err
	}
}
