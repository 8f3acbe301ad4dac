extends KinematicBody
# Walks in fixed strides, so that the same steps always end in the same place.

const STRIDE := 0.1

onready var camera := $Camera as Camera


# Follows the path until it is within the standoff of the goal. Returns what it ran into, or null.
func follow(path: PoolVector3Array, goal: Vector3, standoff: float) -> Node:
	for corner in path:
		while translation.distance_to(corner) > 0.001 and translation.distance_to(goal) > standoff:
			var collision := move_and_collide(translation.move_toward(corner, STRIDE) - translation)
			if collision:
				return collision.collider as Node
	return null


func face(point: Vector3) -> void:
	camera.look_at(point, Vector3.UP)
