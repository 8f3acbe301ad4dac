package output

import (
	"bufio"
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
	// earlier maps the repros of earlier runs that are still there to their checksums.
	earlier map[string]string
	// shared maps a checksum to the file that stands for all copies.
	shared recent[string, string]
	// taken counts the uses of each wanted name.
	taken map[string]int
}

// openFiles removes earlier evidence. Earlier repros stay for now, since this run may be playing one.
func openFiles(root *os.Root) (*files, error) {
	f := &files{root: root, earlier: map[string]string{}, taken: map[string]int{}}
	err := f.sortOutEarlier()
	if err == nil {
		f.ledger, err = root.Create(ledgerFile)
	}
	if err != nil {
		return nil, err
	}
	for name, sum := range f.earlier {
		err = errors.Join(err, f.record(name, sum))
	}
	return f, err
}

func (f *files) sortOutEarlier() error {
	ledger, err := f.root.Open(ledgerFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer ledger.Close()
	lines := bufio.NewScanner(ledger)
	for err == nil && lines.Scan() {
		sum, name, _ := strings.Cut(lines.Text(), " ")
		switch top, _, _ := strings.Cut(path.Clean(name), "/"); {
		case top == evidenceDir:
			err = f.remove(name, sum)
		case top == reproDir && f.unchanged(name, sum):
			f.earlier[name] = sum
		}
	}
	return errors.Join(err, lines.Err())
}

func checksum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// unchanged reports whether a file is as brewrun wrote it, or was left empty by a kill. An edited one is the user's.
func (f *files) unchanged(name, sum string) bool {
	data, err := readFile(f.root, name)
	return err == nil && (len(data) == 0 || checksum(data) == sum)
}

func (f *files) record(name, sum string) error {
	_, err := fmt.Fprintf(f.ledger, "%s %s\n", sum, name)
	return err
}

func (f *files) removeEarlier() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	for name := range f.earlier {
		if err := f.removeIfEarlier(name); err != nil {
			return err
		}
	}
	return nil
}

func (f *files) removeIfEarlier(name string) error {
	sum, earlier := f.earlier[name]
	if delete(f.earlier, name); !earlier {
		return nil
	}
	return f.remove(name, sum)
}

// remove takes an unchanged file away, and the folders above it that are then empty.
func (f *files) remove(name, sum string) (err error) {
	if f.unchanged(name, sum) {
		err = f.root.Remove(name)
	}
	for folder := path.Dir(name); folder != "." && f.root.Remove(folder) == nil; {
		folder = path.Dir(folder)
	}
	return err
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
	if err := errors.Join(f.removeIfEarlier(wanted), f.root.MkdirAll(path.Dir(wanted), 0o755)); err != nil {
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
		f.shared.put(sum, name)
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
