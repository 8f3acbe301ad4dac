package gabp

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/conformance/gabp/shape"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

const (
	codeMissingField = -32202
	wrongToken       = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
)

func sessionChecks() []check {
	return []check{
		rule("hello.ok", must, "a valid hello gets a result", func(p *probe) error {
			if _, err := p.join(); err != nil || p.welcome != nil {
				return err
			}
			return errors.New("the first hello got no result")
		}),
		rule("hello.shape", must, "that result is a welcome", inSession(func(p *probe) error { return shape.Result(wire.MethodHello, p.welcome) })),
		rule("hello.params", must, "a hello that lacks a required field is refused", checkHelloFields),
		rule("auth.bad-token", must, "a wrong token is refused, and so is what follows", func(p *probe) error {
			if served(p.ask(wire.MethodHello, changed(p.hello(), "token", wrongToken))) {
				return errors.New("a wrong token was welcomed")
			}
			return p.shutOut("after a wrong token")
		}),
		rule("auth.first", must, "nothing is served before a hello", func(p *probe) error { return p.shutOut("before any hello") }),
		rule("auth.isolation", must, "one client's hello does not let in another", listening(inSession(func(p *probe) error {
			stranger, err := p.dial(p.ctx)
			if err != nil {
				return nil // it takes one client at a time
			}
			return stranger.shutOut("on another client's hello")
		}))),
		rule("auth.codes", should, "no hello gets the error -32100, and a wrong token -32101", func(p *probe) error {
			reply, err := p.ask(wire.MethodToolsList, nil)
			if err := refusal("a request before the hello", reply, err, wire.CodeAuthRequired); err != nil {
				return err
			}
			p.close()
			if p, err = p.dial(p.ctx); err != nil {
				return err
			}
			reply, err = p.ask(wire.MethodHello, changed(p.hello(), "token", wrongToken))
			return refusal("a wrong token", reply, err, wire.CodeAuthFailed)
		}),
		rule("auth.no-leak", should, "the token is in no message, nor in the game's output", checkSecrecy),
	}
}

func checkHelloFields(p *probe) (err error) {
	for _, field := range []string{"bridgeVersion", "platform", "launchId"} {
		reply, err := p.ask(wire.MethodHello, changed(p.hello(), field, nil))
		if err := refusal("a hello with no "+field, reply, err, wire.CodeInvalidParams, codeMissingField); err != nil {
			return err
		}
		p.close()
		if p, err = p.dial(p.ctx); err != nil {
			return err
		}
	}
	if served(p.ask(wire.MethodHello, changed(p.hello(), "token", nil))) {
		return errors.New("a hello with no token was served")
	}
	return nil
}

// shutOut tries each method that only reads, since a bridge may guard them one by one.
func (p *probe) shutOut(when string) error {
	attempts := []object{
		request(wire.MethodToolsList, nil), request(wire.MethodResourcesList, nil),
		request(wire.MethodStateGet, nil), request(wire.MethodAttentionCurrent, nil),
	}
	if len(p.channels()) > 0 {
		attempts = append(attempts, request(wire.MethodSubscribe, object{"channels": p.channels()}))
	}
	if echo, named := p.probes[Echo]; named {
		attempts = append(attempts, request(wire.MethodToolsCall, toolCall(echo.Tool, echo.Args)))
	}
	for _, attempt := range attempts {
		p.send(attempt)
		reply, err := p.response(p.options.Patience)
		if err != nil {
			break
		}
		if !reply.refused() {
			return fmt.Errorf("%s was served %s", attempt["method"], when)
		}
	}
	return nil
}

func checkSecrecy(p *probe) error {
	_, _ = p.ask(wire.MethodHello, changed(p.hello(), "token", wrongToken))
	if err := p.keepsSecret(p.received); err != nil {
		return err
	}
	p.close()
	p, err := p.dial(p.ctx)
	if err != nil {
		return err
	}
	p.tour = nil // an earlier one may have been with another launch, and its token
	return p.keepsSecret(p.takeTour().received)
}

func (p *probe) keepsSecret(messages []message) error {
	for _, received := range messages {
		if bytes.Contains(received.Body, []byte(p.token)) {
			return conformance.Failf("a message holds the token").With(received.evidence())
		}
	}
	if game, captured := p.process.(interface{ PrintedToken() bool }); captured && game.PrintedToken() {
		return errors.New("the game printed the token")
	}
	return nil
}

func launchChecks() []check {
	description := "a launched game listens on " + wire.EnvPort + " and takes " + wire.EnvToken
	return []check{rule("env.launch", interop, description, listening(func(p *probe) error {
		if p.process == nil {
			return conformance.Skipf("the game was already running")
		}
		_, err := p.join()
		return err
	}))}
}
