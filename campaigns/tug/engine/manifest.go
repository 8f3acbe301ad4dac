package engine

import "github.com/brewrun/brewrun/engines/sidecar/wire"

type object = wire.Object

func enum(values ...string) object { return object{"t": "enum", "values": values} }
func whole(least, most int) object { return object{"t": "int", "min": least, "max": most} }
func record(fields object) object  { return object{"t": "obj", "fields": fields} }

// Manifest describes the game. Without extras it is, value for value, the one
// that PlayerThree's conformance transcript demands (Apache-2.0, The PlayerThree authors).
func Manifest(extras bool) wire.Object {
	tick, rope := whole(0, 100_000), whole(-ropeEnd, ropeEnd)
	seen := object{"tick": tick, "rope": object{"t": "int", "min": -ropeEnd, "max": ropeEnd, "doc": "+ is north"}}
	intents := object{"pull": object{"roles": []string{"puller"}, "params": object{"strength": whole(1, 3)}, "doc": "Pull this tick."}}
	manifest := object{
		"id": "tug", "version": "1.0.0", "title": "Tug of War", "tickRate": 10, "doc": "Pull the rope to your side (±10) to win.",
		"teams": enum(teams...), "roles": enum("puller"), "roleDocs": object{"puller": "Pulls the rope."},
		"intents": intents, "errors": enum("tired"), "opponents": enum("easy"),
		"observation": record(seen), "view": record(object{"rope": rope}), "report": record(object{"outcome": enum("win", "loss", "draw", "running")}),
		"event": record(object{"tick": tick, "kind": enum("slip")}), "directive": record(object{}),
		"topics": object{}, "skills": []any{}, "control": object{"intents": object{"perSecond": 4, "burst": 4}},
	}
	if extras {
		seen["stamina"], seen["chant"] = whole(0, fullStamina), object{"t": "str", "maxLength": 40}
		intents["rest"] = object{"roles": []string{"puller"}, "params": object{}, "doc": "Get all your stamina back, and give up two lengths of rope."}
		manifest["id"], manifest["matchData"], manifest["observer"] = "tug-extras", record(object{"goal": rope}), record(object{"rope": rope})
	}
	return manifest
}

var extraHooks = []string{"matchData", "debugView", "observerView", "end", "forfeit", "rank", "clone"}
