extends "gabp/server.gd"
# The playtest profile for this game, and the probes that `brewrun conform gabp` uses.

const Cellar := preload("cellar.gd")

const NO_SUCH_TARGET := 404
const READ := ["read-only"]
const ACT := ["action"]
const PROBE := ["read-only", "conformance"]
const TOOLS := {
	"playtest/observe": ["What the HUD shows.", {}, READ],
	"playtest/dump": ["The game's state, or one object's.", {"target?": "string"}, READ],
	"playtest/capture": ["The player's view.", {}, READ],
	"playtest/orbit": ["A target from a free camera.", {"target": "string", "yaw": "number", "pitch": "number", "distance?": "number"}, READ],
	"playtest/targets": ["What the player can walk to.", {}, READ],
	"playtest/save": ["Record this moment.", {}, READ],
	"playtest/load": ["Return to a recorded moment.", {"snapshot": "string"}, ACT],
	"playtest/restart": ["Start a new game.", {}, ACT],
	"playtest/choose": ["Click one of the HUD's buttons.", {"number": "integer"}, ACT],
	"playtest/nav_to": ["Walk over the navigation mesh.", {"target?": "string", "position?": "object", "standoff?": "number"}, ACT],
	"probe/echo": ["Return the arguments.", {"text": "string"}, PROBE],
	"probe/signal": ["Send the text as an event.", {"text": "string"}, PROBE],
	"probe/raise": ["Open attention.", {"text": "string"}, ["conformance"]],
}

onready var _cellar := get_parent() as Cellar


func _ready() -> void:
	for name in TOOLS:
		add_tool(name, TOOLS[name][0], TOOLS[name][1], TOOLS[name][2], funcref(self, "_tool_" + name.get_file()))
	add_channel("probe/signal")
	_cellar.connect("failed", self, "raise_attention")


func _tool_observe(_args: Dictionary) -> Dictionary:
	var view := _cellar.hud.read()
	view["position"] = _json(_cellar.player.translation)
	return view


func _tool_dump(args: Dictionary):  # -> Dictionary or Refusal
	var state := _cellar.state.duplicate(true)
	if not args.has("target"):
		state.player["position"] = _json(_cellar.player.translation)
		return state
	var target := _cellar.find_target(args.target)
	if not target:
		return _unknown(args.target)
	var fields: Dictionary = state.get(target.name.to_lower(), {})
	fields["position"] = _json(target.translation)
	return fields


func _tool_capture(_args: Dictionary) -> Dictionary:
	VisualServer.force_draw(false)
	var image := get_viewport().get_texture().get_data()
	image.flip_y()
	image.convert(Image.FORMAT_RGB8)
	return {"png": Marshalls.raw_to_base64(image.save_png_to_buffer())}


func _tool_orbit(args: Dictionary):  # -> Dictionary or Refusal
	var target := _cellar.find_target(args.target)
	if not target:
		return _unknown(args.target)
	var camera := Camera.new()
	camera.rotation_degrees = Vector3(-args.pitch, args.yaw, 0)
	camera.translation = target.translation + Vector3.UP / 2 + camera.transform.basis.z * args.get("distance", 2.2)
	add_child(camera)
	camera.make_current()
	camera.force_update_transform()
	_cellar.hud.hide()
	var picture := _tool_capture({})
	_cellar.hud.show()
	_cellar.player.camera.make_current()
	camera.free()
	return picture


func _tool_targets(_args: Dictionary) -> Dictionary:
	var paths := []
	for target in get_tree().get_nodes_in_group("targets"):
		if _cellar.paths.leads(_cellar.player.translation, _cellar.stand_of(target)):
			paths.append(str(_cellar.get_path_to(target)))
	return {"targets": paths}


func _tool_save(_args: Dictionary) -> Dictionary:
	return {"snapshot": Marshalls.variant_to_base64(_cellar.snapshot())}


func _tool_load(args: Dictionary):  # -> Dictionary or Refusal
	var snapshot = Marshalls.base64_to_variant(args.snapshot)
	if not snapshot is Dictionary or not snapshot.has_all(_cellar.beginning.keys()):
		return Refusal.new(TOOL_FAILED, "that is not a snapshot of this game")
	_cellar.restore(snapshot)
	return {}


func _tool_restart(_args: Dictionary) -> Dictionary:
	_cellar.restore(_cellar.beginning)
	return {}


func _tool_choose(args: Dictionary):  # -> Dictionary or Refusal
	if _cellar.hud.click(int(args.number) - 1):
		return {}
	return Refusal.new(TOOL_FAILED, "no button %d took the click" % args.number)


func _tool_nav_to(args: Dictionary):  # -> Dictionary or Refusal
	if args.has("target") == args.has("position"):
		return Refusal.new(INVALID_PARAMS, "give a target or a position")
	var goal: Vector3
	var target := _cellar.find_target(args.get("target", ""))
	if args.has("position"):
		goal = Vector3(args.position.x, args.position.y, args.position.z)
	elif not target:
		return _unknown(args.target)
	else:
		goal = target.translation if args.has("standoff") else _cellar.stand_of(target)
	var obstacle := _cellar.walk(goal, args.get("standoff", 0.0), target)
	return {"arrived": obstacle == "", "position": _json(_cellar.player.translation), "reason": obstacle}


func _tool_echo(args: Dictionary) -> Dictionary:
	return args


func _tool_signal(args: Dictionary) -> Dictionary:
	publish("probe/signal", args)
	return {}


func _tool_raise(args: Dictionary) -> Dictionary:
	raise_attention("probe: " + args.text)
	return {}


func _unknown(path: String) -> Refusal:
	return Refusal.new(NO_SUCH_TARGET, "there is no target %s" % path.left(80))


func _json(point: Vector3) -> Dictionary:
	return {"x": stepify(point.x, 0.001), "y": stepify(point.y, 0.001), "z": stepify(point.z, 0.001)}
