package gamefiles

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters/output"
)

// A larger game is not worth reading before every shard.
const (
	mostFiles = 20_000
	mostBytes = 1 << 30
)

var errTooLarge = errors.New("too large to read")

// Digest is the same on any machine that has the same files of these games. It is empty
// where they cannot be known: for a game that is remote, attached, from a store or very large.
func Digest(setups []*hcl.Setup) string {
	var all listing
	listed := map[string]bool{}
	for _, setup := range setups {
		roots, known := build(setup)
		if !known {
			return ""
		}
		for _, root := range roots {
			if !listed[root] && all.add(root, ".") != nil {
				return ""
			}
			listed[root] = true
		}
	}
	hash := sha256.New()
	for _, file := range all.files {
		fmt.Fprintf(hash, "%q %d\n", file.name, file.size)
		if file.copyTo(hash) != nil {
			return ""
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// build adds to Of the folder around each file, since a program loads what lies beside it.
func build(setup *hcl.Setup) (roots []string, known bool) {
	launch := setup.Launch
	if setup.Attached() || launch != nil && launch.Store != "" {
		return nil, false
	}
	self, _ := os.Executable()
	if launch != nil && launch.Argv[0] == self {
		return nil, true
	}
	for _, path := range Of(setup) {
		switch {
		case path == self || launch != nil && path == launch.Argv[0] && onPath(path):
		case isFolder(path):
			roots = append(roots, path)
		default:
			roots = append(roots, filepath.Dir(path))
		}
	}
	if len(roots) == 0 && launch != nil {
		roots = append(roots, launch.Dir)
	}
	return roots, len(roots) > 0
}

// onPath reports whether a program lies among the machine's tools, as an interpreter does.
func onPath(program string) bool {
	return slices.Contains(filepath.SplitList(os.Getenv("PATH")), filepath.Dir(program))
}

type listing struct {
	files []file
	// entries counts folders too, so that links which form a loop reach the limit.
	entries int
	bytes   int64
}

type file struct {
	path, name string
	size       int64
}

func (f file) copyTo(out io.Writer) error {
	in, err := os.Open(f.path)
	if err == nil {
		defer in.Close()
		_, err = io.CopyN(out, in, f.size)
	}
	return err
}

func (l *listing) add(path, name string) error {
	info, err := os.Stat(path)
	switch l.entries++; {
	case err != nil:
		return err
	case l.entries > mostFiles || l.bytes+info.Size() > mostBytes:
		return errTooLarge
	case info.Mode().IsRegular():
		l.files, l.bytes = append(l.files, file{path, name, info.Size()}), l.bytes+info.Size()
	}
	if !info.IsDir() {
		return nil
	}
	entries, err := os.ReadDir(path)
	if name != "." && slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return output.Marks(entry.Name()) }) {
		return nil
	}
	for _, entry := range entries {
		if err == nil && !IsNoise(entry.Name()) {
			err = l.add(filepath.Join(path, entry.Name()), name+"/"+entry.Name())
		}
	}
	return err
}
