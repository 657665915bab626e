extends "runtime_suite.gd"
## Bones, props and filters by role, and gaits that keep their step.

const STRANGER := "res://elsewhere/Character.fbx"


func test_a_role_gives_its_bone_on_any_rig() -> void:
	var names := {Figure.MANNEQUIN: "hand_r", STRANGER: "mixamorig_RightHand"}
	for scene: String in names:
		var hero := figure(scene)
		check_eq(hero.skeleton.get_bone_name(hero.catalog.get_bone("right_hand")), names[scene])
	expect_error("Paw")
	check_eq(figure().catalog.get_bone("Paw"), -1)


func test_one_sword_points_the_same_way_on_any_rig() -> void:
	for role in ["RightHand", "LeftHand", "Head", "LeftLowerArm"]:
		var swords := []
		for scene in [Figure.MANNEQUIN, STRANGER]:
			var hero := figure(scene)
			var sword: Node3D = add(Node3D.new())
			sword.position.y = 0.02
			check(hero.catalog.attach(sword, role))
			hero.pose(hero.catalog.get_clip("cc/Wave"), 1.5)
			await frames(2)
			var joint := hero.at(hero.skeleton.get_bone_name(hero.catalog.get_bone(role)))
			check(sword.global_position.distance_to(joint) < 0.13, role)
			check_near(sword.global_basis.get_scale(), Vector3.ONE)
			swords.append(sword.global_basis.get_rotation_quaternion())
		check(rad_to_deg(swords[0].angle_to(swords[1])) < 5.0, "%s: %s" % [role, rad_to_deg(swords[0].angle_to(swords[1]))])


func test_a_character_cannot_hold_itself() -> void:
	var hero := figure()
	expect_error("Pass the prop")
	check(not hero.catalog.attach(hero, "Head"))


func test_a_mask_fills_a_filter() -> void:
	var hero := figure()
	var blend := AnimationNodeBlend2.new()
	var filtered := func(bone: String) -> bool: return blend.is_path_filtered("Armature/Skeleton3D:" + bone)
	var bones := ["hand_l", "index_02_l", "index_02_r", "Head"]
	var masks := {"left_fingers": ["index_02_l"], "hands": bones.slice(0, 3), "RightIndex*, Head": bones.slice(2)}
	for mask: String in masks:
		check(hero.catalog.set_filter(blend, mask) and blend.filter_enabled)
		check_eq(bones.filter(filtered), masks[mask])


func test_playing_another_gait_keeps_the_step_and_the_fade() -> void:
	var hero := figure()
	hero.catalog.play("moves/Walk")
	hero.player.advance(0.0)
	hero.player.advance(hero.catalog.get_clip("moves/Walk").get_meta("footfalls_right")[0] + 0.01)
	var before := hero.turn_of("lowerarm_l")
	hero.catalog.play("moves/Run", 0.5)
	hero.player.advance(0.001)
	check_near(
		hero.player.current_animation_position, hero.catalog.get_clip("moves/Run").get_meta("footfalls_right")[0], 0.02
	)
	check(hero.turn_of("lowerarm_l").angle_to(before) < 0.05, "it fades")
	hero.catalog.play("mixamo/Clap")
	check_eq(hero.player.current_animation_position, 0.0)
