package gabp

import (
	"errors"
	"fmt"
	"slices"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/conformance/gabp/shape"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

var attentionChannels = []string{wire.ChannelAttentionOpened, wire.ChannelAttentionUpdated, wire.ChannelAttentionCleared}

func attentionChecks() []check {
	return []check{
		rule("attn.advertised", must, "attention methods that work are advertised, and their channels should be", inSession(checkAttentionOffer)),
		rule("attn.current", must, "attention/current returns an item or null", inSession(func(p *probe) error {
			_, err := p.openItem()
			return err
		}, wire.MethodAttentionCurrent)),
		rule("attn.ack-unknown", must, "acknowledging an unknown id says so, and closes nothing",
			inSession(checkUnknownAck, wire.MethodAttentionCurrent, wire.MethodAttentionAck)),
		rule("attn.lifecycle", should, "an item is opened, acknowledged and cleared under one id",
			using(Raise, checkLifecycle, wire.MethodAttentionCurrent, wire.MethodAttentionAck, wire.MethodSubscribe)),
	}
}

func checkAttentionOffer(p *probe) error {
	if err := p.advertises(wire.MethodAttentionCurrent, wire.MethodAttentionAck); err != nil {
		return err
	}
	if !p.offers(wire.MethodAttentionCurrent) {
		return conformance.Skipf("the bridge has no attention")
	}
	for _, channel := range attentionChannels {
		if !slices.Contains(p.channels(), channel) {
			return conformance.Warnf("%s is not in capabilities.events", channel)
		}
	}
	return nil
}

// openItem is the id of the current item, or empty.
func (p *probe) openItem() (string, error) {
	result, err := p.shaped(wire.MethodAttentionCurrent, nil)
	return text(result, "attention", "attentionId"), err
}

func (p *probe) acknowledge(id string) (any, error) {
	return p.shaped(wire.MethodAttentionAck, object{"attentionId": id})
}

func checkUnknownAck(p *probe) error {
	open, err := p.openItem()
	if raise, named := p.probes[Raise]; err == nil && open == "" && named {
		if _, err = p.trigger(raise); err == nil {
			open, err = p.openItem()
		}
		if open != "" {
			defer p.tidy(open)
		}
	}
	if err != nil {
		return err
	}
	result, err := p.acknowledge(noAttention)
	switch {
	case err != nil:
		return err
	case at[bool](result, "acknowledged"):
		return errors.New("an id that was made up was acknowledged")
	case text(result, "attentionId") != noAttention:
		return errors.New("the result does not repeat the id")
	}
	still, err := p.openItem()
	if err == nil && open != "" && still != open {
		return fmt.Errorf("the item %s is no longer open", open)
	}
	return err
}

// tidy closes an item that a check opened, and keeps that out of the check's evidence.
func (p *probe) tidy(id string) {
	transcript := slices.Clone(p.transcript)
	_, _ = p.acknowledge(id)
	p.transcript = transcript
}

func checkLifecycle(p *probe, raise Probe) error {
	earlier, err := p.openItem()
	switch {
	case err != nil:
		return err
	case earlier != "" && p.process == nil:
		return conformance.Skipf("the game has an open item of its own, which is not ours to acknowledge")
	case earlier != "":
		p.tidy(earlier)
	}
	if _, err := p.subscribe(attentionChannels...); err != nil {
		return err
	}
	if _, err := p.trigger(raise); err != nil {
		return err
	}
	id, err := p.announced(wire.ChannelAttentionOpened, "open")
	if err != nil {
		return err
	}
	result, err := p.acknowledge(id)
	if err != nil {
		return err
	}
	if !at[bool](result, "acknowledged") {
		return fmt.Errorf("the item %s was announced, and could not be acknowledged", id)
	}
	cleared, err := p.announced(wire.ChannelAttentionCleared, "cleared")
	if err == nil && cleared != id {
		return fmt.Errorf("the item %s was acknowledged, and %s was cleared", id, cleared)
	}
	return err
}

func (p *probe) announced(channel, state string) (id string, err error) {
	event, err := p.event(func(m message) bool { return m.fields["channel"] == channel })
	if err != nil {
		return "", fmt.Errorf("nothing came on %s: %w", channel, err)
	}
	if err = shape.Attention("payload", event.fields["payload"]); err == nil {
		err = shape.OneOf(state)("payload.state", text(event.fields, "payload", "state"))
	}
	return text(event.fields, "payload", "attentionId"), err
}
