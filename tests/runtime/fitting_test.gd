extends "runtime_suite.gd"
## Clips on whatever skeleton and player a character has.

const STRANGER := "res://elsewhere/Character.fbx"
## The mannequin's limb segments, and a Mixamo rig's.
const LIMBS := [
	["upperarm_l", "lowerarm_l", "mixamorig_LeftArm", "mixamorig_LeftForeArm"],
	["lowerarm_r", "hand_r", "mixamorig_RightForeArm", "mixamorig_RightHand"],
	["thigh_l", "calf_l", "mixamorig_LeftUpLeg", "mixamorig_LeftLeg"],
]


func test_tracks_follow_the_skeleton_wherever_it_is() -> void:
	var hero := figure()
	check_eq(targets(hero.catalog.get_clip("General/Nod")), ["Armature/Skeleton3D"])
	hero.skeleton.name = "Bones"
	hero.skeleton.get_parent().name = "My rig"
	hero.player.root_node = hero.player.get_path_to(hero)
	for clip: String in ["General/Nod", "Glb/Nod", "Scene/Nod"]:
		hero.catalog.play(clip, 0.0)
		check_eq(targets(hero.catalog.get_clip(clip)), ["%s/My rig/Bones" % hero.body.name], clip)
		hero.player.seek(0.5, true)
		var nodding := Quaternion(hero.rest("Head").basis) * Quaternion(Vector3.RIGHT, 0.5)
		if clip == "Glb/Nod":
			# Godot's importer drops keys of its own accord.
			var imported := add(load("res://animations/Glb.glb").instantiate())
			nodding = turn_in(imported.get_node("AnimationPlayer").get_animation("Nod"), "Head", 0.5)
		check_near(hero.turn_of("Head"), nodding, 0.002, clip)


func test_a_prop_with_a_skeleton_is_not_mistaken_for_the_character() -> void:
	var hero := figure()
	var prop := Skeleton3D.new()
	prop.add_bone("string")
	hero.body.add_child(prop)
	hero.body.move_child(prop, 0)
	check_eq(targets(hero.catalog.get_clip("mixamo/Walk")), ["Armature/Skeleton3D"])


func test_motion_scale_is_honoured() -> void:
	var plain := figure()
	var scaled := figure()
	scaled.skeleton.motion_scale = 2.0
	for clip: String in ["mixamo/Walk", "Glb/Crouch"]:
		plain.pose(plain.catalog.get_clip(clip), 0.4)
		scaled.pose(scaled.catalog.get_clip(clip), 0.4)
		check_near(scaled.at("pelvis"), plain.at("pelvis"), 0.001, clip)
	scaled.pose(scaled.catalog.get_clip("General/Crouch"), 0.4)
	check_near(scaled.at("pelvis"), plain.at("pelvis"), 0.001, "keys that are in hip heights already")


func test_tracks_for_missing_bones_are_dropped_with_one_warning() -> void:
	var hero := figure()
	hero.skeleton.set_bone_name(hero.skeleton.find_bone("pinky_03_l"), "stump")
	expect_warning("lacks pinky_03_l")
	for clip in hero.catalog.list_clips("mixamo") + hero.catalog.list_clips("cc"):
		check_eq(hero.catalog.get_clip(clip).find_track("Armature/Skeleton3D:pinky_03_l", Animation.TYPE_ROTATION_3D), -1)


func test_bones_that_a_clip_leaves_out_return_to_rest() -> void:
	var hero := figure()
	hero.catalog.play("Scene/Nod")
	for before: String in ["Scene/Crouch", "mixamo/Walk"]:
		hero.catalog.play(before, 0.0)
		hero.player.seek(0.7, true)
		hero.catalog.play("Scene/Nod", 0.0)
		hero.player.advance(0.1)
		for bone: String in ["pelvis", "calf_l", "upperarm_r"]:
			check(hero.skeleton.get_bone_pose(hero.skeleton.find_bone(bone)).is_equal_approx(hero.rest(bone)), bone)


