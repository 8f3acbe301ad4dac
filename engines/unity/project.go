package unity

import (
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/brewrun/brewrun/engines"
)

// project is a Unity project's folder, or empty.
type project string

// announcement is what brewrun's package writes when its bridge starts.
type announcement struct {
	URL   string `json:"url"`
	Token string `json:"token"`
}

func (p project) check() error {
	if _, err := os.Stat(filepath.Join(string(p), "Assets")); p != "" && err != nil {
		return engines.Errorf(engines.CodeUnreachable, "%s is not a Unity project: it has no Assets folder", p).WithHint("Correct the game's project.")
	}
	return nil
}

// announcement is empty for Gamebrew, and until the bridge has started.
func (p project) announcement() (found announcement) {
	if p == "" {
		return found
	}
	if data, err := os.ReadFile(filepath.Join(string(p), "Library", "Brewrun", "bridge.json")); err == nil {
		_ = json.Unmarshal(data, &found) // half written: the next look gets it
	}
	return found
}

func (p project) controlFile() string {
	return filepath.Join(string(p), ".unity-bridge", "control.json")
}

// switchOn asks the Editor to start its bridge. The Editor deletes a file that it cannot parse, hence the rename.
func (p project) switchOn() error {
	if err := os.MkdirAll(filepath.Dir(p.controlFile()), 0o755); err != nil {
		return err
	}
	draft := p.controlFile() + ".new"
	if err := os.WriteFile(draft, []byte(`{"action":"start"}`), 0o644); err != nil {
		return err
	}
	return os.Rename(draft, p.controlFile())
}

// withdraw removes a request that no Editor took, so that it cannot start a bridge days later.
func (p project) withdraw() { _ = os.Remove(p.controlFile()) }

// isOpen reports whether some Editor has the project open, and so is worth waiting for.
func (p project) isOpen() bool {
	_, err := os.Stat(filepath.Join(string(p), "Temp", "UnityLockfile"))
	return p != "" && err == nil
}

// isOpenIn reports whether the folder that an Editor names is this project, as far as can be told.
func (p project) isOpenIn(folder string) bool {
	ours, err := os.Stat(string(p))
	theirs, theirErr := os.Stat(folder)
	return err != nil || theirErr != nil || os.SameFile(ours, theirs)
}
