package engine

import (
	"errors"
	"slices"

	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

// signatures has a letter for each argument of a method: the JSON kind that it must have, or ? for any.
var signatures = map[string]string{
	"create": "{", "step": "", "outcome": `"`, "observe": "{0[", "view": `"{`, "apply": "{{?", "report": `"`, "events": "{0",
	"setSeatInfo": "{{", "createBot": `{"?`, "init": "?", "think": "{", "dispose": "",
	"matchData": "{", "debugView": "", "observerView": "", "end": "{{", "forfeit": `"`, "rank": `"`, "clone": `"`,
}

func fits(args []wire.Raw, signature string) bool {
	for i, arg := range args {
		if i < len(signature) && signature[i] != '?' && signature[i] != byte(arg.Kind()) {
			return false
		}
	}
	return len(args) == len(signature)
}

func member(value wire.Raw, name string) wire.Raw {
	members, _ := wire.Parse(value)
	return members[name]
}

func integer(value wire.Raw) int {
	number, _ := wire.Integer(value)
	return number
}

// teamIn reads a first argument that is a team or a seat.
func teamIn(args []wire.Raw) string {
	if len(args) == 0 {
		return ""
	} else if args[0].Kind() == '{' {
		return wire.Text(member(args[0], "team"))
	}
	return wire.Text(args[0])
}

func (g *game) answer(session, method string, args []wire.Raw) (any, error) {
	signature, known := signatures[method]
	m, exists := g.sessions[session]
	opens := method == "create" || method == "createBot"
	switch {
	case !known && g.has("knows-every-method"):
		return nil, nil
	case !known || !g.Extras && slices.Contains(extraHooks, method):
		return nil, wire.Errorf(wire.UnknownMethod, "no such method")
	case !opens && !exists:
		return nil, wire.Errorf(wire.UnknownSession, "no such session")
	case !fits(args, signature) && g.has("trusts-arguments"):
		return nil, errors.New("cannot read the arguments")
	case !fits(args, signature) || opens && exists:
		return nil, wire.Errorf(wire.Invalid, "wrong arguments, or the session exists")
	case method == "dispose":
		delete(g.sessions, session)
		delete(g.pulls, session)
		return nil, nil
	case method == "create":
		g.sessions[session] = g.newMatch(integer(member(args[0], "seed")))
		return object{"tick": 0}, nil
	case method == "createBot":
		g.sessions[session], g.pulls[session] = nil, 0
		return nil, nil
	case (m == nil) != (method == "init" || method == "think"):
		return nil, wire.Errorf(wire.UnknownMethod, "not for this kind of session")
	case method == "think":
		return g.think(session), nil
	}
	return g.play(m, method, args), nil
}

func (g *game) newMatch(seed int) *match {
	m := &match{seed: seed, spent: map[string]int{}}
	if first := g.sessions["s1"]; first != nil && g.has("one-rope") {
		return first
	}
	if g.created++; g.has("unseeded") {
		m.rope = (g.created - 1) % 3
	}
	return m
}

// With the extras, a bot counts its pulls to know when to rest.
func (g *game) think(bot string) []object {
	strength := 1
	if g.thoughts++; g.has("fickle-bot") {
		strength += g.thoughts % 2
	}
	if g.pulls[bot] += strength; g.Extras && g.pulls[bot] > fullStamina {
		g.pulls[bot] = 0
		return []object{{"kind": "rest"}}
	}
	return []object{{"kind": "pull", "strength": strength}}
}

func (g *game) play(m *match, method string, args []wire.Raw) any {
	switch method {
	case "step":
		return g.step(m)
	case "outcome":
		return m.outcome(teamIn(args))
	case "observe":
		return g.observe(m, teamIn(args))
	case "view", "observerView":
		return object{"rope": m.rope}
	case "report":
		return object{"outcome": m.outcome(teamIn(args))}
	case "events":
		return m.eventsAfter(teamIn(args), integer(args[1]))
	case "apply":
		return g.apply(m, teamIn(args), args[1])
	case "matchData":
		return object{"goal": ropeEnd * direction(teamIn(args))}
	case "debugView":
		return object{"north": g.observe(m, "north"), "south": g.observe(m, "south")}
	case "end":
		_ = wire.Decode(args[0], &m.declared)
	case "forfeit":
		m.forfeit(teamIn(args))
	case "rank":
		if m.outcome(teamIn(args)) == "loss" {
			return 2
		}
		return 1
	case "clone":
		if g.sessions[wire.Text(args[0])] = m.clone(); g.has("shallow-clone") {
			g.sessions[wire.Text(args[0])] = m
		}
		return object{"tick": m.tick}
	}
	return nil
}

const faultyTick = 3

func (g *game) step(m *match) object {
	switch {
	case g.has("crash") && m.tick == faultyTick:
		g.quit(errors.New("the rope snapped"))
	case g.has("freeze") && m.tick == faultyTick:
		g.muted = true
	case !g.has("stuck-tick"):
		m.tick++
	}
	return object{"tick": m.tick}
}

func (g *game) observe(m *match, team string) object {
	seen := object{"tick": m.tick, "rope": m.rope}
	if g.Extras {
		seen["stamina"], seen["chant"] = fullStamina-m.spent[team], m.chant(team)
	}
	if g.looks++; g.has("drifts") {
		seen["tick"] = g.looks
	}
	if g.has("undeclared-field") {
		seen["wind"] = 3
	}
	return seen
}

func (g *game) apply(m *match, team string, intent wire.Raw) object {
	strength := integer(member(intent, "strength"))
	switch {
	case g.has("undeclared-code"):
		return object{"ok": false, "code": "bored"}
	case !g.Extras:
	case wire.Text(member(intent, "kind")) == "rest":
		m.spent[team], strength = 0, -2
		m.slips = append(m.slips, slip{m.tick, team})
	case m.spent[team]+strength > fullStamina:
		return object{"ok": false, "code": "tired"}
	default:
		m.spent[team] += strength
	}
	if m.rope += strength * direction(team); !g.has("no-clamp") {
		m.rope = max(-ropeEnd, min(ropeEnd, m.rope))
	}
	return object{"ok": true}
}
