package sidecar

import (
	"cmp"
	"context"
	"fmt"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/engines/sidecar/host"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

// tugPlay is a match in which each tick has the same pulls, in order. A negative one is south's.
type tugPlay struct {
	name string
	// opening is the pulls of the first three ticks, where those differ.
	opening, pulls []int
	ropes          []int
	north, south   string
}

var tugPlays = []tugPlay{
	{"three pulls", []int{3, -1}, []int{-1}, []int{2, 4, 6, 5, 4, 3, 2, 1, 0, -1, -2, -3, -4, -5, -6, -7, -8, -9, -10}, host.Loss, host.Win},
	{"no pulls", nil, []int{-1}, []int{-1, -2, -3, -4, -5, -6, -7, -8, -9, -10}, host.Loss, host.Win},
	{"pulls before the bot", nil, []int{3, -1}, []int{2, 4, 6, 8, 9, 9}, host.Running, host.Running},
	{"pulls after the bot", nil, []int{-1, 3}, []int{2, 4, 6, 8, 10}, host.Win, host.Loss},
	{"no opponent", nil, []int{3}, []int{3, 6, 9, 10}, host.Win, host.Loss},
	{"two bots", nil, []int{1, -1}, []int{0, 0, 0}, host.Running, host.Running},
}

var north, south = host.Place{Team: "north", Role: "puller"}, host.Place{Team: "south", Role: "puller"}

func checkTug(_ context.Context, l *link) error {
	if l.host.Manifest.ID != "tug" {
		return conformance.Skipf("the game is not Tug of War")
	}
	for _, play := range tugPlays {
		session, refusal := l.scratch()
		if refusal != nil {
			return refusal
		}
		if err := l.playTug(session, play); err != nil {
			return fmt.Errorf("%s: %w", play.name, err)
		}
	}
	return nil
}

func (l *link) gives(wanted any, session, method string, args ...any) error {
	data, err := l.host.Call(session, method, args...)
	if want := wire.JSON(wanted); err == nil && string(wire.Canonical(data)) != string(want) {
		return conformance.Failf("%s gave %.80s, but must give %s", method, string(data), string(want))
	}
	return err
}

func (l *link) playTug(session string, play tugPlay) (err error) {
	for i, rope := range play.ropes {
		pulls := play.pulls
		if play.opening != nil && i < 3 {
			pulls = play.opening
		}
		for _, strength := range pulls {
			seat := north
			if strength < 0 {
				seat, strength = south, -strength
			}
			err = cmp.Or(err, l.gives(wire.Object{"ok": true}, session, "apply", seat, wire.Object{"kind": "pull", "strength": strength}, nil))
		}
		err = cmp.Or(err,
			l.gives(wire.Object{"tick": i + 1}, session, "step"),
			l.gives(wire.Object{"tick": i + 1, "rope": rope}, session, "observe", north, 0, []string{}),
			l.gives(wire.Object{"rope": rope}, session, "view", south.Team, wire.Object{"snapshot": true}),
		)
		if err != nil {
			return err
		}
	}
	return cmp.Or(
		l.gives(play.north, session, "outcome", north.Team),
		l.gives(wire.Object{"outcome": play.south}, session, "report", south.Team),
		l.gives([]any{}, session, "events", north, 0),
	)
}
