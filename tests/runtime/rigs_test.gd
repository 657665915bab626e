extends "runtime_suite.gd"
## One walk, imported with different targets, roles and events.

const SEGMENTS := {
	["upperarm_l", "lowerarm_l"]: ["LeftUpperArm", "LeftLowerArm"],
	["lowerarm_r", "hand_r"]: ["RightLowerArm", "RightHand"],
	["thigh_l", "calf_l"]: ["LeftUpperLeg", "LeftLowerLeg"],
	["calf_r", "foot_r"]: ["RightLowerLeg", "RightFoot"],
}


func test_a_rig_that_godot_renamed_moves_like_the_original() -> void:
	var plain := figure()
	var renamed := figure("res://renamed.glb")
	check(renamed.skeleton.motion_scale != 1.0)
	check_eq(targets(_clip("Renamed")), ["%GeneralSkeleton"])
	for clip: Animation in [_clip("Renamed"), renamed.catalog.get_clip("Plain/Plain")]:
		for time: float in [0.0, 0.3, 0.6]:
			plain.pose(_clip("Plain"), time)
			renamed.pose(clip, time)
			for own: Array in SEGMENTS:
				for end in 2:
					check_near(renamed.at(SEGMENTS[own][end]), plain.at(own[end]), 0.01, own[end])


func test_a_file_has_a_target_of_its_own() -> void:
	check_eq(targets(_clip("Other")), ["Skeleton3D"])
	check_eq(targets(_clip("Plain")), ["Armature/Skeleton3D"])


func test_a_bone_map_and_a_correction_say_the_same() -> void:
	check_near(turn_in(_clip("SourceMap"), "Head", 0.3), turn_in(_clip("Roles"), "Head", 0.3), 1e-6)
	check(turn_in(_clip("Roles"), "Head", 0.3) != turn_in(_clip("Plain"), "Head", 0.3))


func test_a_bone_that_the_targets_map_passes_over_stays_at_rest() -> void:
	var hero := figure()
	check_near(turn_in(_clip("TargetMap"), "Head", 0.3), hero.rest("Head").basis.get_rotation_quaternion(), 1e-5)
	hero = figure("res://renamed.glb")
	var at_first := hero.catalog.get_clip("Plain/Plain")
	var map := BoneMap.new()
	map.profile = SkeletonProfileHumanoid.new()
	map.set_skeleton_bone_name("Head", "Neck")
	hero.catalog.bone_map = map
	var at_rest := hero.rest("Head").basis.get_rotation_quaternion()
	check_near(turn_in(hero.catalog.get_clip("Plain/Plain"), "Head", 0.3), at_rest, 1e-5)
	check(not turn_in(at_first, "Head", 0.3).is_equal_approx(at_rest))


func test_events_reach_the_game_on_any_character() -> void:
	for scene: String in [Figure.MANNEQUIN, "res://Character.fbx"]:
		var hero := figure(scene)
		check_eq(hero.catalog.get_clip("Events/Events").get_marker_time("lift"), 0.25)
		hero.player.callback_mode_method = AnimationMixer.ANIMATION_CALLBACK_MODE_METHOD_IMMEDIATE
		hero.catalog.play("Events/Events")
		for step: float in [0.0, 0.4, 0.2]:
			check(not hero.body.has_meta("step"))
			hero.player.advance(step)
		check_eq(hero.body.get_meta("step"), 2)


func test_markers_may_share_a_time() -> void:
	var clip := _clip("Events")
	check_eq(clip.get_marker_names(), ["lift", "dust", "thud"])
	for marker in clip.get_marker_names():
		check_near(clip.get_marker_time(marker), 0.25, 1e-4)


func _clip(called: String) -> Animation:
	return load("res://animations/%s.fbx" % called).get_animation(called)
