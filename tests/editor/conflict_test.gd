@tool
extends "editor_suite.gd"
## A merge leaves a conflict in a clip's options under a running editor. Each test goes on from the one before.

const WALK := "res://animations/Walk.fbx"
const SIDECAR := WALK + ".import"
const OURS := 'clip_name="Chosen"'
const THEIRS := 'clip_name="Theirs"'
const CONFLICT := "<<<<<<< HEAD\n" + OURS + "\n=======\n" + THEIRS + "\n>>>>>>> theirs"


func test_it_is_reported_once_and_outlasts_reimports() -> void:
	await settle()
	expect_error("Walk.fbx.import: it has a merge conflict")
	var faulty := _replace(OURS, CONFLICT)
	file_system.reimport_files([WALK])
	await change_setting("understudy/clips/root_motion", "keep")
	file_system.scan()
	await settle()
	check_eq(FileAccess.get_file_as_string(SIDECAR), faulty)


func test_the_clip_follows_once_it_is_resolved() -> void:
	_replace(CONFLICT, THEIRS)
	file_system.scan()
	await settle()
	var library: AnimationLibrary = ResourceLoader.load(WALK, "", ResourceLoader.CACHE_MODE_IGNORE)
	check_eq([library.get_animation_list(), library.get_meta("understudy").root_motion], [["Theirs"], "keep"])
	check_eq(file_system.get_file_type(WALK), "AnimationLibrary")


func _replace(old: String, new: String) -> String:
	var text := FileAccess.get_file_as_string(SIDECAR).replace(old, new)
	FileAccess.open(SIDECAR, FileAccess.WRITE).store_string(text)
	return text
