package unrealtest

import (
	"math"
	"slices"
	"strings"
)

const gateway, direct = "gateway", "direct"

var actions = map[string]action{
	"control_editor.play":                 {run: (*Game).start},
	"control_editor.stop":                 {run: (*Game).stop},
	"control_editor.pause":                {needsPlay: true, run: func(g *Game, _ object) any { g.paused = true; return object{} }},
	"control_editor.resume":               {needsPlay: true, run: func(g *Game, _ object) any { g.paused = false; return object{} }},
	"control_editor.eject":                {needsPlay: true, run: func(g *Game, _ object) any { g.ejected = true; return object{"ejected": true} }},
	"control_editor.possess":              {needsPlay: true, run: func(g *Game, _ object) any { g.ejected = false; return object{} }},
	"control_editor.set_fixed_delta_time": {parameters: "deltaTime", needsPlay: true, run: func(g *Game, p object) any { g.frameLength = number(p, "deltaTime", 0); return object{} }},
	"control_editor.step_frame":           {parameters: "steps", needsPlay: true, run: (*Game).step},
	"control_editor.open_level":           {parameters: "levelPath", run: (*Game).openLevel},
	"control_editor.simulate_input":       {parameters: "type key widget inputAction holdSeconds", needsPlay: true, run: (*Game).input},
	"control_editor.playtest":             {parameters: "goal goalActor acceptRadius maxSeconds", only: gateway, needsPlay: true, run: (*Game).walk},
	"control_editor.screenshot":           {parameters: "mode location rotation returnBase64 keepFile waitForShaders", only: gateway, needsPlay: true, run: (*Game).screenshot},
	"system_control.screenshot":           {only: direct, needsPlay: true, run: (*Game).screenshot},
	"system_control.read_log":             {parameters: "lines minVerbosity", only: gateway, run: (*Game).readLog},
	"system_control.run_tests":            {parameters: "filter maxTests", only: gateway, run: (*Game).runTests},
	"system_control.execute_python":       {parameters: "code", guarded: true, run: func(*Game, object) any { return object{"output": "42"} }},

	"inspect.pie_report":                   {parameters: "actorName componentNames propertyNames", only: gateway, run: (*Game).report},
	"inspect.inspect_class":                {parameters: "className", run: (*Game).class},
	"inspect.get_world_settings":           {run: func(g *Game, _ object) any { return object{"worldName": g.levelName} }},
	"inspect.get_property":                 {parameters: "objectPath propertyName", run: (*Game).property},
	"inspect.set_property":                 {parameters: "objectPath propertyName value", run: (*Game).property},
	"control_actor.get":                    {only: direct, wrapped: true, run: (*Game).summary},
	"control_actor.get_actor_bounds":       {parameters: "actorName", wrapped: true, run: (*Game).summary},
	"control_actor.get_component_property": {only: direct, wrapped: true, run: (*Game).componentProperty},
}

func (g *Game) start(object) any {
	already := g.play != nil
	if !already {
		g.play = cellar()
		g.Log("LogPlayLevel", "Log", "playing "+g.levelName)
	}
	return object{"alreadyPlaying": already}
}

func (g *Game) stop(object) any {
	already := g.play == nil
	g.Stop()
	return object{"alreadyStopped": already}
}

func (g *Game) step(params object) any {
	steps := number(params, "steps", 1)
	g.play[0].properties["Seconds"] = g.play[0].properties["Seconds"].(float64) + steps*g.frameLength
	return object{"steps": steps}
}

func (g *Game) openLevel(params object) any {
	name, found := strings.CutPrefix(text(params, "levelPath"), "/Game/Maps/")
	switch {
	case g.play != nil:
		return failure{"OPEN_FAILED", "Stop PIE first"}
	case !found:
		return failure{"FILE_NOT_FOUND", "No such level"}
	}
	g.levelName = name
	return object{}
}

