package lease

import (
	"context"
	"crypto/rand"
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
)

const (
	stateVariable = "BREWRUN_STATE"
	pollInterval  = 10 * time.Millisecond
	joinTimeout   = 10 * time.Second
	placeSuffix   = ".place"
	entrySuffix   = ".json"
)

// StateDir is the folder through which this user's brewrun processes find each other.
func StateDir() string {
	if dir := os.Getenv(stateVariable); dir != "" {
		if absolute, err := filepath.Abs(dir); err == nil {
			return absolute
		}
	}
	if cache, err := os.UserCacheDir(); err == nil {
		return filepath.Join(cache, "brewrun")
	}
	return filepath.Join(os.TempDir(), fmt.Sprintf("brewrun-%d", os.Getuid()))
}

// fileQueue is a folder of numbered files, each locked by the process that waits
// there. The lowest locked file has the game. The system unlocks a dead process's
// files, so nothing has to expire.
type fileQueue struct{ dir string }

type place struct {
	queue *fileQueue
	name  string
	lock  *flock.Flock
}

type placedEntry struct {
	Entry
	name string
}

func newFileQueue(identity string) *fileQueue {
	sum := sha256.Sum256([]byte(identity))
	return &fileQueue{dir: filepath.Join(StateDir(), "leases", fmt.Sprintf("%x", sum[:12]))}
}

func (q *fileQueue) join(entry Entry) (*place, error) {
	if err := os.MkdirAll(q.dir, 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), joinTimeout)
	defer cancel()
	door := flock.New(filepath.Join(q.dir, "door"))
	if _, err := door.TryLockContext(ctx, time.Millisecond); err != nil {
		return nil, fmt.Errorf("locking %s: %w", door.Path(), err)
	}
	defer door.Close()

	names, err := q.names()
	if err != nil {
		return nil, err
	}
	var last int64
	if len(names) > 0 {
		if _, err := fmt.Sscanf(names[len(names)-1], "%d-", &last); err != nil {
			return nil, fmt.Errorf("%s holds a file that is not brewrun's: %w", q.dir, err)
		}
	}
	// Numbers restart when the queue empties; the random part keeps a late delete off a newcomer.
	p := &place{queue: q, name: fmt.Sprintf("%016d-%s", last+1, rand.Text()[:8])}
	p.lock = flock.New(q.path(p.name, placeSuffix))
	data, err := json.Marshal(entry)
	// The entry has a file of its own because Windows cannot read a locked one.
	if err = errors.Join(err, p.lock.Lock(), os.WriteFile(q.path(p.name, entrySuffix), data, 0o600)); err != nil {
		p.leave()
		return nil, err
	}
	return p, nil
}

// isFirst reports whether everyone who came earlier has left or died.
func (p *place) isFirst() (bool, error) {
	names, err := p.queue.names()
	if err != nil {
		return false, err
	}
	for _, name := range names {
		if name == p.name {
			return true, nil
		}
		if name > p.name {
			break
		}
		if taken, err := p.queue.taken(name); taken || err != nil {
			return false, err
		}
		p.queue.erase(name)
	}
	return false, fmt.Errorf("%s was deleted", p.lock.Path())
}

func (p *place) leave() {
	_ = p.lock.Close()
	p.queue.erase(p.name)
}

// entries lists the living, in order.
func (q *fileQueue) entries() []placedEntry {
	names, _ := q.names()
	var entries []placedEntry
	for _, name := range names {
		entry := placedEntry{name: name}
		data, err := os.ReadFile(q.path(name, entrySuffix))
		if taken, _ := q.taken(name); taken && err == nil && json.Unmarshal(data, &entry.Entry) == nil {
			entries = append(entries, entry)
		}
	}
	return entries
}

func (q *fileQueue) names() ([]string, error) {
	files, err := os.ReadDir(q.dir)
	var names []string
	for _, file := range files {
		if name, ok := strings.CutSuffix(file.Name(), placeSuffix); ok {
			names = append(names, name)
		}
	}
	return names, err
}

func (q *fileQueue) taken(name string) (bool, error) {
	probe := flock.New(q.path(name, placeSuffix), flock.SetFlag(os.O_RDONLY))
	defer probe.Close()
	free, err := probe.TryRLock()
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return !free, err
}

func (q *fileQueue) erase(name string) {
	_ = os.Remove(q.path(name, entrySuffix))
	_ = os.Remove(q.path(name, placeSuffix))
}

func (q *fileQueue) path(name, suffix string) string { return filepath.Join(q.dir, name+suffix) }
