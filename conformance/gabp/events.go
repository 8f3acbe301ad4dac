package gabp

import (
	"fmt"
	"slices"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/conformance/gabp/shape"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

const codeChannelNotFound = -32500

func eventChecks() []check {
	return []check{
		rule("events.subscribe", must, "subscribed has the advertised channels that were asked for, and no others", inSession(checkSubscribing, wire.MethodSubscribe)),
		rule("events.shape", must, "an event has a channel, a seq and a payload", using(Signal, func(p *probe, signal Probe) error {
			events, err := p.collect(signal, 1)
			for _, event := range events {
				if err := shape.Message(event.fields, ""); err != nil {
					return conformance.ResultOf(err).With(event.evidence())
				}
			}
			return err
		}, wire.MethodSubscribe)),
		rule("events.order", must, "seq rises on each channel", using(Signal, checkOrder, wire.MethodSubscribe)),
		rule("events.unsubscribe", must, "a channel is quiet once it is unsubscribed", using(Signal, checkUnsubscribing, wire.MethodSubscribe, wire.MethodUnsubscribe)),
		rule("events.names", should, "channels have names such as door/opened", inSession(func(p *probe) error {
			return shape.List(shape.Name)("capabilities.events", at[[]any](p.welcome, "capabilities", "events"))
		}, wire.MethodSubscribe)),
	}
}

// shaped returns a result that fits its method.
func (p *probe) shaped(method string, params object) (any, error) {
	result, err := p.get(method, params)
	if err == nil {
		err = shape.Result(method, result)
	}
	return result, err
}

func (p *probe) subscribe(channels ...string) (subscribed []string, err error) {
	if len(channels) == 0 {
		return nil, conformance.Skipf("the bridge advertises no channel")
	}
	result, err := p.shaped(wire.MethodSubscribe, object{"channels": channels})
	return texts(result, "subscribed"), err
}

func checkSubscribing(p *probe) error {
	reply, err := p.ask(wire.MethodSubscribe, object{"channels": []string{noChannel}})
	switch taken := texts(reply.result(), "subscribed"); {
	case err != nil:
		return err
	case len(taken) > 0:
		return fmt.Errorf("asking for an unknown channel subscribed to %q", taken)
	case reply.refused() && reply.code() != codeChannelNotFound:
		return conformance.Warnf("an unknown channel got the error %d, not %d", reply.code(), codeChannelNotFound)
	}
	subscribed, err := p.subscribe(p.channels()...)
	if err == nil && !sameNames(subscribed, p.channels()) {
		return fmt.Errorf("subscribed is %q, not the advertised %q", subscribed, p.channels())
	}
	return err
}

func sameNames(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

// collect subscribes to everything, and returns the events that came while it triggered some.
func (p *probe) collect(signal Probe, times int) ([]message, error) {
	if _, err := p.subscribe(p.channels()...); err != nil {
		return nil, err
	}
	events := func() []message {
		return slices.DeleteFunc(slices.Clone(p.received), func(m message) bool { return !m.isEvent() })
	}
	for range times {
		before := len(events())
		if _, err := p.trigger(signal); err != nil {
			return nil, err
		}
		if len(events()) > before {
			continue
		}
		if _, err := p.await(p.options.Patience, message.isEvent); err != nil {
			return nil, fmt.Errorf("%s sent no event: %w", signal.Tool, err)
		}
	}
	return events(), nil
}

func checkOrder(p *probe, signal Probe) error {
	events, err := p.collect(signal, 5)
	latest := map[string]message{}
	for _, event := range events {
		channel, seq := text(event.fields, "channel"), at[float64](event.fields, "seq")
		previous, known := latest[channel]
		switch before := at[float64](previous.fields, "seq"); {
		case known && seq <= before:
			return conformance.Failf("on %s, seq %g came after %g", channel, seq, before).With(previous.evidence(), event.evidence())
		case known && seq > before+1 && err == nil:
			err = conformance.Warnf("on %s, seq jumped from %g to %g", channel, before, seq).With(previous.evidence(), event.evidence())
		}
		latest[channel] = event
	}
	return err
}

func checkUnsubscribing(p *probe, signal Probe) error {
	if _, err := p.collect(signal, 1); err != nil {
		return err
	}
	result, err := p.shaped(wire.MethodUnsubscribe, object{"channels": p.channels()})
	if err != nil {
		return err
	}
	if left := texts(result, "unsubscribed"); !sameNames(left, p.channels()) {
		return fmt.Errorf("unsubscribed is %q, not %q", left, p.channels())
	}
	if err := p.drain(); err != nil {
		return err
	}
	p.received = nil
	if _, err := p.trigger(signal); err != nil {
		return err
	}
	err = p.drain()
	if index := slices.IndexFunc(p.received, message.isEvent); index >= 0 {
		return conformance.Failf("an event came after its channel was unsubscribed").With(p.received[index].evidence())
	}
	return err
}
