extends Node
## Films a dance with Godot's movie writer. That can only be turned on at launch, so a second Godot does the dancing.

const FOLDER := "res://recordings"
const FRAMES_PER_SECOND := 30

var is_busy := false

var _process_id := -1
var _unfinished: PackedStringArray


func _exit_tree() -> void:
	if _process_id > 0:
		OS.kill(_process_id)
	_discard_unfinished()


## Makes an MP4, or an AVI where there is no ffmpeg. Returns a sentence that says how it went.
func record(scene: String, dance: String) -> String:
	var folder := ProjectSettings.globalize_path(FOLDER)
	if DirAccess.make_dir_recursive_absolute(folder) != OK:
		return "Cannot create %s." % folder
	is_busy = true
	var outcome := await _record_as(_unused_stem(folder, dance), scene, dance)
	_discard_unfinished()
	is_busy = false
	print(outcome)
	return outcome


func _record_as(stem: String, scene: String, dance: String) -> String:
	var avi := stem + ".avi"
	var mp4 := stem + ".mp4"
	var filming: PackedStringArray = ["--path", ProjectSettings.globalize_path("res://"), scene]
	filming.append_array(["--write-movie", avi, "--fixed-fps", str(FRAMES_PER_SECOND), "--disable-vsync"])
	filming.append_array(["--", "--perform", dance.uri_encode()])
	if not await _make(avi, OS.get_executable_path(), filming):
		return "The recording failed. Godot's output says why."

	var ffmpeg := _find_program("ffmpeg")
	if ffmpeg.is_empty():
		return "Saved %s. Install ffmpeg for an MP4." % ProjectSettings.localize_path(avi)
	# Many players take nothing but 4:2:0 in the limited range.
	var converting: PackedStringArray = ["-nostdin", "-v", "error", "-i", avi, "-vf", "scale=out_range=tv"]
	converting.append_array(["-pix_fmt", "yuv420p", mp4])
	if not await _make(mp4, ffmpeg, converting):
		return "Saved %s, but ffmpeg could not convert it." % ProjectSettings.localize_path(avi)
	DirAccess.remove_absolute(avi)
	return "Saved %s." % ProjectSettings.localize_path(mp4)


## Runs a program that writes a file, without holding up the window. Returns whether it did.
func _make(file: String, program: String, arguments: PackedStringArray) -> bool:
	_unfinished.append(file)
	_process_id = OS.create_process(program, arguments)
	while _process_id > 0 and OS.is_process_running(_process_id):
		await get_tree().process_frame
	var is_made := _process_id > 0 and OS.get_process_exit_code(_process_id) == 0 and FileAccess.file_exists(file)
	_process_id = -1
	if is_made:
		_unfinished.erase(file)
	return is_made


func _discard_unfinished() -> void:
	for file in _unfinished:
		DirAccess.remove_absolute(file)
	_unfinished.clear()


static func _unused_stem(folder: String, dance: String) -> String:
	var stem := folder.path_join(dance.validate_filename().left(60) + "-")
	var take := 1
	while FileAccess.file_exists(stem + str(take) + ".avi") or FileAccess.file_exists(stem + str(take) + ".mp4"):
		take += 1
	return stem + str(take)


static func _find_program(program: String) -> String:
	var is_windows := OS.has_feature("windows")
	for folder in OS.get_environment("PATH").split(";" if is_windows else ":", false):
		var path := folder.path_join(program + ".exe" if is_windows else program)
		if FileAccess.file_exists(path):
			return path
	return ""
