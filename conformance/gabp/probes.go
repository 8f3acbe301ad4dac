package gabp

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

// Role is what a check needs a harmless tool to do. It is also the name of the flag that gives one.
type Role string

// The roles.
const (
	Echo   Role = "echo"
	Sleep  Role = "sleep"
	Signal Role = "signal"
	Raise  Role = "raise"
)

// Roles says what the tool of each role does.
var Roles = map[Role]string{
	Echo:   "returns its string argument",
	Sleep:  "answers after a few milliseconds",
	Signal: "sends an event",
	Raise:  "opens attention",
}

// ProbeTag marks a tool that a bridge offers to these checks. Its name ends in its role.
const ProbeTag = "conformance"

// Probe is a tool with its arguments.
type Probe struct {
	Tool string
	Args object
}

// ParseProbe reads TOOL or TOOL=JSON.
func ParseProbe(role Role, given string) (Probe, error) {
	name, args, hasArgs := strings.Cut(given, "=")
	probe := Probe{Tool: name}
	switch {
	case hasArgs && (json.Unmarshal([]byte(args), &probe.Args) != nil || probe.Args == nil):
		return probe, fmt.Errorf("%s is not a JSON object", args)
	case hasArgs && role == Echo && probe.textKey() == "":
		return probe, fmt.Errorf("%s has no string to echo", args)
	case hasArgs:
	case role == Sleep:
		probe.Args = object{"milliseconds": 5}
	default:
		probe.Args = object{"text": "brewrun conform"}
	}
	return probe, nil
}

// textKey is the first argument that is a string.
func (p Probe) textKey() string {
	for _, key := range slices.Sorted(maps.Keys(p.Args)) {
		if _, isText := p.Args[key].(string); isText {
			return key
		}
	}
	return ""
}

// saying is the arguments, with a value in place of their string.
func (p Probe) saying(value any) object {
	args := maps.Clone(p.Args)
	args[p.textKey()] = value
	return args
}

func (s *Subject) findProbes() error {
	s.probes = map[Role]Probe{}
	var names []string
	for _, listed := range s.tools {
		name := text(listed, "name")
		if role := Role(path.Base(name)); Roles[role] != "" && slices.Contains(texts(listed, "tags"), ProbeTag) {
			s.probes[role], _ = ParseProbe(role, name)
		}
		names = append(names, name)
	}
	// A copy that we launched, of a game that asks to be tested, is nobody's live game.
	s.options.Play = s.options.Play || s.process != nil && len(s.probes) > 0
	for role, named := range s.options.Probes {
		if s.welcome != nil && s.tool(named.Tool) == nil {
			return engines.Errorf(engines.CodeBadArguments, "--%s: the bridge has no tool %q", role, named.Tool).WithHint("%s", engines.DidYouMean(named.Tool, names))
		}
		s.probes[role] = named
	}
	return nil
}

// using runs in a session with the tool of a role.
func using(role Role, run func(*probe, Probe) error, methods ...string) func(*probe) error {
	return inSession(func(p *probe) error {
		tool, named := p.probes[role]
		if !named {
			return conformance.Skipf("name a harmless tool that %s, with --%s", Roles[role], role)
		}
		return run(p, tool)
	}, append(methods, wire.MethodToolsCall)...)
}

func (p *probe) trigger(tool Probe) (any, error) { return p.call(tool.Tool, tool.Args) }
