extends Node3D
## Shows every clip under res://animations. With `-- --picture FILE`, saves a PNG and quits.

const Figure := preload("figure.gd")

## Metres between neighbours in a row, and between rows.
const SPACING := Vector2(1.9, 3.9)
## Far enough into the clips that everyone is in mid-motion.
const PICTURE_SECONDS := 0.8

@onready var _camera: Camera3D = $Camera


func _ready() -> void:
	var clips := _list_clips()
	if clips.is_empty():
		push_error("There are no clips in res://animations. Start the demo with `cargo xtask demo`.")
		get_tree().quit(1)
		return
	_line_up(clips)

	var arguments := OS.get_cmdline_user_args()
	if arguments.size() == 2 and arguments[0] == "--picture":
		_save_picture(arguments[1])


func _list_clips() -> PackedStringArray:
	var catalog := ClipCatalog.new()
	add_child(catalog)
	catalog.queue_free()
	return catalog.list_clips()


func _line_up(clips: PackedStringArray) -> void:
	# About three columns to a row's depth fills a wide window.
	var rows := maxi(1, roundi(sqrt(clips.size() / 3.0)))
	var columns := ceili(float(clips.size()) / rows)
	for row in rows:
		var in_row := clips.slice(row * columns, (row + 1) * columns)
		for column in in_row.size():
			var figure := Figure.new(in_row[column])
			figure.position.x = (column - (in_row.size() - 1) / 2.0) * SPACING.x
			figure.position.z = (row - (rows - 1) / 2.0) * SPACING.y
			add_child(figure)
	_frame(Vector2(maxi(columns, 3), rows - 1) * SPACING)


## Backs the camera away along its view until a stage of this width and depth fits.
func _frame(stage: Vector2) -> void:
	var distance := stage.x / 2.0 / tan(deg_to_rad(_camera.fov / 2.0)) + stage.y / 2.0 + 1.0
	_camera.position = Vector3(0.0, 0.8, 0.0) + _camera.basis.z * distance


func _save_picture(path: String) -> void:
	await get_tree().create_timer(PICTURE_SECONDS).timeout
	await RenderingServer.frame_post_draw
	get_tree().quit(get_viewport().get_texture().get_image().save_png(path))
