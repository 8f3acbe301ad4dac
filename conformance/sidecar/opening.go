package sidecar

import (
	"cmp"
	"context"
	"slices"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sidecar/host"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

// aboutHello judges the first line itself, so that each fault is laid on its own check.
func aboutHello(judge func(hello wire.Message) error) func(context.Context, *Engine) error {
	return func(ctx context.Context, e *Engine) error {
		l, err := e.sharedLink(ctx)
		if err != nil {
			return err
		}
		first, _, _ := l.tap.opening()
		if first == nil {
			return l.started()
		}
		hello, err := wire.Parse(first)
		if err == nil && hello.Text("op") != "hello" {
			err = conformance.Failf("the first line is a %.20q, not a hello", hello.Text("op"))
		}
		if err == nil {
			err = judge(hello)
		}
		e.stillborn = err != nil
		return l.judged(err)
	}
}

var checkHello = aboutHello(func(hello wire.Message) error {
	// The hooks are E2's, so those that the manifest needs are put in their place.
	var hooks []string
	if declared, _ := wire.Parse(hello["manifest"]); declared["matchData"] != nil {
		hooks = append(hooks, "matchData")
	}
	hello["hooks"] = wire.JSON(hooks)
	return refusalOf(hello)
})

var checkHooks = aboutHello(refusalOf)

func refusalOf(hello wire.Message) error {
	if _, _, refusal := host.ReadHello(hello); refusal != nil {
		return refusal
	}
	return nil
}

var checkRequests = shared(func(ctx context.Context, l *link) error {
	const requests = 2
	if _, early, _ := l.tap.opening(); early != nil {
		return conformance.Failf("the engine did not wait for ready: %.100s", early)
	}
	for range requests {
		l.host.Release()
		if _, err := l.nextAdvance(ctx); err != nil {
			return err
		}
	}
	faults := l.host.Faults()
	if at := slices.IndexFunc(faults, func(fault engines.Fault) bool { return fault.Code == host.CodeRefused }); at >= 0 {
		return conformance.Warnf("%s", faults[at].Message)
	}
	return nil
})

func checkResults(_ context.Context, l *link) error {
	// A result too many shows at the next call.
	for range 3 {
		if _, err := l.host.Call(l.match.ID, "outcome", l.match.Spec.Teams[0]); err != nil {
			return err
		}
	}
	return nil
}

// expectCode makes a call that must fail in a certain way.
func (l *link) expectCode(code, session, method string, args ...any) error {
	_, err := l.host.Call(session, method, args...)
	switch got := host.Refused(err); {
	case got == code:
		return nil
	case err != nil && got == "":
		return err
	case err == nil:
		return conformance.Failf("%s on %s succeeded, but must give %s", method, session, code)
	default:
		return conformance.Failf("%s on %s gave %s, but must give %s", method, session, got, code)
	}
}

func checkUnknowns(ctx context.Context, l *link) error {
	return cmp.Or(
		l.expectCode(wire.UnknownMethod, l.match.ID, "noSuchMethod"),
		l.expectCode(wire.UnknownSession, "s999999", "outcome", l.match.Spec.Teams[0]),
		checkResults(ctx, l),
	)
}

func checkArguments(ctx context.Context, l *link) error {
	session, _ := l.scratch()
	return cmp.Or(
		l.expectCode(wire.Invalid, session, "outcome", 7),
		l.expectCode(wire.Invalid, session, "observe", "seat", "tick", "detail"),
		l.expectCode(wire.Invalid, session, "apply", 1, 2, nil),
		checkResults(ctx, l),
	)
}
