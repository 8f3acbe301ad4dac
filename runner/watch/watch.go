// Package watch waits for an author to save the files that a run was made from.
package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/brewrun/brewrun/runner/gamefiles"
)

const (
	// quiet is how long files must stay as they are: one save is often several writes.
	quiet = 100 * time.Millisecond
	// mostFolders is how many are watched below any one path.
	mostFolders = 2000
)

// Watcher follows files and folders. Its paths are absolute.
type Watcher struct {
	events  *fsnotify.Watcher
	out     string
	follows map[string]bool
	// churned are the files that changed while the last run was playing.
	churned map[string]bool
}

// New returns a watcher that never looks into the output folder.
func New(out string) (*Watcher, error) {
	events, err := fsnotify.NewBufferedWatcher(1 << 12)
	if err != nil {
		return nil, fmt.Errorf("cannot watch files: %w", err)
	}
	return &Watcher{events: events, out: out, follows: map[string]bool{}}, nil
}

// Close stops watching.
func (w *Watcher) Close() error { return w.events.Close() }

// Follow adds files, which need not exist, and folders with all that is below them.
func (w *Watcher) Follow(paths ...string) error {
	for _, path := range paths {
		if w.follows[path] {
			continue
		}
		w.follows[path] = true
		// Editors save by replacing a file, which only its folder sees.
		err := w.events.Add(filepath.Dir(path))
		if err == nil {
			err = w.addTree(path)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot watch %s: %w", path, err)
		}
	}
	return nil
}

func (w *Watcher) addTree(top string) error {
	folders := 0
	return filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir():
			return nil
		case path != top && w.isNoise(path):
			return filepath.SkipDir
		case folders == mostFolders:
			return fmt.Errorf("it has more than %d folders; keep the game in a folder of its own", mostFolders)
		}
		folders++
		return w.events.Add(path)
	})
}

func (w *Watcher) isNoise(path string) bool {
	return Within(path, w.out) || gamefiles.IsNoise(filepath.Base(path))
}

// Within reports whether path is top, or lies below it.
func Within(path, top string) bool {
	return path == top || strings.HasPrefix(path, strings.TrimSuffix(top, string(filepath.Separator))+string(filepath.Separator))
}

// Next waits for changes, and lists them. Call it after each run.
func (w *Watcher) Next(ctx context.Context) ([]string, error) {
	changed, err := w.collect(ctx, time.After(quiet))
	churnedBefore := w.churned
	w.churned = maps.Clone(changed)
	// What changes during run after run is the game's own doing, and must not start the next.
	maps.DeleteFunc(changed, func(path string, _ bool) bool { return churnedBefore[path] && !w.follows[path] })
	if len(changed) == 0 && err == nil {
		changed, err = w.collect(ctx, nil)
	}
	return slices.Sorted(maps.Keys(changed)), err
}

// collect gathers changes until the files have been quiet, or until giveUp if there are none.
func (w *Watcher) collect(ctx context.Context, giveUp <-chan time.Time) (map[string]bool, error) {
	changed := map[string]bool{}
	for {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-giveUp:
			return changed, nil
		case err := <-w.events.Errors:
			if !errors.Is(err, fsnotify.ErrEventOverflow) {
				return nil, fmt.Errorf("cannot watch files: %w", err)
			}
			maps.Copy(changed, w.follows)
			giveUp = time.After(quiet)
		case event := <-w.events.Events:
			if event.Op == fsnotify.Chmod || !w.matters(event.Name) {
				continue
			}
			if err := w.addTree(event.Name); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, fmt.Errorf("cannot watch %s: %w", event.Name, err)
			}
			if !changed[event.Name] || w.follows[event.Name] {
				giveUp = time.After(quiet)
			}
			changed[event.Name] = true
		}
	}
}

func (w *Watcher) matters(path string) bool {
	if w.follows[path] || w.isNoise(path) {
		return w.follows[path]
	}
	for top := range w.follows {
		if Within(path, top) {
			return true
		}
	}
	return false
}
