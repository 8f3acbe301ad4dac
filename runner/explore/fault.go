package explore

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/runner"
)

// The kinds of finding.
const (
	kindError     = "error"
	kindInvariant = "invariant"
	kindCrash     = "crash"
	kindHang      = "hang"
	kindDeadEnd   = "dead-end"
	kindSoftLock  = "soft-lock"
)

// fault is something that the game did wrong during a move.
type fault struct {
	kind, place, message, detail string
	// rule is the name of the invariant.
	rule string
	// excusable means that ignore_errors can let play go past it.
	excusable bool
}

var kinds = map[engines.Code]string{
	engines.CodeGameError: kindError, engines.CodeProtocol: kindError,
	engines.CodeBrokenLink: string(engines.CodeBrokenLink), engines.CodeMissingAsset: string(engines.CodeMissingAsset),
	engines.CodeCrashed: kindCrash, engines.CodeDisconnected: kindCrash, engines.CodeViolation: kindCrash,
	engines.CodeFrozen: kindHang, engines.CodeTimeout: kindHang,
}

// judge sorts a step's outcome into the game's faults, and an error that ends the exploration.
// A move that the game merely refused is neither.
func judge(outcome runner.Outcome) (faults []fault, err error) {
	failure := outcome.Err
	if failure == nil {
		return nil, nil
	}
	if failure.Code.Inconclusive() && failure.Code != engines.CodeBadArguments {
		return nil, failure
	}
	for _, reported := range outcome.Faults {
		if !reported.Note && !reported.Code.Fatal() {
			faults = append(faults, fault{
				kind: cmp.Or(kinds[reported.Code], kindError), place: cmp.Or(reported.Location, failure.Location),
				message: reported.Message, detail: reported.Detail, excusable: true,
			})
		}
	}
	own := fault{kind: kinds[failure.Code], place: failure.Location, message: failure.Message, detail: failure.Detail}
	if outcome.Invariant != nil {
		own.kind, own.rule = kindInvariant, outcome.Invariant.Name
	}
	if own.kind != "" && (len(faults) == 0 || failure.Code.Fatal()) {
		faults = append(faults, own)
	}
	return faults, nil
}

func (f *fault) placeAt(place string) { f.place = cmp.Or(f.place, place) }

func (f fault) kills() bool { return f.kind == kindCrash || f.kind == kindHang }

func kills(faults []fault) bool { return slices.ContainsFunc(faults, fault.kills) }

var digits = regexp.MustCompile(`\d+`)

// sameCause takes one message for one cause wherever it shows, as a header's error does everywhere.
func (f fault) sameCause(other fault) bool {
	switch {
	case f.kind != other.kind:
		return false
	case f.kind == kindInvariant:
		return f.rule == other.rule
	case f.kills():
		return f.place == other.place
	case f.kind == kindError && f.place == other.place:
		return digits.ReplaceAllString(f.message, "") == digits.ReplaceAllString(other.message, "")
	}
	return f.message == other.message
}

// cause is one fault, and the shortest way to it so far.
type cause struct {
	fault
	// from is the node before the last move; it is nil for a fault that needs no move.
	from *node
	last move
	// beside holds all the faults of the last move.
	beside []fault
	// elsewhere lists the other places at which it showed.
	elsewhere []string
}

func (c *cause) shownBy(t transition) bool {
	// A game asks for a file only once, so doing the same again has to stand for that until the replay.
	again := c.kind == string(engines.CodeMissingAsset) && t.to != nil && t.move.id == c.last.id && t.from.face == c.from.face
	return again || slices.ContainsFunc(t.faults, c.sameCause)
}

func (s *search) record(faults []fault, from *node, last move) {
	for _, found := range faults {
		at := slices.IndexFunc(s.causes, func(known *cause) bool { return known.sameCause(found) })
		if at < 0 {
			s.causes = append(s.causes, &cause{fault: found, from: from, last: last, beside: faults})
			continue
		}
		known := s.causes[at]
		if !slices.Contains(known.elsewhere, found.place) {
			known.elsewhere = append(known.elsewhere, found.place)
		}
		if known.from != nil && from != nil && from.depth < known.from.depth && found.place == known.place {
			known.from, known.last, known.beside = from, last, faults
		}
	}
}
