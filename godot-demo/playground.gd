extends Node3D
## Keys and a camera for the hero.

## Radians for each pixel that the mouse is dragged.
const LOOK_RATE := 0.005
const EYE_HEIGHT := 1.0
## The share of the way to the hero that the camera goes in a second, as a rate.
const FOLLOW_RATE := 8.0

@onready var _hero: CharacterBody3D = $Hero
@onready var _pivot: Node3D = $Pivot


func _physics_process(delta: float) -> void:
	var keys := Vector2(_axis(KEY_A, KEY_D), _axis(KEY_W, KEY_S))
	var stick := (keys + Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")).limit_length()
	_hero.wish = Vector3(stick.x, 0.0, stick.y).rotated(Vector3.UP, _pivot.rotation.y)
	_hero.is_running = Input.is_physical_key_pressed(KEY_SHIFT)
	var ahead := Vector3.FORWARD.rotated(Vector3.UP, _pivot.rotation.y)
	_hero.facing = ahead if Input.is_mouse_button_pressed(MOUSE_BUTTON_RIGHT) else Vector3.ZERO
	_pivot.position = _pivot.position.lerp(_hero.position + Vector3.UP * EYE_HEIGHT, 1.0 - exp(-FOLLOW_RATE * delta))


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion and event.button_mask:
		_pivot.rotation.y -= event.relative.x * LOOK_RATE
		_pivot.rotation.x = clampf(_pivot.rotation.x - event.relative.y * LOOK_RATE, -1.2, 0.1)
	elif event is InputEventKey and event.pressed and not event.echo:
		match event.physical_keycode:
			KEY_SPACE:
				_hero.jump()
			KEY_E:
				_hero.wave()
			KEY_Q:
				_hero.stomp()


func _open(scene: String) -> void:
	get_tree().change_scene_to_file("res://addons/understudy/stage/%s.tscn" % scene)


func _axis(less: Key, more: Key) -> float:
	return float(Input.is_physical_key_pressed(more)) - float(Input.is_physical_key_pressed(less))
