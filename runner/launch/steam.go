package launch

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
)

const steamVariable = "BREWRUN_STEAM"

// steamCommand runs an installed Steam game directly, so that it gets its arguments and environment.
func steamCommand(ctx context.Context, spec engines.LaunchSpec) (engines.Command, error) {
	command := spec.Command
	dir, executable, err := findSteamGame(spec.AppID, spec.ProcessName)
	if err != nil {
		return command, err
	}
	clientRuns := func() bool { return len(processesNamed(ctx, "steam", "steam_osx")) > 0 }
	if !clientRuns() {
		if err := openAndAwait(ctx, "steam://open/main", nil, "Steam", clientRuns); err != nil {
			return command, err
		}
	}
	if command.Dir == "" {
		command.Dir = dir
	}
	command.Argv = append([]string{executable}, command.Argv...)
	// With these the game does not restart itself through Steam, which would lose the environment.
	command.Env = merged(map[string]string{"SteamAppId": spec.AppID, "SteamGameId": spec.AppID}, command.Env)
	return command, nil
}

// findSteamGame looks an app up in Steam's libraries. program, if set, picks among its executables.
func findSteamGame(appID, program string) (dir, executable string, err error) {
	roots := steamRoots()
	libraries := slices.Clone(roots)
	for _, root := range roots {
		libraries = append(libraries, manifestValues(filepath.Join(root, "steamapps", "libraryfolders.vdf"), "path")...)
	}
	for _, library := range libraries {
		apps := filepath.Join(library, "steamapps")
		for _, name := range manifestValues(filepath.Join(apps, "appmanifest_"+appID+".acf"), "installdir") {
			dir = filepath.Join(apps, "common", name)
			executable, err = gameExecutable(dir, program)
			return dir, executable, err
		}
	}
	return "", "", engines.Errorf(engines.CodeLaunch, "Steam app %s is not installed", appID).
		WithHint("Install it, or set %s to Steam's folder. Looked in: %s.", steamVariable, strings.Join(libraries, ", "))
}

func steamRoots() []string {
	if root := os.Getenv(steamVariable); root != "" {
		return []string{root}
	}
	return usualSteamRoots()
}

var manifestPair = engines.Pattern(`"(\w+)"[ \t]+"((?:[^"\\]|\\.)*)"`)

// manifestValues returns a key's values, at any depth, from one of Valve's text files.
func manifestValues(path, key string) []string {
	text, _ := os.ReadFile(path)
	var values []string
	for _, pair := range manifestPair().FindAllStringSubmatch(string(text), -1) {
		if strings.EqualFold(pair[1], key) {
			values = append(values, strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(pair[2]))
		}
	}
	return values
}

var notTheGame = engines.Pattern(`(?i)crash(handler|report|pad)|^unins|redist|\.(so(\.\d+)*|dll|dylib|txt|pck)$`)

// gameExecutable never guesses between several programs.
func gameExecutable(dir, program string) (string, error) {
	files, err := os.ReadDir(dir)
	if err != nil {
		return "", engines.Errorf(engines.CodeLaunch, "Steam lists the game, but its files are missing: %w", err)
	}
	var names []string
	for _, file := range files {
		// On Windows, LookPath takes any file with an extension for a program.
		_, err := exec.LookPath(insideBundle(filepath.Join(dir, file.Name())))
		if err != nil || runtime.GOOS == "windows" && !strings.EqualFold(filepath.Ext(file.Name()), ".exe") {
			continue
		}
		if sameProgram(strings.TrimSuffix(file.Name(), ".app"), program) {
			return filepath.Join(dir, file.Name()), nil
		}
		if !notTheGame().MatchString(file.Name()) {
			names = append(names, file.Name())
		}
	}
	if len(names) != 1 || program != "" {
		return "", engines.Errorf(engines.CodeLaunch, "cannot tell which program in %s is the game", dir).
			WithHint("Set process_name to one of %q, or start it with command.", names)
	}
	return filepath.Join(dir, names[0]), nil
}
