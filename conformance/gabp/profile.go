package gabp

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"image/png"
	"maps"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/conformance/gabp/shape"
	"github.com/brewrun/brewrun/engines/gabp/schema"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

const (
	profile  = "playtest/"
	noTarget = "Conformance/Nothing"
)

// verb is a tool of the profile: the least that brewrun sends it, and what it returns.
type verb struct {
	args   object
	result shape.Shape
}

func verbs() map[string]verb {
	position := shape.Open(shape.Fields{"x": shape.Number, "y": shape.Number, "z": shape.Number})
	picture := shape.Open(shape.Fields{"png": shape.Filled})
	entry := shape.Open(shape.Fields{"seq": shape.AtLeast(1), "level": shape.OneOf("debug", "info", "warning", "error"), "message": shape.Text})
	return map[string]verb{
		"observe": {nil, shape.Open(shape.Fields{
			"location": shape.Text, "text": shape.Text, "position?": shape.OrNull(position), "status?": shape.OrNull(shape.Text),
			"choices": shape.List(shape.Open(shape.Fields{"number": shape.AtLeast(1), "label": shape.Text})),
			"dialog?": shape.OrNull(shape.Open(shape.Fields{"title": shape.Text, "text": shape.Text})),
		})},
		"dump":    {nil, shape.Map},
		"capture": {nil, picture},
		"orbit":   {object{"target": noTarget, "yaw": 22.5, "pitch": 25}, picture},
		"targets": {nil, shape.Open(shape.Fields{"targets": shape.Set(shape.Filled)})},
		"logs":    {object{"since": 0}, shape.Open(shape.Fields{"entries": shape.List(entry)})},
		"nav_to":  {object{"target": noTarget}, shape.Open(shape.Fields{"arrived": shape.Bool, "position": position, "reason?": shape.OrNull(shape.Text)})},
		"move":    {object{"direction": "back", "duration": "100ms"}, shape.Open(shape.Fields{"position": position})},
		"save":    {nil, shape.Open(shape.Fields{"snapshot": shape.Any})},
		"restart": {nil, shape.Any},
		"choose":  {object{"number": 9999}, shape.Any},
		"advance": {object{"ticks": 1}, shape.Any},
		"look":    {object{"yaw": 90}, shape.Any},
		"press":   {object{"key": "Escape"}, shape.Any},
		"click":   {object{"text": "no button says this"}, shape.Any},
	}
}

func profileChecks() []check {
	return slices.Concat([]check{
		rule("playtest.inputs", must, "the profile's tools take the arguments that brewrun sends", inSession(checkInputs)),
		rule("playtest.observe", must, "observe returns a view, with choices numbered from 1", looking(checkView, "observe")),
		rule("playtest.dump", must, "dump returns the state as an object", looking(accepts("dump"), "dump")),
		rule("playtest.capture", must, "capture returns a PNG", looking(func(p *probe) error {
			_, err := p.picture("capture", nil)
			return err
		}, "capture")),
		rule("playtest.targets", must, "targets returns distinct paths", looking(accepts("targets"), "targets")),
		rule("playtest.orbit", must, "orbit returns a different PNG from another side", looking(checkOrbit, "orbit", "targets")),
		rule("playtest.no-target", must, "an unknown target is refused, which should be with the code 404", inSession(checkNoTarget)),
		rule("playtest.logs", must, "logs returns only entries after since, in order", looking(checkLogs, "logs")),
	}, playChecks())
}

// looking runs in a session, if the bridge has the tools.
func looking(run func(*probe) error, tools ...string) func(*probe) error {
	return inSession(func(p *probe) error {
		for _, name := range tools {
			if !p.has(name) {
				return conformance.Skipf("the bridge has no %s%s", profile, name)
			}
		}
		return run(p)
	})
}

func (s *Subject) has(verb string) bool { return s.tool(profile+verb) != nil }

