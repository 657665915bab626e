extends "runtime_suite.gd"
## The test bed's Record button. It needs a window.

## First in the list, and a second long.
const DANCE := '{"name": "A 100% + [b]hop", "bpm": 120, "moves": [{"clip": "mixamo/Clap", "duration": 1.0}]}'
const AVI_FRAME_TIME_AT := 32
const AVI_FRAME_COUNT_AT := 48


func test_one_pass_is_filmed_at_30_fps() -> void:
	# Whether or not this machine has ffmpeg, the result is then an AVI.
	OS.set_environment("PATH", "")
	write("res://steps/hop.json", DANCE)
	var bed := add(load("res://addons/understudy/stage/dance_bed.tscn").instantiate())
	bed.get_node("Stage").hide()
	bed.get_node("%Record").pressed.emit()
	while bed.get_node("%Recorder").is_busy:
		await get_tree().process_frame
	var path := "res://recordings/A 100_ + [b]hop-1.avi"
	check_eq(bed.get_node("%Status").text, "Saved %s. Install ffmpeg for an MP4." % path)
	var film := FileAccess.get_file_as_bytes(path)
	check_eq(film.decode_u32(AVI_FRAME_TIME_AT), 33_333)
	check_near(film.decode_u32(AVI_FRAME_COUNT_AT), 30, 2)
