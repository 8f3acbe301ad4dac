package gabp

import (
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

func dataChecks() []check {
	return []check{
		rule("res.list", must, "resources/list has the form of a list of resources", wellShaped(wire.MethodResourcesList)),
		rule("res.read", must, "every listed resource can be read and decoded", everyResource(checkReading, wire.MethodResourcesRead)),
		rule("res.unknown", should, "an unknown resource gets the error -32300", inSession(func(p *probe) error {
			return p.errorCode("an unknown resource", wire.MethodResourcesRead, object{"uri": noResource}, wire.CodeResourceNotFound)
		}, wire.MethodResourcesRead)),
		rule("res.uri", should, "resources have lower-case gabp:// addresses", everyResource(func(_ *probe, uri string) error {
			if place, _, _ := strings.Cut(uri, "?"); !strings.HasPrefix(place, "gabp://") || place != strings.ToLower(place) {
				return fmt.Errorf("%q is not a lower-case gabp:// address", uri)
			}
			return nil
		})),
		rule("state.get", must, "state/get returns a state and a timestamp", wellShaped(wire.MethodStateGet)),
		rule("state.set", must, "state/set says what it applied; it is given nothing to apply", wellShaped(wire.MethodStateSet)),
	}
}

func wellShaped(method string) func(*probe) error {
	return inSession(func(p *probe) error {
		_, err := p.shaped(method, harmlessParams()[method])
		return err
	}, method)
}

func everyResource(judge func(p *probe, uri string) error, methods ...string) func(*probe) error {
	const most = 100
	return inSession(func(p *probe) error {
		listed, err := p.get(wire.MethodResourcesList, nil)
		if err != nil {
			return err
		}
		resources := at[[]any](listed, "resources")
		if len(resources) == 0 {
			return conformance.Skipf("the bridge lists no resource")
		}
		for _, resource := range resources[:min(len(resources), most)] {
			if err := judge(p, text(resource, "uri")); err != nil {
				return err
			}
		}
		return nil
	}, append(methods, wire.MethodResourcesList)...)
}

func checkReading(p *probe, uri string) error {
	result, err := p.shaped(wire.MethodResourcesRead, object{"uri": uri})
	if err == nil && text(result, "encoding") == "base64" {
		content, isText := at[any](result, "content").(string)
		if _, broken := base64.StdEncoding.DecodeString(content); broken != nil || !isText {
			return fmt.Errorf("the content of %s is not base64", uri)
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", uri, err)
	}
	return nil
}