// do calls a tool of the profile, and judges the form of its result.
func (p *probe) do(name string, args object) (any, error) {
	result, err := p.call(profile+name, args)
	if known, described := verbs()[name]; err == nil && described {
		err = known.result(name, result)
	}
	if err == nil && name != "dump" && at[any](result, "success") == false {
		err = fmt.Errorf("%s%s answered success: false", profile, name)
	}
	return result, err
}

func accepts(name string) func(*probe) error {
	return func(p *probe) error {
		_, err := p.do(name, verbs()[name].args)
		return err
	}
}

func checkInputs(p *probe) error {
	if !slices.ContainsFunc(p.tools, func(tool any) bool { return strings.HasPrefix(text(tool, "name"), profile) }) {
		return conformance.Skipf("the bridge has no tool of the playtest profile")
	}
	known := verbs()
	for _, name := range slices.Sorted(maps.Keys(known)) {
		if !p.has(name) {
			continue
		}
		checker, err := schema.Parse(at[object](p.tool(profile+name), "inputSchema"))
		if err == nil {
			err = checker.Check(known[name].args)
		}
		if err != nil {
			return conformance.Failf("%s%s: %v", profile, name, err).With(conformance.Frame{Data: marshal(p.tool(profile + name))})
		}
	}
	return nil
}

func checkView(p *probe) error {
	view, err := p.do("observe", nil)
	for i, choice := range at[[]any](view, "choices") {
		if number := at[float64](choice, "number"); err == nil && number != float64(i+1) {
			return fmt.Errorf("choice %d has the number %g", i+1, number)
		}
	}
	return err
}

func (p *probe) picture(name string, args object) ([]byte, error) {
	const mostPixels = 8192 * 8192
	result, err := p.do(name, args)
	if err != nil {
		return nil, err
	}
	data, err := base64.StdEncoding.DecodeString(text(result, "png"))
	if size, _ := png.DecodeConfig(bytes.NewReader(data)); size.Width*size.Height > mostPixels {
		return nil, fmt.Errorf("the image of %s has more than 8192×8192 pixels", name)
	}
	if err == nil {
		_, err = png.Decode(bytes.NewReader(data))
	}
	if err != nil {
		return nil, fmt.Errorf("%s did not return a PNG in base64: %w", name, err)
	}
	return data, nil
}

func (p *probe) targets() ([]string, error) {
	result, err := p.do("targets", nil)
	if err == nil && len(texts(result, "targets")) == 0 {
		return nil, conformance.Skipf("the game has no target at the moment")
	}
	return texts(result, "targets"), err
}

func checkOrbit(p *probe) error {
	targets, err := p.targets()
	if err != nil {
		return err
	}
	front, err := p.picture("orbit", object{"target": targets[0], "yaw": 0, "pitch": 25})
	if err != nil {
		return err
	}
	side, err := p.picture("orbit", object{"target": targets[0], "yaw": 70, "pitch": 25})
	if err == nil && bytes.Equal(front, side) {
		return errors.New("two yaws gave the same image")
	}
	return err
}

func checkNoTarget(p *probe) error {
	var found error = conformance.Skipf("this needs %sorbit, or %snav_to and --play", profile, profile)
	var mild error
	for _, name := range []string{"orbit", "nav_to"} {
		if !p.has(name) || name == "nav_to" && !p.options.Play {
			continue
		}
		reply, err := p.ask(wire.MethodToolsCall, toolCall(profile+name, verbs()[name].args))
		if err != nil {
			return err
		}
		if !reply.refused() && at[any](reply.result(), "success") != false {
			return fmt.Errorf("%s%s took a target that is not there", profile, name)
		}
		if reply.code() != wire.CodeNoSuchTarget {
			mild = conformance.Warnf("%s%s refused an unknown target without the code 404", profile, name)
		}
		found = mild
	}
	return found
}

func checkLogs(p *probe) error {
	since := 0.0
	for range 2 {
		result, err := p.do("logs", object{"since": since})
		if err != nil {
			return err
		}
		for _, entry := range at[[]any](result, "entries") {
			seq := at[float64](entry, "seq")
			if seq <= since {
				return fmt.Errorf("the entry %g is not after %g", seq, since)
			}
			since = seq
		}
	}
	return nil
}
