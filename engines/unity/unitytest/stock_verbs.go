package unitytest

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var stockObjects = map[string][]string{"Player": {"Transform", "Inventory"}, "Props/Chest": {"Transform", "Rigidbody", "Chest"}, "Props/Caged": {"Transform"}, "Props/Crate": {"Transform"}}

func (s *Stock) answer(verb string, args object) object {
	if !s.Playing && (strings.HasPrefix(verb, "play.") && verb != "play.navTo.status" || verb == "editor.captureGameView") {
		return Failed("Editor must be in Play Mode for %s", verb)
	}
	for _, group := range []func(string, object) object{s.editorVerb, s.objectVerb, s.playVerb} {
		if reply := group(verb, args); reply != nil {
			return reply
		}
	}
	if verb == "" {
		return Failed("missing command")
	}
	return Failed("unknown command: %s", verb)
}

func (s *Stock) editorVerb(verb string, args object) object {
	switch verb {
	case "ping":
		return OK(object{"pong": true})
	case "editor.getBridgeStatus":
		return OK(object{"isRunning": true, "url": s.URL})
	case "editor.waitForCompile":
		return OK(object{"isReady": true, "hadCompileErrors": false})
	case "editor.getPlayMode":
		// On the way out, it is still playing but not changing.
		if s.changing--; s.changing == 0 {
			s.Playing = !s.Playing
		}
		return OK(object{"isPlaying": s.Playing, "isPaused": s.Paused, "isChanging": s.changing > 0 && !s.Playing})
	case "editor.setPlayMode":
		if args["playing"] != s.Playing {
			s.changing = 3
		}
		return OK(object{"isPlaying": s.Playing, "changed": s.changing > 0})
	case "editor.getConsoleLogs":
		count, _ := args["count"].(float64)
		return OK(object{"logs": append([]object{}, s.ring[max(0, len(s.ring)-cmp.Or(int(count), 50)):]...)})
	case "editor.runTests":
		s.testRun = object{"status": "done", "runId": "run-1", "total": 2, "passed": 2, "failed": 0, "skipped": 0, "failures": []any{}}
		return OK(object{"started": true, "runId": "run-1", "status": "running"})
	case "editor.getTestResults":
		if s.testRun == nil {
			return OK(object{"status": "none", "runId": args["runId"]})
		}
		return OK(s.testRun)
	case "editor.captureGameView":
		return s.picture(args["path"], s.x+3*s.z+s.yaw)
	case "scene.getHierarchy":
		return OK(object{"scene": "Cellar", "roots": []object{{"name": "Player"}, {"name": "Props", "children": []object{{"name": "Chest"}, {"name": "Crate"}, {"name": "Crate"}}}}})
	case "scene.open":
		if s.Playing {
			return Failed("This cannot be used during play mode, please use SceneManager.LoadScene() instead.")
		}
		return OK(object{"path": args["path"]})
	}
	return nil
}

func (s *Stock) objectVerb(verb string, args object) object {
	path, _ := args["path"].(string)
	kind, _ := cmp.Or(args["component"], args["type"]).(string)
	member, _ := args["member"].(string)
	if verb == "debug.dumpComponent" {
		s.Log("log", fmt.Sprintf("[bridge] run=0 debug.dumpComponent type=%s index=0/1 fields=%d", kind[strings.LastIndex(kind, ".")+1:], len(s.Fields[kind])))
	}
	switch group, _, _ := strings.Cut(verb, "."); {
	case !slices.Contains([]string{"gameobject", "component", "debug"}, group):
		return nil
	case verb == "gameobject.find":
		return OK(object{"found": stockObjects[path] != nil, "path": path})
	case verb == "debug.dumpComponent" && path == "" && s.Fields[kind] != nil:
		return OK(object{"type": kind, "instanceCount": 1, "gameObject": "Player", "fields": s.Fields[kind]})
	case path == "":
		return Failed("path is required")
	case stockObjects[path] == nil:
		return Failed("not found: %s", path)
	case verb == "gameobject.get":
		return OK(object{"name": filepath.Base(path), "active": true, "components": stockObjects[path]})
	case member == "position":
		return OK(object{"value": s.position()})
	case !slices.Contains(stockObjects[path], kind):
		return Failed("GameObject '%s' has no component of type %s", path, kind)
	case verb == "debug.dumpComponent":
		builtIn := map[string]string{"Rigidbody": "UnityEngine.", "Transform": "UnityEngine."}
		return OK(object{"type": builtIn[kind] + kind, "instanceCount": 1, "gameObject": path, "fields": s.Fields[kind]})
	case s.Fields[kind][member] == nil:
		return Failed("member '%s' not found on %s", member, kind)
	case verb == "component.getProperty":
		return OK(object{"value": s.Fields[kind][member]})
	case verb == "component.setProperty":
		if s.Fields[kind][member] = args["value"]; s.Playing {
			return Failed("This cannot be used during play mode.")
		}
		return OK(object{})
	}
	return nil
}

func (s *Stock) position() object { return object{"x": s.x, "y": 0, "z": s.z} }

func (s *Stock) playVerb(verb string, args object) object {
	target, aimed := args["target"].(string)
	if aimed && stockObjects[target] == nil {
		return Failed("not found: %s", target)
	}
	number := func(name string) float64 {
		value, _ := args[name].(float64)
		return value
	}
	switch verb {
	case "play.navTo":
		s.Log("log", "[bridge] run=0 navTo")
		s.x, s.z = 2, 3
		walked := object{"target": target, "arrived": target != "Props/Caged", "partial": target == "Props/Caged", "final": s.position(), "planarToTarget": 2.9}
		if args["paced"] != true {
			return OK(walked)
		}
		s.walk = walked
		return OK(object{"started": true, "target": target})
	case "play.navTo.status":
		if s.walk == nil {
			return OK(object{"idle": true, "done": true, "walking": false})
		}
		status := maps.Clone(s.walk)
		s.walk["done"] = true
		return OK(status)
	case "play.move":
		s.x, s.z = s.x+number("dirX"), s.z+number("dirZ")
		return OK(object{"end": s.position()})
	case "play.setLook", "play.aimAtObject":
		s.yaw = number("yaw")
		return OK(object{"forward": object{"x": s.yaw / 90, "y": 0, "z": 1}})
	case "play.orbitView":
		if number("distance") <= 0 {
			return Failed("distance is required")
		}
		return s.picture(cmp.Or(args["savePath"], "Logs/orbit.png"), 1000+number("yaw"))
	case "play.sendKey":
		return OK(object{"key": args["key"]})
	}
	return nil
}

func (s *Stock) picture(path any, viewpoint float64) object {
	full, data := filepath.Join(s.Project, cmp.Or(path, "Logs/playtest-capture.png").(string)), s.Frame
	if data == nil {
		data = Picture(int(viewpoint))
	}
	if err := cmp.Or(os.MkdirAll(filepath.Dir(full), 0o755), os.WriteFile(full, data, 0o644)); err != nil {
		return Failed("%v", err)
	}
	return OK(object{"path": path, "fullPath": full, "bytes": len(data)})
}

// Picture is a small PNG that differs for each number. Zero is all one colour.
func Picture(number int) []byte {
	picture := image.NewGray16(image.Rect(0, 0, 16, 9))
	picture.SetGray16(3, 3, color.Gray16{Y: uint16(number * 31)})
	var data bytes.Buffer
	_ = png.Encode(&data, picture)
	return data.Bytes()
}
