package twine

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"unique"

	"github.com/brewrun/brewrun/engines"
)

const (
	mostBackSteps = 50
	// Going back replays from a checkpoint, so this bounds its cost.
	entriesPerCheckpoint = 50
)

// move is one action in a game's past. Moves form a tree that sessions and snapshots share.
type move struct {
	previous *move
	// replay is nil for the start of the game.
	replay func(ctx context.Context, s *session) (reply, error)
	// entered says that a passage was entered during the move.
	entered bool
	endedAt float64
}

// timeline is how the game came to be as it is. It is copied, never modified in place.
type timeline struct {
	head *move
	// departures are the last moments of the latest passages, oldest first.
	departures []departure
	checkpoint *moment
	entries    int
}

type departure struct {
	head       *move
	known      known
	checkpoint *moment
}

// act makes a move in the page.
func (s *session) act(ctx context.Context, op string, args any) (reply, error) {
	encoded, err := json.Marshal(args)
	if err != nil {
		return reply{}, engines.Errorf(engines.CodeBadArguments, "%w", err)
	}
	// A long game makes the same few moves many times, and keeps them all.
	shared := unique.Make([2]string{op, string(encoded)})
	return s.record(ctx, func(ctx context.Context, s *session) (reply, error) {
		return s.call(ctx, shared.Value()[0], json.RawMessage(shared.Value()[1]))
	})
}

// record makes a move and adds it to the timeline.
func (s *session) record(ctx context.Context, perform func(context.Context, *session) (reply, error)) (reply, error) {
	if s.story.entries >= entriesPerCheckpoint {
		checkpoint, err := s.saveMoment(ctx)
		if err != nil {
			return reply{}, err
		}
		s.story.checkpoint, s.story.entries = checkpoint, 0
	}
	before := departure{head: s.story.head, known: s.known, checkpoint: s.story.checkpoint}
	answer, err := perform(ctx, s)
	if answer.Refusal != nil && answer.Elapsed == 0 {
		return answer, err
	}
	s.story.head = &move{previous: before.head, replay: perform, entered: answer.Entered, endedAt: answer.Now}
	if answer.Entered || s.known.view.Location != before.known.view.Location {
		s.story.departures = appendCapped(slices.Clip(s.story.departures), before, mostBackSteps)
		s.story.entries++
	}
	return answer, err
}

// replay makes the moves after one up to another. A nil from is the start of the game.
func (s *session) replay(ctx context.Context, from, to *move) error {
	var moves []*move
	for ; to != from && to.replay != nil; to = to.previous {
		moves = append(moves, to)
	}
	for _, m := range slices.Backward(moves) {
		// A move that was refused part of the way through is refused again.
		if answer, err := m.replay(ctx, s); err != nil && (answer.Refusal == nil || answer.Elapsed == 0) {
			return err
		}
	}
	return nil
}

// isDivergence tells a game that went another way from one that cannot be played.
func isDivergence(err error) bool {
	known, ok := errors.AsType[*engines.Error](err)
	return ok && !known.Code.Fatal() && !known.Code.Inconclusive()
}
