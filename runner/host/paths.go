package host

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner"
)

// home is the folder that an agent's paths start from.
func (c *call) home() string {
	if c.edition.campaign != nil {
		return c.edition.campaign.Dir
	}
	return c.host.options.Load.Dir
}

// confine makes a path absolute, and refuses one that leads out of the campaign's folder and the output folder.
func (c *call) confine(written string) (string, error) {
	path := filepath.Clean(filepath.FromSlash(written))
	if !filepath.IsAbs(path) {
		path = filepath.Join(c.home(), path)
	}
	roots := []string{c.home()}
	c.host.mu.Lock()
	if stage := c.host.stage; stage != nil {
		out, _ := filepath.Abs(stage.Output.Dir())
		roots = append(roots, out)
	}
	c.host.mu.Unlock()
	if real, err := realPath(path); err == nil {
		for _, root := range roots {
			if realRoot, err := filepath.EvalSymlinks(root); err == nil {
				if inner, err := filepath.Rel(realRoot, real); err == nil && filepath.IsLocal(inner) {
					return filepath.Join(root, inner), nil
				}
			}
		}
	}
	return "", fmt.Errorf("%s is outside the campaign's folder and the output folder", written)
}

// realPath follows the links in a path whose end need not exist. A dangling link is an error.
func realPath(path string) (string, error) {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) || filepath.Dir(path) == path {
		return filepath.EvalSymlinks(path)
	}
	parent, err := realPath(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, _ := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

// shown is a path as a person at the working directory would write it.
func (c *call) shown(path string) string {
	if inner, err := filepath.Rel(c.host.options.Load.Dir, path); err == nil && filepath.IsLocal(inner) {
		path = inner
	}
	return filepath.ToSlash(path)
}

func pageOf(stage *runner.Stage) string {
	return filepath.ToSlash(filepath.Join(stage.Output.Dir(), reporters.PageFile))
}
