extends Spatial
# The game: fetch the key from the chest, the yeast from the vault, and take it to the brewer.

signal failed(message)

const Hud := preload("hud.gd")
const Paths := preload("paths.gd")
const Player := preload("player.gd")

const REACH := 2.4

var state := {
	"player": {"health": 100, "inventory": []},
	"brewer": {"talking": false},
	"chest": {"open": false},
	"well": {"holds_key": false},
	"vault": {"open": false},
	"yeast": {"taken": false},
	"said": "The brewer paces by his cold kettle.",
	"ended": false,
}
var beginning: Dictionary

var _bug := OS.get_environment("CELLAR_BUG")

onready var hud := $Hud as Hud
onready var paths := $Paths as Paths
onready var player := $Player as Player


func _ready() -> void:
	if "--night" in OS.get_cmdline_args():
		$Sun.light_energy = 0.25
		$Sun.light_color = Color(0.5, 0.6, 1)
	if _bug != "blocked-path":
		$Walls/Crates.free()
	if _bug != "invisible-wall":
		$Walls/Invisible.free()
	hud.connect("chosen", self, "_on_chosen")
	beginning = snapshot()
	restore(beginning)


func snapshot() -> Dictionary:
	return {"state": state.duplicate(true), "player": player.transform, "camera": player.camera.transform}


func restore(moment: Dictionary) -> void:
	state = moment.state.duplicate(true)
	player.transform = moment.player
	player.camera.transform = moment.camera
	_show()
	paths.bake()


func find_target(path: String) -> Spatial:
	for target in get_tree().get_nodes_in_group("targets"):
		if str(get_path_to(target)) == path:
			return target
	return null


func stand_of(target: Spatial) -> Vector3:
	return (target.get_node("Stand") as Spatial).global_transform.origin


# Returns why the player stopped short, or "" on arrival.
func walk(goal: Vector3, standoff: float, target: Spatial) -> String:
	var path := paths.get_simple_path(player.translation, goal)
	var obstacle := player.follow(path, goal, standoff)
	if target:
		player.face(target.translation + Vector3.UP * 0.8)
	state.brewer.talking = false
	if not state.ended:
		state.said = ""
	_show()
	if player.translation.distance_to(goal) <= max(standoff, Paths.NEAR):
		return ""
	if obstacle:
		return "%s is in the way" % get_path_to(obstacle)
	return "the goal is off the navigation mesh" if path.size() > 0 else "no path leads there"


func _show() -> void:
	$Props/Chest/Lid.rotation_degrees.x = -70 if state.chest.open else 0
	$Props/Yeast/Jar.visible = not state.yeast.taken
	$Doors/Vault/Leaf.visible = not state.vault.open
	$Doors/Vault/Leaf.collision_layer = 0 if state.vault.open else 1
	$Doors/Vault/Leaf.collision_mask = 0 if state.vault.open else 1
	hud.present(_room_at(player.translation), state.said, [] if state.ended else _choices())


func _room_at(point: Vector3) -> String:
	return [["Storeroom", "Vault"], ["Brewhouse", "Well Room"]][int(point.z > 6)][int(point.x > 8)]


func _choices() -> Array:
	var carried: Array = state.player.inventory
	if state.brewer.talking:
		return ["Give the yeast", "Leave"] if "Yeast" in carried else ["Leave"]
	if _is_near($People/Brewer):
		return ["Talk"]
	if _is_near($Props/Chest) and not state.chest.open:
		return ["Open"]
	if _is_near($Props/Well):
		return ["Drop the key in" if "Key" in carried else "Wind up the bucket"]
	if _is_near($Doors/Vault) and "Key" in carried:
		return ["Unlock"]
	if _is_near($Props/Yeast) and not state.yeast.taken:
		return ["Take the yeast"]
	return []


func _is_near(target: Spatial) -> bool:
	return target.translation.distance_to(player.translation) < REACH


func _on_chosen(label: String) -> void:
	state.said = _act(label, state.player.inventory)
	_show()
	if label == "Unlock":
		paths.bake()
	if label == "Open" and _bug == "script-error":
		get_node_or_null("Props/Chest/Creak").play()


func _act(label: String, carried: Array) -> String:
	state.brewer.talking = label == "Talk"
	match label:
		"Talk":
			return "My golden yeast is shut in the vault. The key is in the chest."
		"Open":
			state.chest.open = true
			carried.append("Key")
			return "There is a key inside."
		"Drop the key in":
			carried.erase("Key")
			state.well.holds_key = true
			return "Splash."
		"Wind up the bucket":
			if not state.well.holds_key:
				return "Only water."
			state.well.holds_key = false
			carried.append("Key")
			return "The key is in the bucket."
		"Unlock":
			if _bug == "game-error":
				emit_signal("failed", "Doors/Vault has no sound to play")
			carried.erase("Key")
			state.vault.open = true
			return "The door swings open."
		"Take the yeast":
			state.yeast.taken = true
			carried.append("Yeast")
			return "The jar is warm."
		"Give the yeast":
			carried.erase("Yeast")
			state.ended = true
			return "The kettle sings. The end."
	return ""
