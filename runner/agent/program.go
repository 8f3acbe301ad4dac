package agent

import (
	"crypto/rand"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/runner/launch"
)

const commandVariable = "OPENCODE_ACP_COMMAND"

// Unless it is told to ask, OpenCode runs commands and edits files as it likes.
const openCodeAsks = `{"*":"ask","bash":"ask","edit":"ask","read":"ask","webfetch":"ask","websearch":"ask","task":"ask"}`

// commandOf finds the agent's program, which the project must have no way of supplying.
func commandOf(args Args, dir string) (engines.Command, error) {
	argv := args.Command
	if argv == nil {
		argv = []string{"opencode", "acp"}
	}
	program, err := findProgram(argv[0], args.Command == nil, dir)
	if err == nil {
		err = vetArguments(argv[1:], dir)
	}
	// OpenCode listens on a loopback port, which would otherwise take orders from anyone on the machine.
	env := map[string]string{"OPENCODE_SERVER_PASSWORD": rand.Text()}
	if args.Permissions != allowAll {
		env["OPENCODE_PERMISSION"] = openCodeAsks
	}
	maps.Copy(env, args.Env)
	return engines.Command{Argv: append([]string{program}, argv[1:]...), Dir: dir, Env: env}, err
}

func findProgram(name string, byDefault bool, dir string) (string, error) {
	project := projectOf(dir)
	if chosen := os.Getenv(commandVariable); byDefault && chosen != "" {
		if !filepath.IsAbs(chosen) {
			return "", engines.Errorf(engines.CodeBadArguments, "%s must be an absolute path, not %q", commandVariable, chosen)
		}
		return vet(chosen, project)
	}
	if filepath.IsAbs(name) {
		return vet(name, project)
	} else if filepath.Base(name) != name {
		return vet(filepath.Join(dir, name), project)
	}
	folders := filepath.SplitList(os.Getenv("PATH"))
	if home, err := os.UserHomeDir(); err == nil && byDefault {
		folders = append([]string{filepath.Join(home, ".opencode", "bin")}, folders...)
	}
	var refusal error = engines.Errorf(engines.CodeLaunch, "cannot start the agent %s: it is not on PATH", name).
		WithHint("Install it outside the project (for OpenCode: npm install --global opencode-ai), or name another ACP agent in `command`.")
	for _, folder := range folders {
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil && filepath.IsAbs(folder) {
			if path, refusal = vet(path, project); refusal == nil {
				return path, nil
			}
		}
	}
	return "", refusal
}

// projectOf is the repository that holds a campaign, or else its folder. A home folder under version control is no project.
func projectOf(dir string) string {
	home, _ := os.UserHomeDir()
	for folder := dir; folder != home && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			return folder
		}
	}
	return dir
}

func vet(path, project string) (string, error) {
	if strings.ContainsFunc(path, func(r rune) bool { return r == '"' || unicode.IsControl(r) }) {
		return "", engines.Errorf(engines.CodeBadArguments, "the agent's path %q holds a quote or a control character", path)
	}
	path, err := launch.Locate(engines.Command{Argv: []string{path}})
	if err != nil {
		return "", err
	}
	return path, keepOut(path, project)
}

// vetArguments refuses a script of the project's, which an interpreter from elsewhere would run.
func vetArguments(arguments []string, dir string) error {
	for _, path := range arguments {
		if flag, value, _ := strings.Cut(path, "="); strings.HasPrefix(flag, "-") {
			path = value
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			if err := keepOut(path, projectOf(dir)); err != nil {
				return err
			}
		}
	}
	return nil
}

// keepOut refuses a file that lies in the project, or is reached through it or leads into it by a link.
func keepOut(path, project string) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return engines.AsError(err, engines.CodeLaunch)
	}
	folder, _ := filepath.EvalSymlinks(filepath.Dir(path))
	if within(project, path) || within(project, folder) || within(project, target) {
		return engines.Errorf(engines.CodeNotAllowed, "the agent %s is inside the project %s, or linked with a file there", path, project).
			WithHint("An agent gets your credentials, so a checkout must not supply it. Install it elsewhere.")
	}
	return nil
}

// within compares folders by identity, since one folder can have many spellings.
func within(folder, path string) bool {
	wanted, _ := os.Stat(folder)
	for {
		if info, err := os.Stat(path); err == nil && os.SameFile(info, wanted) {
			return true
		}
		if path == filepath.Dir(path) {
			return false
		}
		path = filepath.Dir(path)
	}
}
