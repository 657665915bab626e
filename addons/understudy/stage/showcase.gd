extends Node3D
## Pages through and searches every clip. With `-- --picture FILE`, saves a PNG of the first page and quits.

const Figure := preload("figure.gd")

const CLIPS_PER_PAGE := 10
## Metres between neighbours in a row, and between rows.
const SPACING := Vector2(1.9, 3.9)
## Far enough into the clips that everyone is in mid-motion.
const PICTURE_SECONDS := 0.8

var _clips: PackedStringArray
var _matches: PackedStringArray
var _page := 0

@onready var _camera: Camera3D = $Stage/Camera


func _ready() -> void:
	_clips = _list_clips()
	_search("")
	%Search.grab_focus()
	%Game.visible = not ProjectSettings.get_setting("application/run/main_scene", "").is_empty()

	var arguments := OS.get_cmdline_user_args()
	if arguments.size() == 2 and arguments[0] == "--picture":
		_save_picture(arguments[1])


func _input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_page_up"):
		_turn_page(-1)
	elif event.is_action_pressed("ui_page_down"):
		_turn_page(1)


func _list_clips() -> PackedStringArray:
	var catalog := ClipCatalog.new()
	add_child(catalog)
	catalog.queue_free()
	return catalog.list_clips()


## Keeps the clips that have every word, in any case and order.
func _search(text: String) -> void:
	var words := Array(text.split(" ", false))
	_matches = Array(_clips).filter(func(clip: String) -> bool: return words.all(clip.containsn))
	_page = 0
	_turn_page(0)


func _turn_page(step: int) -> void:
	var pages := maxi(1, ceili(float(_matches.size()) / CLIPS_PER_PAGE))
	_page = posmod(_page + step, pages)
	%Previous.disabled = pages == 1
	%Next.disabled = pages == 1
	%Status.text = "Page %d of %d, %d of %d clips" % [_page + 1, pages, _matches.size(), _clips.size()]
	if _clips.is_empty():
		%Status.text = "There are no clips. Put motion files in a clip folder."
	for figure in %Figures.get_children():
		figure.free()
	_line_up(_matches.slice(_page * CLIPS_PER_PAGE, (_page + 1) * CLIPS_PER_PAGE))


func _open_dances() -> void:
	get_tree().change_scene_to_file("res://addons/understudy/stage/dance_bed.tscn")


func _open_game() -> void:
	get_tree().change_scene_to_file(ProjectSettings.get_setting("application/run/main_scene"))


func _line_up(clips: PackedStringArray) -> void:
	# About three columns to a row's depth fills a wide window.
	var rows := maxi(1, roundi(sqrt(clips.size() / 3.0)))
	var columns := ceili(float(clips.size()) / rows)
	for row in rows:
		var in_row := clips.slice(row * columns, (row + 1) * columns)
		for column in in_row.size():
			var figure := Figure.new()
			figure.position.x = (column - (in_row.size() - 1) / 2.0) * SPACING.x
			figure.position.z = (row - (rows - 1) / 2.0) * SPACING.y
			%Figures.add_child(figure)
			figure.present(in_row[column])
	_frame(Vector2(maxi(columns, 4), rows - 1) * SPACING)


## Backs the camera away along its view until a stage of this width and depth fits.
func _frame(stage: Vector2) -> void:
	var distance := stage.x / 2.0 / tan(deg_to_rad(_camera.fov / 2.0)) + stage.y / 2.0 + 1.0
	_camera.position = Vector3(0.0, 0.8, 0.0) + _camera.basis.z * distance


func _save_picture(path: String) -> void:
	%Controls.hide()
	await get_tree().create_timer(PICTURE_SECONDS).timeout
	await RenderingServer.frame_post_draw
	get_tree().quit(get_viewport().get_texture().get_image().save_png(path))
