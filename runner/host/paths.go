package host

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/steps"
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

// stepDecoder also keeps a step from handing the game, and so the agent, a file of the kinds that hold secrets.
func (c *call) stepDecoder() steps.Decoder {
	decoder := c.decoder()
	decoder.Path = func(written string) (string, error) {
		path, err := c.confine(written)
		inner, _ := filepath.Rel(c.home(), path)
		hidden := slices.ContainsFunc(strings.Split(filepath.ToSlash(inner), "/"), func(name string) bool { return name != ".." && strings.HasPrefix(name, ".") })
		settings := slices.ContainsFunc(c.host.options.Load.VarFiles, func(file string) bool { return sameFile(file, path) })
		if err == nil && (hidden || settings || strings.EqualFold(filepath.Ext(path), ".hcl")) {
			err = fmt.Errorf("%s is a hidden file, or a campaign's own, which an agent may not use", written)
		}
		return path, err
	}
	return decoder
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

// inOutput is a file of the session's output folder, as an agent is told of it.
func (h *Host) inOutput(file string) string {
	return filepath.ToSlash(filepath.Join(h.stage.Output.Dir(), file))
}