func (g *Game) input(params object) any {
	player, chest := g.play[0], g.play[1]
	switch text(params, "type") {
	case "widget_list":
		return object{"widgets": []object{{"userWidget": "WBP_HUD", "object": "WBP_HUD_C_0", "inViewport": true, "children": []object{
			{"name": "OpenButton", "type": "Button", "text": "Open", "enabled": true, "visible": g.offersOpen()},
			{"name": "SaveButton", "type": "Button", "text": "Save", "enabled": false, "visible": true},
			{"name": "Volume", "type": "Slider", "value": 0.5, "enabled": true, "visible": true},
		}}}}
	case "widget_click":
		if params["widget"] != "WBP_HUD_C_0.OpenButton" || !g.offersOpen() {
			return failure{"INPUT_FAILED", "A player could not press it"}
		}
		if !g.Jammed {
			chest.properties["bOpen"], player.inventory["Items"] = true, []string{"Key"}
			g.Log("LogBlueprintUserMessages", "Log", "the chest creaks")
		}
		return object{}
	}
	reply, injected := object{}, params["inputAction"] == "/Game/Input/IA_Jump"
	jumps := injected || params["key"] == "SpaceBar"
	if jumps && params["type"] != "key_up" {
		player.properties["Jumps"] = player.properties["Jumps"].(int) + 1
	}
	if injected {
		reply["injectedAction"] = "IA_Jump"
	}
	if !g.options.Direct {
		reply["routedToPIE"], reply["handledByPIE"] = true, jumps
	}
	return reply
}

const walkingSpeed = 600

func (g *Game) walk(params object) any {
	player, goal := g.play[0], point(params["goal"])
	if target := g.find(text(params, "goalActor"), g.play); target != nil {
		goal = target.at
	}
	whole, radius := apart(player.at, goal), number(params, "acceptRadius", 100)
	verdict, ended, travel := "pass", "reached", max(0, whole-radius)
	if reach := walkingSpeed * math.Min(60, number(params, "maxSeconds", 15)); reach < travel {
		verdict, ended, travel = "inconclusive", "timeout", reach
	}
	if g.WalkEnds != "" {
		verdict, ended, travel = "fail", g.WalkEnds, whole/2
	}
	if len(g.ScriptErrors) > 0 {
		verdict = "fail"
	}
	for axis := range 2 {
		player.at[axis] += (goal[axis] - player.at[axis]) * travel / max(whole, 1)
	}
	return object{"verdict": verdict, "ended": ended, "last": player.at, "bestDistance": whole - travel, "scriptErrors": g.ScriptErrors}
}

func (g *Game) screenshot(params object) any {
	from, yaw := g.play[0].at, 0.0
	if rotation, placed := params["rotation"].(object); placed && !g.ejected {
		return failure{"PIE_VIEW_NOT_EJECTED", "Eject first"}
	} else if placed && !g.CameraLocked {
		from, yaw = point(params["location"]), number(rotation, "yaw", 0)
	}
	return object{"imageBase64": g.picture(from, yaw), "cameraLocation": vector(from)}
}

func (g *Game) readLog(params object) any {
	lines := slices.DeleteFunc(slices.Clone(g.log), func(line string) bool {
		return params["minVerbosity"] == "warning" && !strings.Contains(line, ": Error: ") && !strings.Contains(line, ": Warning: ")
	})
	return object{"lines": lines[max(0, len(lines)-int(min(1000, number(params, "lines", 100)))):], "matched": len(lines)}
}

func (g *Game) runTests(params object) any {
	if g.play != nil {
		return failure{"PIE_RUNNING", "Stop PIE first"}
	}
	tests := slices.DeleteFunc([]object{
		{"name": "Cellar.Chest.Opens", "passed": true, "durationSeconds": 0.1},
		{"name": "Cellar.Door.Locks", "passed": false, "errors": []string{"the door swung open"}},
	}, func(test object) bool { return !strings.Contains(text(test, "name"), text(params, "filter")) })
	if len(tests) == 0 {
		return failure{"NOT_FOUND", "No such test"}
	}
	g.Log("LogTemp", "Error", "an error that a test expects")
	return object{"tests": tests, "matched": len(tests)}
}
