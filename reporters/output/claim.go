package output

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/gofrs/flock"

	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/html"
	"github.com/brewrun/brewrun/reporters/junit"
)

const (
	lockFile    = ".brewrun-lock"
	partialFile = ".brewrun-partial"
)

// signatures match the start of each top-level file as brewrun writes it. They
// travel with the file, where CI downloads leave hidden files behind.
var signatures = map[string]*regexp.Regexp{
	reporters.EventsFile: regexp.MustCompile(`^$|^\{"seal":"\w+","version":\d+,"type":"[a-z-]+","time":"[^"]+","run":"`),
	reporters.ReportFile: regexp.MustCompile(`^\{"version":\d+,"generator":"brewrun"`),
	reporters.JUnitFile:  regexp.MustCompile(regexp.QuoteMeta(junit.Signature)),
	reporters.PageFile:   regexp.MustCompile(regexp.QuoteMeta(html.Signature)),
}

// Marks reports whether a file of this name shows that the folder around it is an output folder.
func Marks(name string) bool { return name == lockFile || name == reporters.EventsFile }

// claim is the sole right to write in a folder. The system drops it when the process dies.
type claim struct {
	dir string
	// seen is dir from the working directory, with forward slashes.
	seen string
	root *os.Root
	lock *flock.Flock
}

func claimFolder(dir string) (*claim, error) {
	c := &claim{dir: dir, seen: fromWorkingDirectory(dir), lock: flock.New(filepath.Join(dir, lockFile), flock.SetPermissions(0o644))}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, c.cannotWrite(err)
	}
	locked, err := c.lock.TryLock()
	if err != nil {
		return nil, c.cannotWrite(err)
	} else if !locked {
		return nil, fmt.Errorf("another brewrun is writing to %s; wait for it, or choose another folder with --out", dir)
	}
	if c.root, err = os.OpenRoot(dir); err != nil {
		_ = c.lock.Unlock()
		return nil, c.cannotWrite(err)
	}
	return c, nil
}

func fromWorkingDirectory(dir string) string {
	if working, err := os.Getwd(); err == nil && filepath.IsAbs(dir) {
		if relative, err := filepath.Rel(working, dir); err == nil {
			dir = relative
		}
	}
	return filepath.ToSlash(dir)
}

func (c *claim) release() {
	_ = c.root.Close()
	_ = c.lock.Unlock()
}

func (c *claim) cannotWrite(err error) error {
	return fmt.Errorf("cannot write to the output folder %s: %w", c.dir, err)
}

// removeOwn removes the top-level files that brewrun wrote, and refuses the folder for any other.
func (c *claim) removeOwn(names ...string) error {
	var problems []error
	for _, name := range names {
		own, err := c.owns(name)
		if own {
			err = c.root.Remove(name)
		}
		problems = append(problems, err)
	}
	return errors.Join(problems...)
}

// owns reports whether brewrun wrote a top-level file. Someone else's is an error.
func (c *claim) owns(name string) (bool, error) {
	file, err := c.root.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, 256))
	if err != nil || !signatures[name].Match(start) {
		return false, fmt.Errorf("its %s was not written by brewrun; move that, or choose another folder with --out", name)
	}
	return true, nil
}

// build writes every report from the events alone.
func (c *claim) build(recording *reporters.Recording) error {
	return errors.Join(
		c.replace(reporters.JUnitFile, func(out *bufio.Writer) error { return junit.Write(out, recording.Report, c.seen) }),
		c.replace(reporters.ReportFile, recording.WriteJSON),
		c.replace(reporters.PageFile, func(out *bufio.Writer) error { return html.Write(out, recording) }),
	)
}

// replace writes a whole top-level file or none of it.
func (c *claim) replace(name string, write func(*bufio.Writer) error) error {
	if _, err := c.owns(name); err != nil {
		return err
	}
	file, err := c.root.Create(partialFile)
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(file, 1<<16)
	if err = write(out); err == nil {
		err = out.Flush()
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = c.root.Rename(partialFile, name)
	}
	if err != nil {
		_ = c.root.Remove(partialFile)
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
