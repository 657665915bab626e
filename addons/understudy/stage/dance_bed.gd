extends Node3D
## Plays the project's dances, and follows their files as they are edited.
##
## With `-- --perform NAME`, dances once without the controls and quits: this is what the recorder films.

const Figure := preload("figure.gd")
const LastError := preload("last_error.gd")

var _library := DanceLibrary.new()
var _last_error := LastError.new()

@onready var _dancer: DancePlayer = %Dancer
@onready var _dances: OptionButton = %Dances


func _ready() -> void:
	var figure := Figure.new()
	add_child(figure)
	$Stage/Camera.look_at_from_position(Vector3(2.2, 1.8, 7.2), Vector3(0.0, 0.85, 0.0))
	_dancer.catalog = figure.catalog
	_dancer.library = _library
	OS.add_logger(_last_error)

	var arguments := OS.get_cmdline_user_args()
	if arguments.size() == 2 and arguments[0] == "--perform":
		_perform(arguments[1].uri_file_decode())
	else:
		_poll()


func _exit_tree() -> void:
	OS.remove_logger(_last_error)


func _process(_delta: float) -> void:
	%Beats.beat = _dancer.get_beat()
	%Record.disabled = %Recorder.is_busy or not _dancer.is_playing()


func _poll() -> void:
	# The library keeps its own list of broken files, so what it logs is not wanted twice.
	var complaint := _last_error.text
	var changed := _library.poll()
	_last_error.text = "" if _dances.text in changed else complaint
	if not changed.is_empty():
		_list_dances()

	var errors := _library.get_errors()
	if _last_error.text:
		errors.append(_last_error.text)
	if _dances.item_count == 0:
		errors.append("There are no dances in %s." % _library.folder)
	%Errors.text = "\n".join(errors)


func _list_dances() -> void:
	var chosen := _dances.text
	var names := _library.list_dances()
	_dances.clear()
	for dance in names:
		_dances.add_item(dance)
	if chosen in names:
		_dances.select(names.find(chosen))
	# A dance that is under way takes up its edits by itself.
	if chosen not in names or not _dancer.is_playing():
		_play()


func _play() -> void:
	_last_error.text = ""
	%Move.text = ""
	_dancer.stop()
	if _dances.item_count > 0:
		_dancer.play(_dances.text)


func _show_move(index: int) -> void:
	var dance := _library.get_dance(_dances.text)
	var moves: Array = dance.get("moves", [])
	if index < moves.size():
		var clips := " + ".join(moves[index])
		%Move.text = "%s, %s bpm. Move %d of %d: %s" % [dance.name, dance.bpm, index + 1, moves.size(), clips]


func _record() -> void:
	%Status.text = "Recording in a second window..."
	%Status.text = await %Recorder.record(scene_file_path, _dances.text)


func _perform(dance: String) -> void:
	%Controls.hide()
	%Poll.stop()
	_dances.add_item(dance)
	_dancer.looping = false
	_dancer.finished.connect(get_tree().quit)
	if not _dancer.play(dance):
		get_tree().quit(1)


func _open_clips() -> void:
	get_tree().change_scene_to_file("res://addons/understudy/stage/showcase.tscn")