func test_so_does_a_position_or_a_scale_that_only_the_clip_before_keyed() -> void:
	var hero := figure()
	var stretch := Animation.new()
	for type: Animation.TrackType in [Animation.TYPE_POSITION_3D, Animation.TYPE_SCALE_3D]:
		var track := stretch.add_track(type)
		stretch.track_set_path(track, "Armature/Skeleton3D:hand_l")
		stretch.track_insert_key(track, 0.0, Vector3.ONE * 2.0)
	var library := AnimationLibrary.new()
	library.add_animation("Stretch", stretch)
	ResourceSaver.save(library, "user://stretch.res")
	hero.catalog.extra_packs = {"toon": "user://stretch.res"}
	for clip: String in ["Scene/Nod", "toon/Stretch", "Scene/Nod"]:
		hero.catalog.play(clip, 0.0)
		hero.player.advance(0.1)
		var hand := hero.skeleton.get_bone_pose(hero.skeleton.find_bone("hand_l"))
		check_eq(hand.is_equal_approx(hero.rest("hand_l")), clip == "Scene/Nod", clip)


func test_a_hundred_characters_share_one_copy() -> void:
	var copies := {}
	for index in 100:
		var hero := figure()
		hero.position.x = index
		hero.catalog.play("Glb/Dance")
		copies[hero.player.get_animation("Glb/Dance")] = true
	check_eq(copies.size(), 1)


func test_the_players_own_libraries_are_left_alone() -> void:
	var hero := figure()
	var own: AnimationLibrary = load("res://animations/mixamo/Walk.fbx")
	hero.player.add_animation_library("mixamo", own)
	check(hero.catalog.play("mixamo/Clap"))
	check_eq(hero.player.get_animation(hero.player.current_animation), hero.catalog.get_clip("mixamo/Clap"))
	check_eq(own.get_animation_list(), ["Walk"])


func test_another_skeleton_is_retargeted_on_first_use() -> void:
	var hero := figure()
	var stranger := figure(STRANGER)
	for clip: String in ["cc/Wave", "Made/Stomp", "Glb/Dance"]:
		_check_same_limbs(hero, clip, stranger, clip)
	check_eq(stranger.catalog.get_clip("cc/Wave"), figure(STRANGER).catalog.get_clip("cc/Wave"), "cached")

	var walk := stranger.catalog.get_clip("mixamo/Walk")
	var soles: Array[Vector3] = []
	for time: float in [0.2, 0.4]:
		stranger.pose(walk, time)
		soles.append(stranger.at("mixamorig_LeftToeBase") + walk.get_meta("velocity") * time)
	check_near(soles[1], soles[0], 0.01, "the planted foot holds")


func test_a_running_game_adds_source_files() -> void:
	install("res://elsewhere/walk_bytes.res", "user://mods/My walk [1].FBX")
	install("res://elsewhere/moves_bytes.res", "user://mods/moves.fbx")
	var hero := figure()
	var stranger := figure(STRANGER)
	check_eq(stranger.catalog.add_source("mod", "user://mods/My walk [1].FBX"), ["mod/My_walk_1"])
	check_eq(stranger.catalog.add_source("mod", "user://mods/moves.fbx").size(), 3)
	check_eq(stranger.catalog.add_source("mod", "user://mods/moves.fbx").size(), 3, "a second time")
	check_eq(stranger.catalog.list_clips("mod").size(), 4)
	_check_same_limbs(hero, "mixamo/Walk", stranger, "mod/My_walk_1")

	hero.catalog.extra_folders = ["user://mods"]
	var walk := hero.catalog.get_clip("My walk [1]/My_walk_1")
	check_near(walk.get_meta("velocity"), hero.catalog.get_clip("mixamo/Walk").get_meta("velocity"))
	check(hero.catalog.play("My walk [1]/My_walk_1"))


func test_a_bad_source_file_is_refused() -> void:
	var catalog := figure().catalog
	write("user://bad/text.fbx", "hello")
	for file: String in ["user://bad/text.fbx", "user://bad/gone.fbx", "user://bad/notes.txt"]:
		expect_error(file)
		check_eq(catalog.add_source("mod", file), [])
	check("mod" not in catalog.list_packs())


func _check_same_limbs(hero: Figure, clip: String, stranger: Figure, strangers_clip: String) -> void:
	for time: float in [0.2, 0.5, 0.8]:
		hero.pose(hero.catalog.get_clip(clip), time)
		stranger.pose(stranger.catalog.get_clip(strangers_clip), time)
		for limb: Array in LIMBS:
			check_near(stranger.direction(limb[2], limb[3]), hero.direction(limb[0], limb[1]), 0.12, clip + limb[0])
