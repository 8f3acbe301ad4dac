package unitytest

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

// keptFor is how long a build outlasts its last use.
const keptFor = 7 * 24 * time.Hour

// cached matches a build or its draft. The folder may hold other things too.
var cached = regexp.MustCompile(`^(host-)?[0-9a-f]{24}(\.[A-Z2-7]+)?$`)

// digest names a build by everything that goes into it.
func digest(inputs ...any) string {
	return fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%q", inputs)))
}

// produce fills a folder unless it exists. Other processes see it whole or not at all.
func produce(folder string, fill func(draft string) error) error {
	if exists(folder) {
		_ = os.Chtimes(folder, time.Time{}, time.Now()) // in use, so prune spares it
		return nil
	}
	draft := folder + "." + rand.Text()
	defer os.RemoveAll(draft)
	if err := os.MkdirAll(draft, 0o755); err != nil {
		return err
	}
	if err := fill(draft); err != nil {
		return err
	}
	if err := os.Rename(draft, folder); !exists(folder) {
		return err
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func prune(cache string) {
	entries, _ := os.ReadDir(cache)
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || !cached.MatchString(entry.Name()) || time.Since(info.ModTime()) < keptFor {
			continue
		}
		// Half a build must never be found under its own name.
		doomed := filepath.Join(cache, digest()+"."+rand.Text())
		if os.Rename(filepath.Join(cache, entry.Name()), doomed) == nil {
			_ = os.RemoveAll(doomed)
		}
	}
}
