package editor

import (
	"context"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/brewrun/brewrun/engines"
)

// Watches are a game's watch blocks, by name.
type Watches[W any] map[string]W

// Names lists them in order.
func (w Watches[W]) Names() []string { return slices.Sorted(maps.Keys(w)) }

// State reads the named watches, or all for nil, so many at once. One whose object
// is not there is left out, so that a condition on it fails, and absent is told why.
func (w Watches[W]) State(ctx context.Context, keys []string, atOnce int, read func(context.Context, W) (any, error), absent func(name string, cause error)) (map[string]any, error) {
	names := slices.DeleteFunc(w.Names(), func(name string) bool { return keys != nil && !slices.Contains(keys, name) })
	values, causes := make([]any, len(names)), make([]error, len(names))
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(atOnce)
	for i, name := range names {
		reads.Go(func() error {
			values[i], causes[i] = read(ctx, w[name])
			if engines.HasCode(causes[i], engines.CodeNoSuchTarget) || engines.HasCode(causes[i], engines.CodeNotPlaying) {
				return nil
			}
			return causes[i]
		})
	}
	if err := reads.Wait(); err != nil {
		return nil, err
	}
	state := map[string]any{}
	for i, name := range names {
		if causes[i] == nil {
			state[name] = values[i]
		} else {
			absent(name, causes[i])
		}
	}
	return state, nil
}

// Field splits the path of a set step into a watch and what follows its name.
func (w Watches[W]) Field(path string) (watch W, field string, err error) {
	name, field, _ := strings.Cut(path, ".")
	watch, watched := w[name]
	if !watched || field == "" {
		return watch, "", engines.Errorf(engines.CodeBadArguments, "%q is not a field of a watch", path).
			WithHint("Write WATCH.FIELD, after a watch block in the game. %s", engines.DidYouMean(name, w.Names()))
	}
	return watch, field, nil
}
