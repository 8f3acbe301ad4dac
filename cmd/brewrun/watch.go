package main

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/gamefiles"
	"github.com/brewrun/brewrun/runner/watch"
)

// rerun decides which scenarios a change affects.
type rerun struct {
	// digests are those of the scenarios as they were last loaded; nil plays everything.
	digests map[string]string
	changed []string
}

func (r *rerun) affected(planned []runner.Planned) []runner.Planned {
	before := r.digests
	r.digests = runner.Digests(planned)
	return slices.DeleteFunc(slices.Clone(planned), func(one runner.Planned) bool {
		return before[one.ID] == r.digests[one.ID] && !slices.ContainsFunc(gamefiles.Of(one.Declared.Setup), r.touched)
	})
}

func (r *rerun) touched(top string) bool {
	// Campaigns often lie in the game's folder, and their digests say what an edit affects.
	return slices.ContainsFunc(r.changed, func(path string) bool { return filepath.Ext(path) != ".hcl" && watch.Within(path, top) })
}

// watch plays the campaigns, and then whatever each save affects. The engines stay open, so a browser stays warm.
func (a *app) watch(ctx context.Context, paths []string, flags runFlags) error {
	watcher, err := watch.New(absolute(flags.stage.out)[0])
	if err != nil {
		return err
	}
	defer watcher.Close()
	if err := watcher.Follow(absolute(slices.Concat(expand(paths), flags.load.varFiles)...)...); err != nil {
		return err
	}
	var changes rerun
	for {
		played, err := a.watchRound(ctx, paths, flags, watcher, &changes)
		if _, reported := errors.AsType[exitCode](err); err != nil && !reported {
			return err
		}
		if played && ctx.Err() == nil {
			a.say(a.stderr, "\nWatching for changes. Ctrl-C stops.\n")
		}
		if changes.changed, err = watcher.Next(ctx); ctx.Err() != nil {
			return exitInterrupted
		} else if err != nil {
			return err
		}
	}
}

func (a *app) watchRound(ctx context.Context, paths []string, flags runFlags, watcher *watch.Watcher, changes *rerun) (played bool, err error) {
	suite, err := a.loadSuite(paths, flags)
	files := map[string]bool{}
	for _, campaign := range suite.campaigns {
		for _, file := range campaign.Files {
			files[file] = true
		}
	}
	for _, one := range suite.planned {
		for _, file := range gamefiles.Of(one.Declared.Setup) {
			files[file] = true
		}
	}
	if err := watcher.Follow(slices.Collect(maps.Keys(files))...); err != nil {
		return false, err
	}
	if err != nil {
		changes.digests = nil
		return true, err
	}
	if suite.planned = changes.affected(suite.planned); len(suite.planned) == 0 {
		return false, nil
	}
	if names := changes.changed; len(names) > 0 {
		shown := make([]string, min(len(names), 3))
		for i := range shown {
			shown[i] = filepath.Base(names[i])
		}
		a.say(a.stderr, "\nChanged: "+strings.Join(shown, ", ")+"\n")
	}
	return true, a.play(ctx, suite, flags)
}

func absolute(paths ...string) []string {
	for i, path := range paths {
		paths[i], _ = filepath.Abs(path)
	}
	return paths
}
