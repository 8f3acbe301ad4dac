package launch

import (
	"context"
	"net/url"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/brewrun/brewrun/engines"
)

// storeTimeout is how long a store may take to start a game, updates included.
const storeTimeout = 5 * time.Minute

func opensURL(spec engines.LaunchSpec) bool {
	return spec.Store == engines.StoreSteamURL || spec.Store == engines.StoreEpic
}

// checkDelivery refuses what a store's URL would silently drop, and a game that could not be stopped.
func checkDelivery(spec engines.LaunchSpec, options engines.LaunchOptions) error {
	switch {
	case !opensURL(spec):
		return nil
	case len(spec.Argv)+len(spec.Env)+len(spec.Unset) > 0 || options.Stdio:
		return engines.Errorf(engines.CodeBadArguments, "a %s launch cannot pass arguments, variables or streams to %s", spec.Store, spec.Game).
			WithHint("Set them in the store's own launch options, or start the game's executable with command.")
	case spec.ProcessName == "" && (!hasHook(spec, engines.HookStatus) || forcingHook(spec) == ""):
		return engines.Errorf(engines.CodeBadArguments, "a %s launch gives brewrun no way to find and stop %s", spec.Store, spec.Game).
			WithHint("Set process_name, or give a status hook and a stop or kill hook.")
	}
	return nil
}

// startByURL has the store start the game, and takes in the process that then appears.
func (p *Process) startByURL(ctx context.Context, env map[string]string) error {
	spec := p.spec
	var pids []int
	isRunning := func() bool {
		if spec.ProcessName == "" {
			return status(ctx, spec) == running
		}
		pids = processesNamed(ctx, spec.ProcessName)
		return len(pids) > 0
	}
	if isRunning() {
		return engines.Errorf(engines.CodeLaunch, "%s is already running, and brewrun did not start it", spec.Game).
			WithHint("Close it first, or attach to it instead of launching it.")
	}
	if err := p.beforeStart(ctx); err != nil {
		return err
	}
	address := "steam://rungameid/" + url.PathEscape(spec.AppID)
	if spec.Store == engines.StoreEpic {
		address = "com.epicgames.launcher://apps/" + url.QueryEscape(spec.AppID) + "?action=launch&silent=true"
	}
	// The bridge's variables reach the game only if this also starts the store's client.
	env = gameCommand(spec, engines.Command{}, env, p.Port(), p.token).Env
	if err := openAndAwait(ctx, address, env, spec.Game, isRunning); err != nil {
		return err
	}
	p.appeared.Store(true)
	tree, err := newTree()
	if err != nil {
		return err
	}
	p.game = &child{tree: tree, output: silence(), done: make(chan struct{})}
	close(p.game.done)
	for _, pid := range pids {
		if err := tree.adopt(pid); err != nil {
			return engines.Errorf(engines.CodeLaunch, "cannot take charge of %s (process %d): %w", spec.ProcessName, pid, err)
		}
	}
	return nil
}

// openAndAwait hands a URL to the desktop and waits for its effect. What that
// starts is the store's client, which is the user's and is never ended.
func openAndAwait(ctx context.Context, address string, env map[string]string, awaited string, happened func() bool) error {
	cmd, err := prepare(engines.Command{Argv: append(opener(), address), Env: env})
	if err == nil {
		err = StartApart(cmd)
	}
	if err != nil {
		return engines.Errorf(engines.CodeLaunch, "cannot open %s: %w", address, err)
	}
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	go func() {
		if err := cmd.Wait(); err != nil {
			fail(err)
		}
	}()
	if !poll(ctx, watchInterval, happened) {
		return engines.Errorf(engines.CodeLaunch, "%s did not start after opening %s: %w", awaited, address, context.Cause(ctx)).
			WithHint("Check that the store's client is installed and signed in, and that app_id and process_name are right.")
	}
	return nil
}

func opener() []string {
	switch runtime.GOOS {
	case "windows":
		return []string{"rundll32", "url.dll,FileProtocolHandler"}
	case "darwin":
		return []string{"open"}
	}
	return []string{"xdg-open"}
}

// processesNamed lists this user's live processes with one of the names.
func processesNamed(ctx context.Context, names ...string) []int {
	all, _ := process.ProcessesWithContext(ctx)
	var pids []int
	for _, candidate := range all {
		name, _ := candidate.NameWithContext(ctx)
		if slices.ContainsFunc(names, func(wanted string) bool { return sameProgram(name, wanted) }) && isOursAndAlive(ctx, candidate) {
			pids = append(pids, int(candidate.Pid))
		}
	}
	return pids
}

func isOursAndAlive(ctx context.Context, candidate *process.Process) bool {
	// Windows answers neither question.
	if users, err := candidate.UidsWithContext(ctx); err == nil && len(users) > 0 && int(users[0]) != os.Getuid() {
		return false
	}
	states, _ := candidate.StatusWithContext(ctx)
	return !slices.Contains(states, process.Zombie)
}

func sameProgram(a, b string) bool {
	return strings.TrimSuffix(strings.ToLower(a), ".exe") == strings.TrimSuffix(strings.ToLower(b), ".exe")
}
