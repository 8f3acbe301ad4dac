package unitytest

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/brewrun/brewrun/engines/unity/bridge"
)

// Editor is a console host that runs as an Editor, on a port of its own.
type Editor struct {
	Project    string
	URL, Token string

	process *exec.Cmd
}

// StartEditor opens a project. Its bridge starts by itself, unless the settings say otherwise.
func StartEditor(host []string, project string, settings map[string]any, output io.Writer) (*Editor, error) {
	all := map[string]any{"port": 0, "autoStart": true}
	for name, value := range settings {
		all[name] = value
	}
	data, _ := json.Marshal(all)
	for _, folder := range []string{"Assets", "ProjectSettings"} {
		if err := os.MkdirAll(filepath.Join(project, folder), 0o755); err != nil {
			return nil, err
		}
	}
	if err := os.WriteFile(filepath.Join(project, "ProjectSettings", "Brewrun.json"), data, 0o644); err != nil {
		return nil, err
	}
	process := exec.Command(host[0], slices.Concat(host[1:], []string{"editor", project})...)
	process.Stdout, process.Stderr = output, output
	return &Editor{Project: project, process: process}, process.Start()
}

// Await waits for the bridge to announce itself, and fills in URL and Token.
func (e *Editor) Await(ctx context.Context) error {
	for bridge.Pause(ctx) {
		var announced struct{ URL, Token string }
		if data, _ := os.ReadFile(filepath.Join(e.Project, "Library", "Brewrun", "bridge.json")); json.Unmarshal(data, &announced) == nil {
			e.URL, e.Token = announced.URL, announced.Token
			return nil
		}
	}
	return errors.New("the console host's bridge did not start")
}

// Client calls its bridge.
func (e *Editor) Client() *bridge.Client { return &bridge.Client{URL: e.URL, Token: e.Token} }

// Close ends it.
func (e *Editor) Close() {
	_ = e.process.Process.Kill()
	_ = e.process.Wait()
}
