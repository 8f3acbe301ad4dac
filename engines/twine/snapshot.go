package twine

import (
	"context"
	"encoding/json"
	"reflect"
	"strings"

	"github.com/brewrun/brewrun/engines"
)

// codeUnfaithful says that a game could not be put back exactly as it was.
const codeUnfaithful engines.Code = "restore-failed"

// moment is what the page needs to return to a point in the timeline, and to check that it has.
type moment struct {
	Digest json.RawMessage
	// Moment is empty where the story format cannot enter a passage again.
	Moment string

	head, entry *move
}

type snapshot struct {
	game   string
	seed   int64
	moment *moment
	story  timeline
}

func (s *session) game() string { return string(s.config.Path) + s.config.URL }

func (s *session) saveMoment(ctx context.Context) (*moment, error) {
	entry := s.story.head
	for !entry.entered {
		entry = entry.previous
	}
	saved, err := ask[moment](ctx, s, "save", map[string]any{"settledAt": entry.endedAt})
	saved.head, saved.entry = s.story.head, entry
	return &saved, err
}

// Save implements engines.Snapshotter. Any session of the same game can load the result.
func (s *session) Save(ctx context.Context) (engines.Snapshot, error) {
	saved, err := s.saveMoment(ctx)
	if err != nil {
		return nil, err
	}
	return &snapshot{game: s.game(), seed: s.seed, moment: saved, story: s.story}, nil
}

// Load implements engines.Snapshotter.
func (s *session) Load(ctx context.Context, from engines.Snapshot) error {
	saved, ok := from.(*snapshot)
	if !ok || saved.game != s.game() {
		return engines.Errorf(engines.CodeBadArguments, "that snapshot is of another game")
	}
	sameSeed := saved.seed == s.seed
	s.seed = saved.seed
	return s.restoring(saved.story, func() error {
		if sameSeed {
			if err := s.reenter(ctx, saved.moment); !isDivergence(err) {
				return err
			}
		}
		if err := s.replayFromStart(ctx, saved.moment.head); err != nil {
			return err
		}
		return s.verify(ctx, saved.moment.Digest, false)
	})
}

// Back implements engines.Rewinder.
func (s *session) Back(ctx context.Context) error {
	count := len(s.story.departures)
	if count == 0 {
		return engines.Errorf(engines.CodeRejected, "there is no earlier passage to go back to").
			WithHint("back remembers the last %d. Use save and load to return further.", mostBackSteps)
	}
	to := s.story.departures[count-1]
	check := func(err error) error {
		view, state := s.known.view, s.known.state
		if err == nil && (view.Location != to.known.view.Location || view.Text != to.known.view.Text || !reflect.DeepEqual(state, to.known.state)) {
			return engines.Errorf(codeUnfaithful, "its text or variables differ")
		}
		return err
	}
	return s.restoring(timeline{head: to.head, departures: s.story.departures[:count-1], checkpoint: to.checkpoint}, func() error {
		if to.checkpoint != nil {
			err := s.reenter(ctx, to.checkpoint)
			if err == nil {
				err = check(s.replay(ctx, to.checkpoint.head, to.head))
			}
			if !isDivergence(err) {
				return err
			}
		}
		return check(s.replayFromStart(ctx, to.head))
	})
}

// restoring runs a return to the past, of which nothing is news.
func (s *session) restoring(story timeline, restore func() error) error {
	trail := s.trail
	s.inbox.mute(true)
	err := restore()
	s.inbox.mute(false)
	s.story, s.trail = story, trail
	if isDivergence(err) {
		return engines.Errorf(codeUnfaithful, "the game did not come back as it was, even when replayed: %s", err).
			WithHint("It depends on something that does not repeat, such as real time or a server.")
	}
	return err
}

// reenter is the quick way: the story format enters the passage again, and the moves made in it are repeated.
func (s *session) reenter(ctx context.Context, saved *moment) error {
	if saved.Moment == "" {
		return engines.Errorf(codeUnfaithful, "the story format cannot restore this moment")
	}
	if _, err := s.call(ctx, "enter", map[string]any{"moment": saved.Moment}); err != nil {
		return err
	}
	if err := s.replay(ctx, saved.entry, saved.head); err != nil {
		return err
	}
	return s.verify(ctx, saved.Digest, true)
}

func (s *session) replayFromStart(ctx context.Context, to *move) error {
	if err := s.begin(ctx); err != nil {
		return err
	}
	return s.replay(ctx, nil, to)
}

func (s *session) verify(ctx context.Context, digest json.RawMessage, reentered bool) error {
	differing, err := ask[[]string](ctx, s, "verify", map[string]any{"expected": digest, "reentered": reentered})
	if err == nil && len(differing) > 0 {
		return engines.Errorf(codeUnfaithful, "it differs in: %s", strings.Join(differing, ", "))
	}
	return err
}
