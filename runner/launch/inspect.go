package launch

import (
	"context"
	"slices"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/brewrun/brewrun/engines"
)

// Program finds what a launch would run: the game's executable, or the program that opens a store's URL.
func Program(spec engines.LaunchSpec) (string, error) {
	command := spec.Command
	switch {
	case opensURL(spec):
		command = engines.Command{Argv: opener()}
	case spec.Store == engines.StoreSteam:
		_, executable, err := findSteamGame(spec.AppID, spec.ProcessName)
		if err != nil {
			return "", err
		}
		command.Argv = []string{executable}
	}
	return Locate(command)
}

// AwaitExit waits for processes that something else is ending.
func AwaitExit(ctx context.Context, pids []int) error {
	ctx, cancel := context.WithTimeout(ctx, killTimeout)
	defer cancel()
	alive := func(pid int) bool {
		found, err := process.NewProcess(int32(pid))
		return err == nil && isOursAndAlive(context.Background(), found)
	}
	if !poll(ctx, watchInterval, func() bool { return !slices.ContainsFunc(pids, alive) }) {
		return engines.Errorf(engines.CodeLaunch, "some of the processes %v are still running", pids)
	}
	return nil
}
