// Package sandbox is the sample game: a brewer's cellar of four rooms, served over GABP.
package sandbox

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/gabp/server"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

// Bug is a fault that can be planted.
type Bug struct{ Name, Effect string }

const (
	bugBlockedPath = "blocked-path"
	bugSoftLock    = "soft-lock"
	bugGameError   = "game-error"
	bugCrash       = "crash"
	bugFreeze      = "freeze"
	bugVisual      = "visual"
)

// Bugs lists what Options.Bug can name.
var Bugs = []Bug{
	{bugBlockedPath, "crates block the way to the storeroom"},
	{bugSoftLock, "a key dropped in the well is lost for good"},
	{bugGameError, "unlocking the vault raises an error"},
	{bugCrash, "taking the yeast crashes the game"},
	{bugFreeze, "opening the chest freezes the game"},
	{bugVisual, "the chest has lost its texture"},
}

const easy, hard, noBug = "easy", "hard", "none"

// Options set up one game.
type Options struct {
	Seed  int64
	Night bool
	// Difficulty is easy, which is the default, or hard.
	Difficulty string
	// Bug is one of Bugs, or empty or "none". The crash is a real panic.
	Bug string

	// Getenv gives the launch's environment: where to listen, and the token.
	Getenv func(name string) string
	// Stdin and Stdout are used only by the stdio transport. Log gets the game's log.
	Stdin       io.Reader
	Stdout, Log io.Writer
}

// Check says what is wrong with the options.
func (o Options) Check() error {
	names := []string{noBug}
	for _, bug := range Bugs {
		names = append(names, bug.Name)
	}
	switch {
	case o.Bug != "" && !slices.Contains(names, o.Bug):
		return engines.Errorf(engines.CodeBadArguments, "there is no bug %q", o.Bug).WithHint("Choose from %s.", strings.Join(names, ", "))
	case !slices.Contains([]string{"", easy, hard}, o.Difficulty):
		return engines.Errorf(engines.CodeBadArguments, "the difficulty is easy or hard, not %q", o.Difficulty)
	case o.Getenv(wire.EnvToken) == "":
		return engines.Errorf(engines.CodeBadArguments, "the sandbox has no window: a campaign launches and plays it").
			WithHint("`brewrun init` writes one. To start it by hand, set %s and %s.", wire.EnvPort, wire.EnvToken)
	}
	return nil
}

// Run serves the game until ctx ends.
func Run(ctx context.Context, options Options) error {
	if err := options.Check(); err != nil {
		return err
	}
	return NewBridge(ctx, options).ServeLaunched(ctx, options.Getenv, options.Stdin, options.Stdout)
}

// NewBridge returns a new game's bridge, for a caller that brings its own connections.
func NewBridge(ctx context.Context, options Options) *server.Server {
	options.Difficulty = cmp.Or(options.Difficulty, easy)
	g := &game{world: newWorld(options.Seed), options: options, stopped: ctx.Done(), grids: map[obstacles]*grid{}}
	g.bridge = server.New(server.Options{
		AgentID:  cmp.Or(options.Getenv("GABS_GAME_ID"), "sandbox"),
		App:      wire.Program{Name: "The Golden Yeast", Version: "1.0"},
		Token:    options.Getenv(wire.EnvToken),
		Channels: []string{wire.ChannelChanged, channelRoom, channelItem, channelSignal},
	})
	g.offerPlaytest()
	g.offerProbes()
	g.offerData()
	g.log(engines.LevelInfo, "a new game, with seed %d", options.Seed)
	return g.bridge
}

// game is the world and what surrounds it. Its lock is the main loop.
type game struct {
	sync.Mutex
	world
	options Options
	bridge  *server.Server
	stopped <-chan struct{}

	logs   []engines.LogEntry
	logSeq int
	grids  map[obstacles]*grid
	studio studio
}

func (g *game) log(level, format string, args ...any) {
	const kept = 500
	g.logSeq++
	entry := engines.LogEntry{Seq: g.logSeq, Level: level, Message: fmt.Sprintf(format, args...)}
	g.logs = append(g.logs[max(0, len(g.logs)+1-kept):], entry)
	if g.options.Log != nil {
		_, _ = fmt.Fprintf(g.options.Log, "%s: %s\n", level, entry.Message)
	}
}

func (g *game) raise(message string) {
	g.log(engines.LevelError, "%s", message)
	g.bridge.Raise(message)
}
