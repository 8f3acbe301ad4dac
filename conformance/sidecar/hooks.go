package sidecar

import (
	"cmp"
	"context"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/engines/sidecar/host"
	"github.com/brewrun/brewrun/engines/sidecar/manifest"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

func checkHookCalls(_ context.Context, l *link) error {
	h := l.host
	tests := map[string]func() error{
		"matchData": func() error {
			return l.eachSeat(func(seat host.Place) error { return errOf(h.MatchData(l.match.ID, seat)) })
		},
		"debugView":    func() error { return errOf(h.Call(l.match.ID, "debugView")) },
		"observerView": func() error { return errOf(h.Read(h.Manifest.Observer, l.match.ID, "observerView")) },
		"end":          l.onScratch(l.checkEnd),
		"forfeit":      l.onScratch(l.checkForfeit),
		"clone":        l.checkClone,
		"signalLimits": l.onScratch(l.checkSignalLimits),
	}
	for _, hook := range wire.Hooks {
		if test := tests[hook]; test != nil && h.Hooked(hook) {
			if err := test(); err != nil {
				return err
			}
		}
	}
	for _, hook := range []string{"debugView", "observerView"} {
		if h.Hooked(hook) {
			continue
		}
		if err := l.expectCode(wire.UnknownMethod, l.match.ID, hook); err != nil {
			return cmp.Or(h.Err(), error(conformance.Warnf("an undeclared hook: %v", err)))
		}
	}
	return nil
}

func errOf[T any](_ T, err error) error { return err }

// onScratch is for hooks that would spoil the engine's own match, and so go untried where it runs only one.
func (l *link) onScratch(test func(session string) error) func() error {
	return func() error {
		session, refusal := l.scratch()
		if refusal != nil {
			return l.host.Err()
		}
		return test(session)
	}
}

func (l *link) checkEnd(session string) error {
	outcomes := l.match.Spec.Drawn()
	if err := l.void(session, "end", outcomes, host.Ranks(l.match.Spec, outcomes, nil)); err != nil {
		return err
	}
	return l.checkRanks(session)
}

func (l *link) checkForfeit(session string) error {
	if err := l.void(session, "forfeit", l.match.Spec.Teams[0]); err != nil {
		return err
	}
	return l.checkRanks(session)
}

// checkRanks asks for places if every team is final.
func (l *link) checkRanks(session string) (err error) {
	for _, team := range l.match.Spec.Teams {
		if outcome, err := l.host.Outcome(session, team); err != nil || outcome == host.Running || !l.host.Hooked("rank") {
			return err
		}
	}
	for _, team := range l.match.Spec.Teams {
		err = cmp.Or(err, errOf(l.host.Rank(session, team)))
	}
	return err
}

func (l *link) checkClone() error {
	source, _ := l.scratch()
	clone := l.host.NewSession()
	before, err := l.sight(source)
	if err != nil {
		return err
	}
	return cmp.Or(
		errOf(l.host.Tick(0, source, "clone", clone)),
		l.sees(clone, before, "a clone differs from its source"),
		l.playOn(clone, func(int) error { return nil }),
		l.sees(source, before, "playing a clone changed its source"),
	)
}

func (l *link) checkSignalLimits(session string) error {
	if !l.host.Manifest.Signals {
		return nil
	}
	limits, err := l.host.Read(nil, session, "signalLimits")
	if err != nil || limits.Value == nil {
		return err
	}
	var fields []manifest.Field
	for _, name := range []string{"perSecond", "burst", "maxOpen", "ttlTicks", "keepTicks"} {
		fields = append(fields, manifest.Field{Name: name, Node: &manifest.Node{Type: "num", Max: wire.MaxInteger}})
	}
	return manifest.Object(fields...).Validate("signalLimits", limits.Value)
}
