// Package manifest reads a PlayerThree game's description of itself, and checks values against its schemas.
package manifest

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

// Manifest is what a game declares in its hello. Optional schemas are nil when absent.
type Manifest struct {
	ID, Version, Title, Doc         string
	TickRate                        float64
	Teams, Roles, Errors, Opponents []string
	RoleDocs, Topics                map[string]string
	Intents                         []Intent

	Observation, View, Report, Event, Directive *Node
	MatchData, Observer, MatchOptions, Limits   *Node

	// Sections are the parts of an observation that can be asked for in full, and Details each role's usual ones.
	Sections []string
	Details  map[string][]string
	// Controls holds the keys of `control`.
	Controls map[string]bool
	// BotPeriod is the ticks between two decisions of a bot.
	BotPeriod int
	Signals   bool
	// Hash is the SHA-256 of the canonical manifest.
	Hash string
}

// Intent is a move.
type Intent struct {
	Kind   string
	Roles  []string
	Params *Node
}

var (
	idPattern    = engines.Pattern(`^[a-z][a-z0-9]*(-[a-z0-9]+)*$`)
	topicPattern = engines.Pattern(`^[a-z][a-z0-9-]*(/[a-z0-9-]+)*$`)
	controlKeys  = []string{"intents", "sequence", "policy", "stream", "practice", "pool", "chat", "pausable", "signals"}
)

// Parse checks a manifest. Its error names the first member at fault.
func Parse(data []byte) (*Manifest, error) {
	root, err := readDocument(data)
	if err != nil {
		return nil, err
	}
	root.get("id").textOf(1, 48)
	m := &Manifest{
		ID: root.get("id").matching(idPattern()), Version: root.get("version").textOf(1, 64),
		Title: root.get("title").textOf(1, 200), Doc: root.get("doc").textOf(1, 6000), TickRate: root.get("tickRate").numberIn(1, 1000),
		Teams: root.get("teams").nodeOf("enum").Values, Roles: root.get("roles").nodeOf("enum").Values,
		Errors: root.get("errors").nodeOf("enum").Values, Opponents: root.get("opponents").nodeOf("enum").Values,
		Signals: root.get("signals").present(), Hash: fmt.Sprintf("%x", sha256.Sum256(wire.Canonical(data))),
	}
	for _, part := range []func(*item){m.readRoles, m.readIntents, m.readSchemas, m.readGuides, m.readControl} {
		if *root.problem == nil {
			part(root)
		}
	}
	if *root.problem != nil {
		return nil, *root.problem
	}
	return m, nil
}

func (m *Manifest) readRoles(root *item) {
	m.RoleDocs, m.Details = map[string]string{}, map[string][]string{}
	for _, role := range m.Roles {
		m.RoleDocs[role] = root.get("roleDocs").get(role).textOf(1, 3500)
	}
	root.get("roleDocs").must(len(root.get("roleDocs").items) == len(m.Roles), "name only roles")
	scope := root.get("observationScope")
	if !scope.present() {
		return
	}
	sections := scope.get("sections").nodeOf("enum")
	m.Sections = sections.Values
	for _, role := range m.Roles {
		m.Details[role] = scope.get("defaults").get(role).subsetOf(sections)
	}
}

// subsetOf returns the listed values in the enum's order.
func (v *item) subsetOf(enum *Node) []string {
	listed := map[string]bool{}
	for _, entry := range v.list() {
		listed[entry.text] = entry.must(enum.values[entry.text], "be one that the manifest declares")
	}
	return slices.DeleteFunc(slices.Clone(enum.Values), func(value string) bool { return !listed[value] })
}

func (m *Manifest) readIntents(root *item) {
	roles := Enum(m.Roles...)
	for _, member := range root.get("intents").members() {
		intent := Intent{Kind: member.named(namePattern()), Roles: member.get("roles").subsetOf(roles), Params: Object(member.get("params").fields()...)}
		intent.Params.Doc = member.get("doc").textOf(1, 4000)
		member.get("roles").must(len(intent.Roles) > 0, "name a role")
		member.get("params").must(intent.Params.Field("kind") == nil, `have no "kind"`)
		m.Intents = append(m.Intents, intent)
	}
	root.get("intents").must(len(m.Intents) > 0, "have an intent")
}

