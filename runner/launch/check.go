package launch

import (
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
