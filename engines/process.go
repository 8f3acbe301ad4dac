package engines

import (
	"context"
	"io"
)

// Launcher starts the game that the launch block describes. The runner watches
// the process: if it exits, the step in flight is cancelled and reported as a
// crash, with the exit status and the log tail. The runner also ends it.
type Launcher interface {
	Launch(ctx context.Context, options LaunchOptions) (Process, error)
}

// LaunchOptions is what an engine adds to a launch.
type LaunchOptions struct {
	Env map[string]string
	// Stdio gives the engine the game's standard input and output.
	Stdio bool
}

// Process is a launched game. Every launch gets a free loopback port and a new
// token, as GABP_SERVER_PORT and GABP_TOKEN.
type Process interface {
	Port() int
	Token() string
	// Stdio is nil unless LaunchOptions asked for it.
	Stdio() io.ReadWriteCloser
	// Exited is closed when the game has ended.
	Exited() <-chan struct{}
	// LogTail is the end of what the game printed.
	LogTail() string
}

// In a launch's arguments and environment, these stand for values that are only
// known at launch. Campaigns write them as brewrun.port and brewrun.token.
const (
	PortPlaceholder  = "\uE000port\uE000"
	TokenPlaceholder = "\uE000token\uE000"
)

// Command is a program to run, with no shell.
type Command struct {
	// Argv starts with the executable: an absolute path, or a name to find on PATH.
	Argv []string
	// Dir is absolute.
	Dir string
	// Env is added to the inherited environment, after Unset is removed from it.
	Env   map[string]string
	Unset []string
}

// Hook is a command that runs around a game.
type Hook struct {
	Command
	// Timeout is zero for the hook's default.
	Timeout Duration
	// RunningCodes and StoppedCodes replace a status hook's exit statuses, 0 and 1.
	RunningCodes, StoppedCodes []int
}

// Codes returns the exit statuses by which a status hook says running and stopped.
func (h Hook) Codes() (running, stopped []int) {
	if running = h.RunningCodes; len(running) == 0 {
		running = []int{0}
	}
	if stopped = h.StoppedCodes; len(stopped) == 0 {
		stopped = []int{1}
	}
	return running, stopped
}

// Hook names.
const (
	HookBeforeStart = "before_start"
	HookAfterExit   = "after_exit"
	HookStatus      = "status"
	HookStop        = "stop"
	HookKill        = "kill"
)

// Store modes.
const (
	StoreSteam    = "steam"
	StoreSteamURL = "steam_url"
	StoreEpic     = "epic"
)

// LaunchSpec is a launch block with its profile and inputs applied.
type LaunchSpec struct {
	Game    string
	Profile string
	// Command.Argv holds only arguments when Store is set.
	Command
	// Store, with AppID, starts the game through a store.
	Store string
	AppID string
	// ProcessName finds a game that a store's URL started.
	ProcessName string
	// Grace is how long a game has to exit before it is killed; zero is the default.
	Grace Duration
	Hooks map[string]Hook
}
