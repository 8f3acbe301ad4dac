// Package resident keeps a game running between commands. A background brewrun,
// the host, supervises the game and publishes a claim, by which others find it.
package resident

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/robustio"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/runner/lease"
)

// State is what became of a game that may have been left running.
type State string

// The states.
const (
	Stopped  State = "stopped"
	Starting State = "starting"
	Running  State = "running"
	// Exited means that the game ended by itself.
	Exited State = "exited"
	// Stale means that the host was killed, or the machine restarted.
	Stale State = "stale"
)

// Slot is the place of one declared game. File is the absolute file that declares it.
type Slot struct {
	Game string `json:"game"`
	File string `json:"file"`
}

// Claim is what a host publishes. It holds secrets, so only its owner can read it.
// It counts only while the host holds the slot's lock, which no later process with the same id does.
type Claim struct {
	Slot
	State   State     `json:"state"`
	Profile string    `json:"profile,omitempty"`
	Since   time.Time `json:"since"`
	// Fingerprint sums up what was launched, and Options is what the engine added.
	Fingerprint string                `json:"fingerprint"`
	Options     engines.LaunchOptions `json:"options"`
	Port        int                   `json:"port,omitempty"`
	Token       string                `json:"token,omitempty"`

	PIDs        []int `json:"pids,omitempty"`
	HostPID     int   `json:"host_pid"`
	HostCreated int64 `json:"host_created"`
	// Control is the host's loopback address, and Secret what it asks of callers.
	Control string `json:"control"`
	Secret  string `json:"secret"`

	// Last is how an exited game ended.
	Last Report `json:"last,omitzero"`
}

// SlotOf gives the same slot for every spelling of the file's path.
func SlotOf(file, game string) Slot {
	if resolved, err := filepath.EvalSymlinks(file); err == nil {
		file = resolved
	}
	return Slot{Game: game, File: file}
}

// Identity names the slot's lease.
func (s Slot) Identity() string { return fmt.Sprintf("resident %q %q", s.File, s.Game) }

func claimsDir() string { return filepath.Join(lease.StateDir(), "games") }

func (s Slot) path(suffix string) string {
	sum := sha256.Sum256([]byte(s.Identity()))
	return filepath.Join(claimsDir(), fmt.Sprintf("%x%s", sum[:12], suffix))
}

// Read returns the slot's claim. With none, only Slot and State are set.
func (s Slot) Read() Claim {
	var claim Claim
	data, err := robustio.ReadFile(s.path(".json"))
	if errors.Is(err, fs.ErrNotExist) {
		return Claim{Slot: s, State: Stopped}
	}
	if err != nil || json.Unmarshal(data, &claim) != nil || claim.Slot != s || claim.State != Exited && !s.hosted() {
		return Claim{Slot: s, State: Stale}
	}
	return claim
}

// Live reports whether a host stands behind the claim.
func (c Claim) Live() bool { return c.State == Starting || c.State == Running }

// All lists the slots that have a claim.
func All() []Slot {
	files, _ := os.ReadDir(claimsDir())
	var slots []Slot
	for _, file := range files {
		var slot Slot
		data, _ := robustio.ReadFile(filepath.Join(claimsDir(), file.Name()))
		if strings.HasSuffix(file.Name(), ".json") && json.Unmarshal(data, &slot) == nil {
			slots = append(slots, slot)
		}
	}
	return slots
}

// Clear removes a claim that no host stands behind. It ends no process.
func (s Slot) Clear() error {
	lock, err := s.lock()
	if err != nil {
		return err
	}
	defer lock.Close()
	return robustio.RemoveAll(s.path(".json"))
}

func (s Slot) hosted() bool {
	probe := flock.New(s.path(".lock"), flock.SetFlag(os.O_RDONLY))
	defer probe.Close()
	free, err := probe.TryRLock()
	return err == nil && !free
}

func (s Slot) lock() (*flock.Flock, error) {
	if err := os.MkdirAll(claimsDir(), 0o700); err != nil {
		return nil, err
	}
	// Others take the lock for a moment, to see whether it is free.
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	lock := flock.New(s.path(".lock"))
	_, err := lock.TryLockContext(ctx, 5*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, engines.Errorf(engines.CodeLaunch, "the game %q is already running", s.Game)
	}
	return lock, err
}

func (c Claim) write() error {
	data, err := json.MarshalIndent(c, "", "  ")
	if err != nil {
		return err
	}
	// Only the lock's holder writes, so one draft name is enough.
	if err := os.WriteFile(c.path(".draft"), data, 0o600); err != nil {
		return err
	}
	return robustio.Rename(c.path(".draft"), c.path(".json"))
}
