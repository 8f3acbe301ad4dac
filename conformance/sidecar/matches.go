package sidecar

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/engines/sidecar/host"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

// Enough ticks for a game to get going, and few enough for a slow one.
const sampleTicks = 8

// scratch opens another match like the engine's own. If the game refuses, it returns the engine's own, and why.
func (l *link) scratch() (session string, refusal error) {
	session = l.host.NewSession()
	if _, err := l.host.Call(session, "create", l.match.Spec.Creation()); err != nil {
		return l.match.ID, err
	}
	return session, nil
}

func needsSecondMatch(refusal error) error {
	if host.Refused(refusal) == "" {
		return refusal
	}
	return conformance.Skipf("the game refuses a second match: %v", refusal)
}

// eachSeat stops at the first error, and names the seat.
func (l *link) eachSeat(visit func(seat host.Place) error) error {
	for _, seat := range l.match.Seats {
		if err := visit(seat.Place); err != nil {
			return fmt.Errorf("%s: %w", seat, err)
		}
	}
	return nil
}

// sight is what every seat sees. Whether it fits the manifest is for E10 to say.
func (l *link) sight(session string) (all []byte, err error) {
	err = l.eachSeat(func(seat host.Place) error {
		seen, err := l.host.Call(session, "observe", seat, 0, l.host.Manifest.Sections)
		all = append(all, wire.Canonical(seen)...)
		return err
	})
	return all, err
}

// sees fails with the complaint unless the session looks as it did.
func (l *link) sees(session string, before []byte, complaint string) error {
	now, err := l.sight(session)
	if err == nil && !bytes.Equal(before, now) {
		return conformance.Failf("%s: %.200s became %.200s", complaint, before, now)
	}
	return err
}

// over reports whether a team's outcome is final, after which a game need not be playable.
func (l *link) over(session string) (over bool, _ error) {
	for _, team := range l.match.Spec.Teams {
		outcome, err := l.host.Outcome(session, team)
		if over = over || outcome != host.Running; err != nil {
			return false, err
		}
	}
	return over, nil
}

// tryIntents sends the simplest form of each of a seat's intents.
func (l *link) tryIntents(session string, judge bool) error {
	game := l.host.Manifest
	return l.eachSeat(func(seat host.Place) error {
		for _, declared := range game.Intents {
			intent := declared.Params.Example().(wire.Object)
			if intent["kind"] = declared.Kind; game.IsSignal(declared.Kind) || game.CheckIntent(seat.Role, intent) != nil {
				continue
			}
			if _, err := l.host.Apply(session, seat, intent, host.Agent); err != nil && (judge || host.Refused(err) != wire.BadResult) {
				return err
			}
		}
		return nil
	})
}

