package unity

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/unity/bridge"
)

const absent = "brewrun/No Such Object"

var gamebrewVerbs = strings.Fields(`ping editor.getBridgeStatus editor.stopBridge editor.isFocused editor.getPlayMode editor.setPlayMode
	editor.waitForCompile editor.getConsoleLogs editor.captureGameView editor.executeMenuItem editor.runTests editor.getTestResults editor.getPlaytestReport
	scene.getHierarchy scene.open scene.save gameobject.find gameobject.get gameobject.create gameobject.setActive gameobject.rename gameobject.reparent
	component.add component.getProperty component.setProperty component.callMethod debug.dumpComponent
	play.move play.moveTo play.navTo play.navTo.status play.aimAt play.aimAtObject play.setLook play.viewObject play.orbitView
	play.sendKey play.mouseLook play.mouseButton test.spawnWall test.despawnWall perceive.aimHit perceive.locate time.advance playtest.clear`)

// replies is a check of one request, given as it is sent.
func replies(id string, level conformance.Level, description, body string, holds func(answer) bool) check {
	return check{ID: id, Level: level, Description: description, Run: func(ctx context.Context, s *Subject) error {
		a := s.send(ctx, body, nil)
		return a.expect(holds(a), "that "+description)
	}}
}

var wireChecks = []check{
	replies("W01", conformance.Must, "ping answers pong", `{"command":"ping"}`,
		func(a answer) bool { return a.succeeded() && a.data["pong"] == true }),
	replies("W02", conformance.Must, "an unknown verb is refused by name", `{"command":"no.such.verb"}`,
		func(a answer) bool { return a.refused("unknown command: no.such.verb") }),
	replies("W03", conformance.Must, "a request with no verb is refused", `{}`,
		func(a answer) bool { return a.refused("missing command") }),
	replies("W04", conformance.Must, "malformed JSON is refused in the envelope", `{"command":`,
		func(a answer) bool { return a.refused("") }),
	replies("W05", conformance.Must, "the main thread answers, whatever args is", `{"command":"editor.getBridgeStatus","args":7}`,
		func(a answer) bool { return a.succeeded() && a.data["isRunning"] == true }),
	replies("W06", conformance.Must, "the play mode has its three flags", `{"command":"editor.getPlayMode"}`,
		func(a answer) bool { return a.succeeded() && has[bool](a.data, "isPlaying", "isPaused", "isChanging") }),
	replies("W07", conformance.Must, "the console is a list", `{"command":"editor.getConsoleLogs"}`,
		func(a answer) bool { return a.succeeded() && has[[]any](a.data, "logs") }),
	replies("W08", conformance.Must, "the hierarchy names its scene and roots", `{"command":"scene.getHierarchy"}`,
		func(a answer) bool {
			return a.succeeded() && has[string](a.data, "scene") && has[[]any](a.data, "roots")
		}),
	replies("W09", conformance.Must, "an absent object is not found, and its name survives as UTF-8", `{"command":"gameobject.find","args":{"path":"Bière/樽 🍺"}}`,
		func(a answer) bool {
			return a.succeeded() && a.data["found"] == false && a.data["path"] == "Bière/樽 🍺"
		}),
	replies("W10", conformance.Must, "reading an absent object is refused", `{"command":"gameobject.get","args":{"path":"`+absent+`"}}`,
		func(a answer) bool { return a.refused("not found") }),
	replies("W11", conformance.Must, "a missing argument is refused", `{"command":"gameobject.get"}`,
		func(a answer) bool { return a.refused("required") }),
	replies("W12", conformance.Should, "text shaped like a date stays as it is", `{"command":"gameobject.find","args":{"path":"2026-01-02T03:04:05Z"}}`,
		func(a answer) bool { return a.data["path"] == "2026-01-02T03:04:05Z" }),
	replies("W13", conformance.Should, "an error has a code", `{"command":"gameobject.get","args":{"path":"`+absent+`"}}`,
		func(a answer) bool { return a.Code == "not-found" }),
	replies("W14", conformance.Should, "a request with an id has a misspelt argument refused", `{"command":"editor.getConsoleLogs","args":{"level":"error"},"id":"conform-W14"}`,
		func(a answer) bool { return a.refused("level") }),
	replies("W15", conformance.Should, "health says that the main thread is ticking", `{"command":"bridge.health"}`,
		func(a answer) bool { return a.data["frozen"] == false && has[float64](a.data, "sinceTickMs") }),
	{ID: "W16", Level: conformance.Should, Description: "the console has a cursor", Run: func(ctx context.Context, s *Subject) error {
		first := s.ask(ctx, "editor.getConsoleLogs", nil)
		cursor, ok := first.data["cursor"].(float64)
		later := s.ask(ctx, "editor.getConsoleLogs", bridge.Args{"since": cursor + 1e6})
		logs, listed := later.data["logs"].([]any)
		return cmp.Or(first.expect(ok, "a cursor"), later.expect(listed && len(logs) == 0, "no entry after the cursor"))
	}},
	{ID: "W17", Level: conformance.Should, Description: "hello lists all of Gamebrew's verbs", Run: func(_ context.Context, s *Subject) error {
		hello := s.session.Hello
		switch {
		case hello == nil:
			return conformance.Failf("there is no bridge.hello")
		case !hello.Editor:
			return conformance.Skipf("a player has no Editor verbs")
		}
		missing := slices.DeleteFunc(slices.Clone(gamebrewVerbs), func(verb string) bool {
			return slices.ContainsFunc(hello.Verbs, func(tool engines.Tool) bool { return tool.Name == verb })
		})
		if len(missing) > 0 {
			return conformance.Failf("it lacks %s", strings.Join(missing, ", "))
		}
		return nil
	}},
}
