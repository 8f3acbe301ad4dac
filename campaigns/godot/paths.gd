extends Navigation
# Godot 3.2 bakes only in the editor, so the mesh is laid here: a square wherever no solid is near.

const FLOOR := Vector2(16, 12)
const CELL := 0.5
const CLEARANCE := 0.5
const NEAR := 0.1

var _mesh_id := -1


func bake() -> void:
	var blocked := []
	for solid in get_tree().get_nodes_in_group("solid"):
		if solid.is_visible_in_tree():
			var size := Vector3(solid.width, 100, solid.depth)
			blocked.append(AABB(solid.global_transform.origin - size / 2, size).grow(CLEARANCE))
	var mesh := NavigationMesh.new()
	var corners := PoolVector3Array()
	for x in int(FLOOR.x / CELL):
		for z in int(FLOOR.y / CELL):
			var corner := Vector3(x, 0, z) * CELL
			if _is_clear(corner + Vector3(CELL, 0, CELL) / 2, blocked):
				var first := corners.size()
				for offset in [Vector3.ZERO, Vector3.RIGHT, Vector3.RIGHT + Vector3.BACK, Vector3.BACK]:
					corners.append(corner + offset * CELL)
				mesh.add_polygon(PoolIntArray(range(first, first + 4)))
	mesh.vertices = corners
	if _mesh_id >= 0:
		navmesh_remove(_mesh_id)
	_mesh_id = navmesh_add(mesh, Transform.IDENTITY)


# Godot moves a goal that is off the mesh to the nearest point on it, so a path proves nothing until its end is checked.
func leads(from: Vector3, to: Vector3) -> bool:
	var path := get_simple_path(from, to)
	return path.size() > 0 and path[path.size() - 1].distance_to(to) <= NEAR


func _is_clear(point: Vector3, blocked: Array) -> bool:
	for box in blocked:
		if box.has_point(point):
			return false
	return true
