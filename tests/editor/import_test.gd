@tool
extends "editor_suite.gd"
## A sitting in the editor. Each test goes on from the one before.

const TARGET_RIG := "understudy/clips/target_rig"
const WALK := "res://animations/Walk.fbx"
const PROP := "res://props/Clap.fbx"


func test_a_rig_and_clips_dropped_together() -> void:
	await change_setting(TARGET_RIG, "res://hero.tscn")
	await drop({"clips/mixamo/Walk.fbx": WALK, "rig.glb": "res://rig.glb", "hero.tscn": "res://hero.tscn"})
	check_eq(_moved_node(WALK), "Body/Armature/Skeleton3D")
	check_eq(file_system.get_file_type(WALK), "AnimationLibrary")
	check_eq(imported.count(WALK), 1)


func test_a_later_drop_leaves_the_rest_alone() -> void:
	imported.clear()
	expect_warning("Dog.fbx: it stays a scene")
	await drop({"clips/cc/Wave.fbx": "res://animations/new/Wave.FBX", "odd/Dog.fbx": "res://animations/Dog.fbx"})
	check_eq(_load("res://animations/new/Wave.FBX").get_animation_list(), ["Wave"])
	check(_load("res://animations/Dog.fbx") is PackedScene)
	await change_setting("application/config/description", "Nothing to do with clips")
	check_eq(imported.size(), 2, str(imported))


func test_a_file_elsewhere_is_godots_until_it_is_switched() -> void:
	await drop({"clips/mixamo/Clap.fbx": PROP})
	check(_load(PROP) is PackedScene)
	await _switch(PROP, "understudy.retarget")
	check_eq(_load(PROP).get_animation_list(), ["Clap"])


func test_a_switch_to_the_scene_importer_lasts() -> void:
	await _switch("res://animations/new/Wave.FBX", "scene")
	await change_setting("understudy/clips/root_motion", "keep")
	check(_load("res://animations/new/Wave.FBX") is PackedScene)


func test_a_setting_reaches_a_clip_that_is_in_use() -> void:
	var library: AnimationLibrary = load(WALK)
	check_eq(library.get_meta("understudy").root_motion, "keep")
	await change_setting("understudy/clips/root_motion", "in_place")
	check(library.get_animation("Walk").get_meta("velocity").z > 0.8, "the travel is taken off")


func test_clips_follow_an_edit_of_the_rig() -> void:
	var hero := FileAccess.get_file_as_string("res://hero.tscn")
	FileAccess.open("res://hero.tscn", FileAccess.WRITE).store_string(hero.replace("Body", "Figure"))
	file_system.update_file("res://hero.tscn")
	await settle()
	check_eq(_moved_node(WALK), "Figure/Armature/Skeleton3D")
	check_eq(_moved_node(PROP), "Figure/Armature/Skeleton3D")


func test_a_target_without_a_skeleton_fails_until_it_is_mended() -> void:
	await drop({"odd/Crate.fbx": "res://props/Crate.fbx"})
	for path: String in [WALK, PROP]:
		expect_error(path + ": the target rig res://props/Crate.fbx cannot be used: it has no Skeleton3D")
		expect_error("Error importing '%s'" % path)
	await change_setting(TARGET_RIG, "res://props/Crate.fbx")
	await change_setting(TARGET_RIG, "res://rig.glb")
	check_eq(_moved_node(WALK), "Armature/Skeleton3D")


func test_a_failed_file_is_tried_again_when_it_is_replaced() -> void:
	var path := "res://animations/Take.fbx"
	expect_error("Take.fbx: it was exported without motion")
	expect_error("Error importing '%s'" % path)
	await drop({"odd/NoMotion.fbx": path})
	await drop({"clips/cc/Stomp.fbx": path})
	check_eq(_load(path).get_animation_list(), ["Take"])
	check_eq(file_system.get_file_type(path), "AnimationLibrary")


func test_the_rig_stays_a_scene_in_a_clip_folder() -> void:
	var rig := "res://animations/Hero.fbx"
	expect_warning("Hero.fbx: it stays a scene, because it is the target rig")
	DirAccess.copy_absolute(INCOMING.path_join("odd/SkinnedWalk.fbx"), rig)
	file_system.scan()
	await change_setting(TARGET_RIG, rig)
	check(_load(rig) is PackedScene)
	check_eq(_moved_node(WALK), "Skeleton3D")


## Like the Import dock, this hands the old importer's options to the new one.
func _switch(path: String, importer: String) -> void:
	var sidecar := ConfigFile.new()
	sidecar.load(path + ".import")
	sidecar.set_value("remap", "importer", importer)
	sidecar.save(path + ".import")
	file_system.reimport_files([path])
	await settle()


func _load(path: String) -> Resource:
	return ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)


func _moved_node(path: String) -> String:
	var library: AnimationLibrary = _load(path)
	return library.get_animation(library.get_animation_list()[0]).track_get_path(0).get_concatenated_names()
