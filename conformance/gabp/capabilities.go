package gabp

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/conformance/gabp/shape"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

const (
	noResource  = "gabp://game/conformance-nothing"
	noAttention = "conformance-nothing"
)

// harmlessParams change nothing in a game. A bridge's own methods are never tried.
func harmlessParams() map[string]object {
	return map[string]object{
		wire.MethodPing:             nil,
		wire.MethodToolsList:        nil,
		wire.MethodToolsCall:        toolCall(noTool, nil),
		wire.MethodSubscribe:        {"channels": []string{noChannel}},
		wire.MethodUnsubscribe:      {"channels": []string{noChannel}},
		wire.MethodResourcesList:    nil,
		wire.MethodResourcesRead:    {"uri": noResource},
		wire.MethodStateGet:         nil,
		wire.MethodStateSet:         {"updates": object{}},
		wire.MethodAttentionCurrent: nil,
		wire.MethodAttentionAck:     {"attentionId": noAttention},
	}
}

func harmlessMethods() []string { return slices.Sorted(maps.Keys(harmlessParams())) }

var coreMethods = []string{
	wire.MethodToolsList, wire.MethodToolsCall, wire.MethodSubscribe, wire.MethodUnsubscribe,
	wire.MethodResourcesList, wire.MethodResourcesRead, wire.MethodStateGet, wire.MethodStateSet,
}

func capabilityChecks() []check {
	return []check{
		rule("cap.honest", must, "no advertised method is unknown to the bridge", inSession(checkHonesty)),
		rule("cap.complete", must, "every core method that works is advertised, once and well named", inSession(func(p *probe) error {
			if listed, given := at[object](p.welcome, "capabilities")["methods"]; given {
				if err := shape.Set(shape.Name)("capabilities.methods", listed); err != nil {
					return err
				}
			}
			return p.advertises(coreMethods...)
		})),
		rule("cap.core", should, "the bridge has tools, events, resources and state", inSession(func(p *probe) error {
			if lacking := slices.DeleteFunc(slices.Clone(coreMethods), p.offers); len(lacking) > 0 {
				return fmt.Errorf("it does not offer %s", strings.Join(lacking, ", "))
			}
			return nil
		})),
		rule("err.method", must, "an unknown method gets the error -32601", inSession(func(p *probe) error {
			return p.errorCode("an unknown method", noMethod, nil, wire.CodeMethodNotFound)
		})),
		rule("err.params", must, "wrong parameters get the error -32602", inSession(func(p *probe) error {
			err := p.errorCode("a call with no name", wire.MethodToolsCall, nil, wire.CodeInvalidParams)
			if err != nil || !p.offers(wire.MethodSubscribe) {
				return err
			}
			return p.errorCode("channels as a string", wire.MethodSubscribe, object{"channels": noChannel}, wire.CodeInvalidParams)
		}, wire.MethodToolsCall)),
		rule("err.custom", should, "the bridge's own error codes are outside the reserved range", inSession(checkCodes)),
	}
}

func checkHonesty(p *probe) error {
	for _, method := range harmlessMethods() {
		if !p.offers(method) {
			continue
		}
		reply, err := p.ask(method, harmlessParams()[method])
		if err != nil {
			return err
		}
		// Some bridges give an unknown tool the code of an unknown method; tools.unknown judges that.
		if method == wire.MethodToolsCall && reply.code() == wire.CodeMethodNotFound {
			if reply, err = p.ask(method, nil); err != nil {
				return err
			}
		}
		if reply.code() == wire.CodeMethodNotFound {
			return fmt.Errorf("%s is advertised, and answers that there is no such method", method)
		}
	}
	return nil
}

// advertises finds a method that is not in the capabilities, yet is not answered as an unknown one is.
func (p *probe) advertises(methods ...string) error {
	unknown, err := p.ask(noMethod, nil)
	if err != nil || !unknown.refused() {
		return err
	}
	for _, method := range slices.DeleteFunc(slices.Clone(methods), p.offers) {
		reply, err := p.ask(method, harmlessParams()[method])
		if err != nil {
			return err
		}
		if reply.code() != unknown.code() {
			return fmt.Errorf("%s works, and is not in capabilities.methods", method)
		}
	}
	return nil
}

func checkCodes(p *probe) error {
	for _, method := range harmlessMethods() {
		reply, err := p.ask(method, harmlessParams()[method])
		if err != nil {
			return err
		}
		if reply.refused() && !allowedCode(reply.code()) {
			return fmt.Errorf("%d is neither a code of the specification nor free for a bridge's own use", reply.code())
		}
	}
	return nil
}

// allowedCode covers the free ranges, JSON-RPC's codes, and the four codes of each family from -32100 to -32603.
func allowedCode(code int) bool {
	family, member := -code/100, -code%100
	return code != 0 && code >= -32099 && code <= 65535 || code == wire.CodeParse || family >= 321 && family <= 326 && member <= 3
}
