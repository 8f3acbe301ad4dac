package output

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"sync"
)

const (
	// ledgerFile has a line "SHA256 PATH" for each evidence file and repro, written before the file is.
	ledgerFile  = ".brewrun-files"
	evidenceDir = "evidence"
	reproDir    = "repro"
)

// files writes evidence and repros, and tells them from files that brewrun did not write.
type files struct {
	root   *os.Root
	mu     sync.Mutex
	ledger *os.File
	// earlier maps the files of earlier runs that are still there to their checksums.
	earlier map[string]string
	// shared maps a checksum to the file that stands for all copies.
	shared map[string]string
	// taken counts the uses of each wanted name.
	taken map[string]int
}

// openFiles removes earlier evidence. Earlier repros stay for now, since this run may be playing one.
func openFiles(root *os.Root) (*files, error) {
	f := &files{root: root, earlier: map[string]string{}, shared: map[string]string{}, taken: map[string]int{}}
	ledger, err := root.ReadFile(ledgerFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	repros := map[string]string{}
	for line := range strings.Lines(string(ledger)) {
		sum, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		switch top, _, _ := strings.Cut(path.Clean(name), "/"); top {
		case evidenceDir:
			f.earlier[name] = sum
		case reproDir:
			repros[name] = sum
		}
	}
	if err := f.removeEarlier(); err != nil {
		return nil, err
	}
	if f.ledger, err = root.Create(ledgerFile); err != nil {
		return nil, err
	}
	for name, sum := range repros {
		if f.unchanged(name, sum) {
			f.earlier[name] = sum
			err = errors.Join(err, f.record(name, sum))
		}
	}
	return f, err
}

func checksum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// unchanged reports whether a file is as brewrun wrote it, or was left empty by a kill. An edited one is the user's.
func (f *files) unchanged(name, sum string) bool {
	data, err := f.root.ReadFile(name)
	return err == nil && (len(data) == 0 || checksum(data) == sum)
}

func (f *files) record(name, sum string) error {
	_, err := fmt.Fprintf(f.ledger, "%s %s\n", sum, name)
	return err
}

func (f *files) removeEarlier() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	folders := map[string]bool{}
	for name := range f.earlier {
		if err := f.removeIfEarlier(name); err != nil {
			return err
		}
		folders[path.Dir(name)] = true
	}
	for folder := range folders {
		// Removing a folder fails while anything is left in it.
		for folder != "." && f.root.Remove(folder) == nil {
			folder = path.Dir(folder)
		}
	}
	return nil
}

func (f *files) removeIfEarlier(name string) error {
	sum, earlier := f.earlier[name]
	delete(f.earlier, name)
	if earlier && f.unchanged(name, sum) {
		return f.root.Remove(name)
	}
	return nil
}

// put writes data under the wanted name, or a numbered one where that is taken.
// With share, it returns the file that already holds the same data, if any.
func (f *files) put(wanted string, data []byte, share bool) (name, sum string, err error) {
	sum = checksum(data)
	f.mu.Lock()
	defer f.mu.Unlock()
	if share && f.shared[sum] != "" {
		return f.shared[sum], sum, nil
	}
	if err := errors.Join(f.root.MkdirAll(path.Dir(wanted), 0o755), f.removeIfEarlier(wanted)); err != nil {
		return "", "", err
	}
	name = f.freeName(wanted)
	if err := f.record(name, sum); err != nil {
		return "", "", err
	}
	file, err := f.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return "", "", err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = f.root.Remove(name)
		return "", "", err
	}
	if share {
		f.shared[sum] = name
	}
	return name, sum, nil
}

func (f *files) freeName(wanted string) string {
	extension := path.Ext(wanted)
	for name := wanted; ; {
		if _, err := f.root.Lstat(name); err != nil {
			return name
		}
		f.taken[wanted]++
		name = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(wanted, extension), f.taken[wanted]+1, extension)
	}
}

func (f *files) close() {
	if f != nil && f.ledger != nil {
		_ = f.ledger.Close()
	}
}
