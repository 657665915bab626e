extends Node3D
## A floor, and a platform with stairs up one side and a slope down the other.

## The body walks on layer 1, where the stairs are a ramp. The feet find the steps themselves, on layer 2.
const BODY := 1
const FEET := 2
const STEPS := 7
const RISE := 0.17
const TREAD := 0.3
const WIDTH := 3.0
const PLATFORM := 1.6
const SLOPE := 3.2

@export var material: Material


func _ready() -> void:
	var height := STEPS * RISE
	var edge := PLATFORM / 2.0
	_add_solid([Vector2(-90, -1), Vector2(-90, 0), Vector2(90, 0), Vector2(90, -1)], 180.0, BODY | FEET).layers = 0
	var hill := [Vector2(-edge, 0), Vector2(-edge, height), Vector2(edge, height), Vector2(edge + SLOPE, 0)]
	_add_solid(hill, WIDTH, BODY | FEET)
	var foot := -edge - STEPS * TREAD
	_add_solid([Vector2(foot, 0), Vector2(-edge, height), Vector2(-edge, 0)], WIDTH, BODY).layers = 0
	var stairs := [Vector2(-edge, 0)]
	for step in range(1, STEPS):
		stairs.append_array([Vector2(foot + step * TREAD, (step - 1) * RISE), Vector2(foot + step * TREAD, step * RISE)])
	_add_solid(stairs + [Vector2(-edge, height - RISE)], WIDTH, FEET)


## The outline is in X and Y.
func _add_solid(outline: PackedVector2Array, width: float, layer: int) -> CSGPolygon3D:
	var solid := CSGPolygon3D.new()
	solid.polygon = outline
	solid.depth = width
	solid.position.z = width / 2.0
	solid.material = material
	solid.use_collision = true
	solid.collision_layer = layer
	add_child(solid)
	return solid
