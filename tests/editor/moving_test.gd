@tool
extends "editor_suite.gd"
## Files are moved as a file manager or git does it. Each test goes on from the one before.

## A frame this long lets a scan's thread end before the editor acts on what it found.
const SLOW_FRAME_MSEC := 500

var _catalog: ClipCatalog


func test_a_clip_takes_its_new_name_and_pack() -> void:
	_catalog = ClipCatalog.new()
	add_child(_catalog)
	await _move("res://animations/own/Clap.fbx", "res://animations/hands/Applause.fbx")
	check_eq(_catalog.list_clips(), ["hands/Applause", "own/Stroll"])


func test_a_folder_moves_with_its_options() -> void:
	await _move("res://animations/own", "res://animations/legs")
	check_eq(_catalog.list_clips(), ["hands/Applause", "legs/Stroll"])
	check(_catalog.get_clip("legs/Stroll").has_marker("step"))


func test_the_rig_moves_and_its_clips_still_follow_the_settings() -> void:
	await _move("res://rig.glb", "res://cast/hero.glb")
	await change_setting("understudy/clips/root_motion", "keep")
	check_eq(_catalog.get_clip("legs/Stroll").get_meta("velocity"), Vector3.ZERO)


func test_a_setting_changes_just_as_another_import_begins() -> void:
	ProjectSettings.set_setting("understudy/clips/root_motion", "in_place")
	file_system.reimport_files(["res://cast/hero.glb"])
	await settle()
	check(_catalog.get_clip("legs/Stroll").get_meta("velocity").length() > 0.5)


func test_the_rig_moves_just_as_a_setting_changes() -> void:
	ProjectSettings.set_setting("understudy/clips/root_motion", "keep")
	await _move("res://cast/hero.glb", "res://cast/lead.glb", SLOW_FRAME_MSEC)
	check_eq(_catalog.get_clip("legs/Stroll").get_meta("velocity"), Vector3.ZERO)


func test_a_deleted_clip_leaves_the_catalog() -> void:
	await _move("res://animations/hands/Applause.fbx", "res://.incoming/Applause.fbx")
	check_eq(_catalog.list_clips(), ["legs/Stroll"])


func test_a_deleted_rig_is_reported_and_the_clips_return_with_another() -> void:
	expect_error("Walk.fbx: the target rig")
	expect_error("Error importing 'res://animations/legs/Walk.fbx'")
	expect_error("Failed loading resource: res://animations/legs/Walk.fbx")
	await _move("res://cast/lead.glb", "res://.incoming/hero.glb")
	check_eq(_catalog.list_clips(), [])
	expect_error("because res://animations/legs/Walk.fbx failed to import")
	check_eq(_catalog.get_clip("legs/Walk"), null)
	await _move("res://.incoming/hero.glb", "res://hero.glb")
	check(_catalog.get_clip("legs/Stroll").has_marker("step"))


func _move(from: String, to: String, frame_msec := 0) -> void:
	DirAccess.make_dir_recursive_absolute(to.get_base_dir())
	check_eq(DirAccess.rename_absolute(from, to), OK)
	if FileAccess.file_exists(from + ".import"):
		DirAccess.rename_absolute(from + ".import", to + ".import")
	file_system.scan()
	OS.delay_msec(frame_msec)
	await settle()
