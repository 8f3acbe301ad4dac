package launch

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/brewrun/brewrun/engines"
)

// gameCommand adds the variables that GABP bridges and their wrappers expect, and fills in the placeholders.
func gameCommand(spec engines.LaunchSpec, command engines.Command, extra map[string]string, port int, token string) engines.Command {
	fill := strings.NewReplacer(engines.PortPlaceholder, strconv.Itoa(port), engines.TokenPlaceholder, token)
	env := merged(command.Env, extra, identity(spec), map[string]string{"GABP_SERVER_PORT": strconv.Itoa(port), "GABP_TOKEN": token})
	for name, value := range env {
		env[name] = fill.Replace(value)
	}
	absent := slices.DeleteFunc(slices.Sorted(slices.Values(command.Unset)), func(name string) bool {
		_, set := env[name]
		return set
	})
	env["GABS_FORWARD_ENV"] = strings.Join(slices.Sorted(maps.Keys(env)), ",")
	if len(absent) > 0 {
		env["GABS_ABSENT_ENV"] = strings.Join(slices.Compact(absent), ",")
	}
	command.Env, command.Argv = env, slices.Clone(command.Argv)
	for i, arg := range command.Argv {
		command.Argv[i] = fill.Replace(arg)
	}
	return command
}

func identity(spec engines.LaunchSpec) map[string]string {
	env := map[string]string{"GABS_GAME_ID": spec.Game}
	if spec.Profile != "" {
		env["GABS_PROFILE"] = spec.Profile
	}
	return env
}

func merged(layers ...map[string]string) map[string]string {
	all := map[string]string{}
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	return all
}

// prepare checks that a command can run, and builds it.
func prepare(command engines.Command) (*exec.Cmd, error) {
	path, err := Locate(command)
	if err != nil {
		return nil, err
	}
	// Windows hands a batch file's arguments to cmd.exe, which would run what they hold.
	if extension := strings.ToLower(filepath.Ext(path)); (extension == ".bat" || extension == ".cmd") && strings.ContainsAny(strings.Join(command.Argv[1:], ""), "&|<>^%!\"\r\n") {
		return nil, engines.Errorf(engines.CodeBadArguments, "cannot pass these arguments to the batch file %s as plain text", path).
			WithHint("Start the game's executable itself, or pass the value in the environment.")
	}
	cmd := exec.Command(path, command.Argv[1:]...)
	cmd.Dir = command.Dir
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return strings.HasPrefix(name, "GABP_") || strings.HasPrefix(name, "GABS_") ||
			slices.ContainsFunc(command.Unset, func(unset string) bool {
				return name == unset || runtime.GOOS == "windows" && strings.EqualFold(name, unset)
			})
	})
	for _, name := range slices.Sorted(maps.Keys(command.Env)) {
		cmd.Env = append(cmd.Env, name+"="+command.Env[name])
	}
	return cmd, nil
}

// Locate finds a command's executable, and checks its working directory.
func Locate(command engines.Command) (string, error) {
	if len(command.Argv) == 0 {
		return "", engines.Errorf(engines.CodeLaunch, "the command is empty")
	}
	if command.Dir != "" {
		if info, err := os.Stat(command.Dir); err != nil || !info.IsDir() {
			return "", engines.Errorf(engines.CodeLaunch, "the working directory %s is not a folder", command.Dir)
		}
	}
	name := insideBundle(command.Argv[0])
	path, err := exec.LookPath(name)
	switch {
	case err == nil:
		return path, nil
	case errors.Is(err, fs.ErrPermission):
		return "", engines.Errorf(engines.CodeLaunch, "cannot start %s: it is not executable", name).
			WithHint("Allow it with chmod +x, or put its interpreter first in the command.")
	case errors.Is(err, fs.ErrNotExist):
		return "", engines.Errorf(engines.CodeLaunch, "cannot start %s: there is no such file", name).
			WithHint("A path is relative to the campaign file. Each argument is an item of its own in the list.")
	case errors.Is(err, exec.ErrNotFound):
		return "", engines.Errorf(engines.CodeLaunch, "cannot start %s: it is not on PATH", name).
			WithHint(`Install it, or give its path, such as "./game". Each argument is an item of its own in the list.`)
	}
	return "", engines.Errorf(engines.CodeLaunch, "cannot start %s: %w", name, errors.Unwrap(err))
}

// insideBundle turns a macOS application into its executable.
func insideBundle(path string) string {
	name, isBundle := strings.CutSuffix(filepath.Base(path), ".app")
	if !isBundle {
		return path
	}
	dir := filepath.Join(path, "Contents", "MacOS")
	files, err := os.ReadDir(dir)
	if err != nil {
		return path
	}
	if len(files) == 1 {
		name = files[0].Name()
	}
	return filepath.Join(dir, name)
}