// playOn visits a session before each of a few ticks of play.
func (l *link) playOn(session string, visit func(tick int) error) error {
	for tick, round := 0, 0; round < sampleTicks; round++ {
		if err := visit(tick); err != nil {
			return err
		}
		if over, err := l.over(session); over || err != nil {
			return err
		}
		err := l.tryIntents(session, false)
		if err == nil {
			tick, err = l.host.Tick(0, session, "step")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func checkTicks(_ context.Context, l *link) error {
	session := l.host.NewSession()
	tick, err := l.host.Tick(0, session, "create", l.match.Spec.Creation())
	if code := host.Refused(err); code != "" && code != wire.BadResult {
		session, tick, err = l.match.ID, l.match.Tick, nil
	}
	for round, over := 0, false; err == nil && !over && round < sampleTicks; round++ {
		if tick, err = l.host.Tick(tick+1, session, "step"); err == nil {
			over, err = l.over(session)
		}
	}
	return err
}

func checkOutputs(_ context.Context, l *link) error {
	h, game := l.host, l.host.Manifest
	session, _ := l.scratch()
	return l.playOn(session, func(tick int) error {
		return l.eachSeat(func(seat host.Place) error {
			return cmp.Or(
				errOf(h.Read(game.Observation, session, "observe", seat, 0, game.Details[seat.Role])),
				errOf(h.Read(game.Observation, session, "observe", seat, tick, game.Sections)),
				errOf(h.Read(game.View, session, "view", seat.Team, wire.Object{"snapshot": true})),
				errOf(h.Read(game.View, session, "view", seat.Team, wire.Object{"snapshot": false})),
				errOf(h.Read(game.Report, session, "report", seat.Team)),
				errOf(h.Events(session, seat, 0)),
				errOf(h.Events(session, seat, max(0, tick-1))),
			)
		})
	})
}

// void makes a call that must give null.
func (l *link) void(session, method string, args ...any) error {
	data, err := l.host.Call(session, method, args...)
	if err == nil && data.Kind() != 'n' {
		return conformance.Failf("%s gave %.80s, but must give null", method, string(data))
	}
	return err
}

func checkIntents(_ context.Context, l *link) error {
	session, _ := l.scratch()
	for _, seat := range l.match.Seats {
		if err := l.void(session, "setSeatInfo", seat.Place, wire.Object{"controller": seat.Controller, "mandate": seat.Mandate}); err != nil {
			return err
		}
	}
	for _, level := range l.host.Manifest.Opponents {
		if err := l.eachSeat(func(seat host.Place) error { return l.checkBot(session, seat, level) }); err != nil {
			return err
		}
	}
	return l.tryIntents(session, true)
}

func (l *link) checkBot(session string, seat host.Place, level string) error {
	h, game, bot := l.host, l.host.Manifest, l.host.NewBot()
	var known any
	if h.Hooked("matchData") {
		data, err := h.Call(session, "matchData", seat)
		if known = data; err != nil {
			return err
		}
	}
	seen, err := h.Call(session, "observe", seat, 0, game.Sections)
	if err := cmp.Or(err, l.void(bot, "createBot", seat, level, nil), l.void(bot, "init", known)); err != nil {
		return err
	}
	intents, err := h.List(bot, "think", seen)
	for _, intent := range intents {
		err = cmp.Or(err, game.CheckIntent(seat.Role, intent))
	}
	return cmp.Or(err, l.void(bot, "dispose"))
}

func checkStillness(ctx context.Context, l *link) error {
	before, err := l.sight(l.match.ID)
	if err != nil {
		return err
	}
	if err := l.sees(l.match.ID, before, "looking again changed the match"); err != nil {
		return err
	}
	l.host.Release()
	if _, err := l.nextAdvance(ctx); err != nil {
		return err
	}
	return l.sees(l.match.ID, before, "an advance of no ticks changed the match")
}

func checkDeterminism(_ context.Context, l *link) error {
	var runs [2][][]byte
	for i := range runs {
		session, refusal := l.scratch()
		if refusal != nil {
			return needsSecondMatch(refusal)
		}
		err := l.playOn(session, func(int) error {
			seen, err := l.sight(session)
			runs[i] = append(runs[i], seen)
			return err
		})
		if err != nil {
			return err
		}
	}
	for tick := range min(len(runs[0]), len(runs[1])) {
		if !bytes.Equal(runs[0][tick], runs[1][tick]) {
			return conformance.Failf("after %d ticks one match shows %.200s, and the other %.200s", tick, runs[0][tick], runs[1][tick])
		}
	}
	if !slices.EqualFunc(runs[0], runs[1], bytes.Equal) {
		return conformance.Failf("one match ended before the other")
	}
	return nil
}

func checkSecondMatch(_ context.Context, l *link) error {
	before, err := l.sight(l.match.ID)
	if err != nil {
		return err
	}
	session, refusal := l.scratch()
	if refusal != nil {
		return fmt.Errorf("save, load and restart need a second match: %w", refusal)
	}
	return cmp.Or(
		l.playOn(session, func(int) error { return nil }),
		l.sees(l.match.ID, before, "playing a second match changed the first"),
		l.expectCode(wire.Invalid, session, "create", l.match.Spec.Creation()),
		l.void(session, "dispose"),
		l.expectCode(wire.UnknownSession, session, "outcome", l.match.Spec.Teams[0]),
	)
}