func (m *Manifest) readSchemas(root *item) {
	m.Observation, m.View, m.Report = m.engineFilled(root.get("observation").node()), m.engineFilled(root.get("view").node()), root.get("report").node()
	root.get("observation").must(m.Observation.Type != "obj" || m.Observation.Field("phase") == nil, `have no field "phase"`)
	m.Event, m.Directive = root.get("event").nodeOf("obj"), root.get("directive").nodeOf("obj")
	tick, kind := m.Event.Field("tick"), m.Event.Field("kind")
	root.get("event").must(tick != nil && tick.Type == "int" && kind != nil && kind.Type == "enum", "require an int tick and an enum kind")
	if *root.problem == nil {
		err := m.Directive.Validate("its default", m.Directive.Default())
		root.get("directive").must(err == nil, "have a default value (%v)", err)
	}
	m.MatchData, m.Observer = root.get("matchData").optionalNode("obj"), root.get("observer").optionalNode("")
	root.get("lobby").optionalNode("obj")
	m.MatchOptions, m.Limits = root.get("matchOptions").settings(), root.get("limits").settings()
}

// engineFilled leaves out the member that a host with team signals would add.
func (m *Manifest) engineFilled(node *Node) *Node {
	if !m.Signals || node.Type != "obj" {
		return node
	}
	return Object(slices.DeleteFunc(node.Fields, func(field Field) bool { return field.Name == "signals" })...)
}

func (v *item) settings() *Node {
	node := v.optionalNode("obj")
	v.must(node == nil || !slices.ContainsFunc(node.Fields, func(field Field) bool { return field.Type != "opt" }), "have only opt fields")
	return node
}

func (m *Manifest) readGuides(root *item) {
	m.Topics = map[string]string{}
	for _, topic := range root.get("topics").members() {
		topic.must(len(topic.name) <= 64, "have a name of at most 64 characters")
		topic.get("summary").must(!strings.ContainsAny(topic.get("summary").textOf(1, 160), "\r\n"), "be one line")
		m.Topics[topic.named(topicPattern())] = topic.get("text").textOf(1, 8000)
	}
	for _, skill := range root.get("skills").list() {
		skill.get("name").textOf(1, wire.MaxLine)
		skill.get("description").textOf(1, 1024)
		for _, file := range append(slices.Clone(skill.get("files").members()), skill.get("files").get("SKILL.md")) {
			file.textOf(0, wire.MaxLine)
		}
	}
}

func (m *Manifest) readControl(root *item) {
	control := root.get("control")
	m.Controls, m.BotPeriod = map[string]bool{}, 1
	for _, member := range control.members() {
		member.must(slices.Contains(controlKeys, member.name), "be one of %s", strings.Join(controlKeys, ", "))
		m.Controls[member.name] = member.kind != 'f'
	}
	control.get("intents").get("perSecond").numberIn(0.01, 1000)
	control.get("intents").get("burst").integerIn(1, 10_000)
	if policy := control.get("policy"); policy.present() {
		m.BotPeriod = max(1, int(math.Round(m.TickRate/policy.get("hz").numberIn(0.01, m.TickRate))))
	}
}

// Intent finds an intent by its kind.
func (m *Manifest) Intent(kind string) (Intent, bool) {
	at := slices.IndexFunc(m.Intents, func(intent Intent) bool { return intent.Kind == kind })
	if at < 0 {
		return Intent{}, false
	}
	return m.Intents[at], true
}

// IsSignal reports whether a host, and not the engine, would handle the intent.
func (m *Manifest) IsSignal(kind string) bool {
	return m.Signals && (kind == "signal" || kind == "signal_update")
}

// CheckIntent checks a flat intent value, and that the role may send it.
func (m *Manifest) CheckIntent(role string, value any) error {
	object, _ := value.(map[string]any)
	kind, _ := object["kind"].(string)
	intent, known := m.Intent(kind)
	if !known {
		return fmt.Errorf("%.80s is no intent of this game", string(wire.JSON(value)))
	}
	params := maps.Clone(object)
	delete(params, "kind")
	if err := intent.Params.Validate(kind, params); err != nil {
		return err
	}
	if !slices.Contains(intent.Roles, role) {
		return fmt.Errorf("%s is not for the role %s", kind, role)
	}
	return nil
}
