package steps

import (
	"bytes"
	"compress/flate"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/brewrun/brewrun/engines"
)

const reelLength = 512

// Tape remembers calls in order, each with a note that survives JSON. It compresses all but the latest,
// so that a long session's history takes a few bytes a step. A copy is a snapshot; Clone one that is to grow.
type Tape[Note any] struct {
	defs   []*Def
	reels  [][]byte
	latest []noted[Note]
}

type noted[Note any] struct {
	call Call
	note Note
}

type packed[Note any] struct {
	Def   int
	Label string
	Given json.RawMessage
	Note  Note
}

// Add appends a call that has been checked.
func (t *Tape[Note]) Add(call Call, note Note) {
	if t.latest = append(t.latest, noted[Note]{call, note}); len(t.latest) < reelLength {
		return
	}
	var reel bytes.Buffer
	compressor, _ := flate.NewWriter(&reel, flate.BestSpeed)
	encoder := json.NewEncoder(compressor)
	for _, one := range t.latest {
		if !slices.Contains(t.defs, one.call.Def) {
			t.defs = append(t.defs, one.call.Def)
		}
		given, err := json.Marshal(one.call.givenWithAbsolutePaths())
		mustKeep(err)
		mustKeep(encoder.Encode(packed[Note]{slices.Index(t.defs, one.call.Def), one.call.Label, given, one.note}))
	}
	mustKeep(compressor.Close())
	t.reels, t.latest = append(t.reels, bytes.Clone(reel.Bytes())), nil
}

func (c Call) givenWithAbsolutePaths() map[string]any {
	given := map[string]any{}
	maps.Copy(given, c.Given)
	for _, field := range Fields(c.Def.Args) {
		if field.Type == pathType && given[field.Name] != nil {
			given[field.Name] = field.Of(c.Args)
		}
	}
	return given
}

// A step that went missing would leave a recording or a repro silently wrong.
func mustKeep(err error) {
	if err != nil {
		panic(fmt.Sprint("a step that was played cannot be kept: ", err))
	}
}

// Clone returns a tape that grows apart from this one.
func (t Tape[Note]) Clone() Tape[Note] {
	return Tape[Note]{slices.Clip(t.defs), slices.Clip(t.reels), slices.Clip(t.latest)}
}

// Len counts the calls.
func (t Tape[Note]) Len() int { return len(t.reels)*reelLength + len(t.latest) }

// All yields each call with its note.
func (t Tape[Note]) All() iter.Seq2[Call, Note] { return t.play(t.unpack) }

// Notes is All without the cost of checking each call again.
func (t Tape[Note]) Notes() iter.Seq[Note] {
	return func(yield func(Note) bool) {
		t.play(func(packed[Note]) Call { return Call{} })(func(_ Call, note Note) bool { return yield(note) })
	}
}

// Calls lists the calls.
func (t Tape[Note]) Calls() (calls []Call) {
	for call := range t.All() {
		calls = append(calls, call)
	}
	return calls
}

func (t Tape[Note]) play(unpack func(packed[Note]) Call) iter.Seq2[Call, Note] {
	return func(yield func(Call, Note) bool) {
		for _, reel := range t.reels {
			decoder := json.NewDecoder(flate.NewReader(bytes.NewReader(reel)))
			for range reelLength {
				var one packed[Note]
				if mustKeep(decoder.Decode(&one)); !yield(unpack(one), one.Note) {
					return
				}
			}
		}
		for _, one := range t.latest {
			if !yield(one.call, one.note) {
				return
			}
		}
	}
}

func (t Tape[Note]) unpack(one packed[Note]) Call {
	given, err := engines.DecodeJSON(one.Given)
	mustKeep(err)
	call, err := t.defs[one.Def].Call(given.(map[string]any), Decoder{Path: func(absolute string) (string, error) { return absolute, nil }})
	mustKeep(err)
	call.Label = one.Label
	return call
}
