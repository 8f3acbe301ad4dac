package bench

import (
	"bufio"
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/brewrun/brewrun/reporters"
)

// Sandbox declares the sample game.
const Sandbox = `game "cellar" {
  engine = "gabp"
  launch { command = [brewrun.executable, "sandbox"] }
}
`

// Project is a folder that a user works in, with leases of its own.
type Project struct {
	Dir string
	// Env is added to the environment of its commands.
	Env []string

	b *testing.B
}

// NewProject makes an empty one.
func NewProject(b *testing.B) *Project {
	Binary(b)
	return &Project{b: b, Dir: b.TempDir(), Env: []string{"BREWRUN_STATE=" + b.TempDir(), "GITHUB_ACTIONS="}}
}

// Write writes a file, and returns the project.
func (p *Project) Write(name, text string) *Project {
	path := filepath.Join(p.Dir, name)
	Check(p.b, os.MkdirAll(filepath.Dir(path), 0o755))
	Check(p.b, os.WriteFile(path, []byte(text), 0o644))
	return p
}

// Command prepares brewrun to run in the folder.
func (p *Project) Command(args ...string) *exec.Cmd {
	cmd := exec.Command(Binary(p.b), args...)
	cmd.Dir, cmd.Env = p.Dir, append(os.Environ(), p.Env...)
	return cmd
}

// Output runs brewrun, which must pass, and returns its standard output.
func (p *Project) Output(args ...string) string {
	p.b.Helper()
	var stdout, stderr bytes.Buffer
	cmd := p.Command(args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		p.b.Fatalf("brewrun %.200q: %v\n%s%s", args, err, tail(&stdout), tail(&stderr))
	}
	return stdout.String()
}

func tail(output *bytes.Buffer) []byte { return output.Bytes()[max(0, output.Len()-3000):] }

// Measure runs brewrun, which must pass.
func (p *Project) Measure(args ...string) Cost {
	p.b.Helper()
	var output bytes.Buffer
	cmd := p.Command(args...)
	cmd.Stdout, cmd.Stderr = &output, &output
	Check(p.b, cmd.Start())
	var err error
	cost := Meter(cmd, func() { err = cmd.Wait() })
	if err != nil {
		p.b.Fatalf("brewrun %q: %v\n%s", args, err, tail(&output))
	}
	return cost
}

// Report reads report.json from an output folder.
func (p *Project) Report(out string) (report reporters.Report) {
	data, err := os.ReadFile(filepath.Join(p.Dir, out, reporters.ReportFile))
	Check(p.b, err)
	Check(p.b, json.Unmarshal(data, &report))
	return report
}

// Serve runs a shared host for as long as the benchmark runs.
func (p *Project) Serve(args ...string) {
	host := p.Command(append([]string{"serve"}, args...)...)
	said, err := host.StderrPipe()
	Check(p.b, err)
	Check(p.b, host.Start())
	p.b.Cleanup(func() {
		if host.Process.Signal(os.Interrupt) != nil {
			_ = host.Process.Kill()
		}
		_ = host.Wait()
	})
	if line, _ := bufio.NewReader(said).ReadBytes('\n'); !bytes.HasPrefix(line, []byte("Serving")) {
		p.b.Fatalf("serve said: %s", line)
	}
}
