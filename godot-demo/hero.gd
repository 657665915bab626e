extends CharacterBody3D
## A third-person controller. It only moves the body: the Locomotion below it does all the animating.

const WALK_SPEED := 1.4
const RUN_SPEED := 4.2
const ACCELERATION := 10.0
## Radians a second.
const TURN_RATE := 7.0
const JUMP_SPEED := 4.5

## Along the floor, and no longer than 1.
var wish := Vector3.ZERO
var is_running := false
## If it is not zero, the body faces this way, and so strafes.
var facing := Vector3.ZERO


func _physics_process(delta: float) -> void:
	var wanted := wish * (RUN_SPEED if is_running else WALK_SPEED)
	var level := Vector3(velocity.x, 0.0, velocity.z).move_toward(wanted, ACCELERATION * delta)
	velocity = level + Vector3.UP * velocity.y + get_gravity() * delta
	var way := facing if facing else wish
	if way:
		rotation.y = rotate_toward(rotation.y, atan2(way.x, way.z), TURN_RATE * delta)
	move_and_slide()


func jump() -> void:
	if is_on_floor():
		velocity.y = JUMP_SPEED


func wave() -> void:
	$Locomotion.play_action("cc/Wave", "right_arm")


func stomp() -> void:
	$Locomotion.play_action("cc/Stomp")
