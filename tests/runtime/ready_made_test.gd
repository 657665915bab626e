extends "runtime_suite.gd"
## Packs that were not imported for this character.

const STRANGER := "res://elsewhere/Character.fbx"


func test_a_scene_on_the_same_bones_with_other_legs_is_fitted() -> void:
	var model := figure()
	var library := AnimationLibrary.new()
	library.add_animation("Walk", _bare_walk(model))
	model.player.add_animation_library("", library)
	model.player.owner = model.body
	var scene := PackedScene.new()
	model.body.scene_file_path = ""
	scene.pack(model.body)
	ResourceSaver.save(scene, "user://walks.scn")
	ResourceSaver.save(library, "user://walks.res")
	var lowest_on_its_model := _lowest_toe(model, library.get_animation("Walk"))
	for file: String in ["user://walks.scn", "user://walks.res"]:
		var hero := figure()
		_lengthen_legs(hero, 0.04)
		hero.catalog.extra_packs = {"walks": file}
		var walk := hero.catalog.get_clip("walks/Walk")
		check_near(_lowest_toe(hero, walk), lowest_on_its_model, 0.01, file)
		check(walk.get_meta("stride_velocity").z > 0.8 and walk.get_meta("footfalls_left").size() == 1, file)


func test_a_library_for_the_humanoid_profile_is_retargeted() -> void:
	var hero := figure(STRANGER)
	var standing := hero.at("mixamorig_Hips").y
	hero.catalog.extra_packs = {"profile": "res://elsewhere/profile.res"}
	hero.pose(hero.catalog.get_clip("profile/Bow", false), 1.0)
	check_near(hero.direction("mixamorig_LeftArm", "mixamorig_LeftForeArm"), Vector3(0.5, -0.866, 0.0), 0.05)
	check_near(hero.at("mixamorig_Hips").y / standing, 0.9, 0.02)


func test_a_library_for_other_bones_is_refused() -> void:
	var hero := figure(STRANGER)
	expect_error('res://elsewhere/bows.res: "Bow" moves bones that the skeleton at')
	check(not hero.catalog.play("Named/Bow"))


func test_a_pack_from_the_command_line_keeps_its_meaning_and_hides_its_variants() -> void:
	var catalog := figure().catalog
	catalog.extra_packs = {"made": "res://elsewhere/Kevin.glb"}
	check(not catalog.has_clip("made/Basic_Walk01_Forwards_RM"))
	catalog.include_root_motion = true
	var packed := catalog.get_clip("made/Basic_Walk01_Forwards_RM", false)
	var imported := catalog.get_clip("kevin/Basic_Walk01_Forwards_RM", false)
	check_eq(packed.loop_mode, Animation.LOOP_LINEAR)
	check_near(packed.get_meta("velocity"), imported.get_meta("velocity"))
	check_eq(packed.get_meta("footfalls_left"), imported.get_meta("footfalls_left"))


func test_a_library_of_the_first_release_opens_and_a_newer_one_is_refused() -> void:
	var catalog := figure().catalog
	var library: AnimationLibrary = load("res://animations/mixamo/Walk.fbx").duplicate_deep(Resource.DEEP_DUPLICATE_ALL)
	library.get_animation("Walk").remove_meta("understudy_info")
	ResourceSaver.save(library, "user://first.res")
	library.set_meta("understudy", library.get_meta("understudy").merged({"version": 2}, true))
	ResourceSaver.save(library, "user://newer.res")
	catalog.extra_packs = {"first": "user://first.res", "newer": "user://newer.res"}
	for meta: String in ["velocity", "stride_velocity"]:
		check_near(catalog.get_clip("first/Walk").get_meta(meta), library.get_animation("Walk").get_meta(meta), 0.02)
	expect_error("user://newer.res: it is at version 2, and this release reads up to 1. Update Understudy")
	check(not catalog.has_clip("newer/Walk"))


func test_a_model_has_no_clips_and_is_no_error() -> void:
	var catalog := figure().catalog
	catalog.extra_packs = {"model": STRANGER}
	check_eq(catalog.list_clips("model"), PackedStringArray())


func test_files_with_odd_names_play() -> void:
	var catalog := figure().catalog
	catalog.extra_packs = {"odd": "res://elsewhere/odd"}
	check_eq(Array(catalog.list_clips("odd")), ["odd/RESET", "odd/say_hi"])
	for clip in catalog.list_clips("odd"):
		check(catalog.play(clip), clip)


func test_refresh_sees_what_a_resource_pack_replaced() -> void:
	var hero := figure()
	hero.catalog.play("Named/Bow")
	var library: AnimationLibrary = load("res://elsewhere/bows.res").duplicate_deep(Resource.DEEP_DUPLICATE_ALL)
	library.get_animation("Bow").length = 3.0
	library.add_animation("Curtsy", library.get_animation("Bow").duplicate())
	ResourceSaver.save(library, "user://patched.res")
	var packer := PCKPacker.new()
	packer.pck_start("user://patch.pck")
	packer.add_file("res://elsewhere/bows.res", "user://patched.res")
	packer.flush()
	check(ProjectSettings.load_resource_pack("user://patch.pck"))
	hero.catalog.refresh()
	check_eq(hero.catalog.list_clips("Named"), ["Named/Bow", "Named/Curtsy"])
	check_near(hero.player.current_animation_length, 3.0)
	check(hero.catalog.play("mixamo/Walk"))


## The imported walk, as if somebody else had made it.
func _bare_walk(model: Figure) -> Animation:
	var walk: Animation = model.catalog.get_clip("mixamo/Walk").duplicate()
	for meta in walk.get_meta_list():
		walk.remove_meta(meta)
	return walk


func _lengthen_legs(hero: Figure, metres: float) -> void:
	for bone: String in ["pelvis", "calf_l", "calf_r"]:
		var rest := hero.rest(bone)
		rest.origin += rest.origin.normalized() * metres
		hero.skeleton.set_bone_rest(hero.skeleton.find_bone(bone), rest)
	hero.skeleton.reset_bone_poses()


func _lowest_toe(hero: Figure, clip: Animation) -> float:
	var lowest := INF
	for frame in 30:
		hero.pose(clip, frame / 30.0)
		lowest = minf(lowest, hero.at("ball_l").y)
	return lowest
