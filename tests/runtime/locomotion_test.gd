extends "runtime_suite.gd"
## Locomotion and FootPlacement, on the mannequin and on a character of another family.

const Walker := preload("walker.gd")
const STRANGER := "res://elsewhere/Character.fbx"
const SLOPE := 0.4


func test_a_pack_is_sorted_and_can_be_corrected() -> void:
	var hero := _walker()
	var found := {"moves/Idle": "idle", "moves/Jump": "jump", "moves/Run": "run", "moves/Walk": "walk"}
	check_eq(hero.locomotion.get_kinds(), found)
	hero.locomotion.clips = ["moves/Idle", "moves/Walk", "mixamo/Clap"]
	hero.locomotion.corrections = {"mixamo/Clap": "Idle"}
	check_eq(hero.locomotion.get_kinds(), {"moves/Idle": "unused", "moves/Walk": "walk", "mixamo/Clap": "idle"})


func test_feet_hold_on_any_character_however_it_is_turned_or_scaled() -> void:
	for scene in [Figure.MANNEQUIN, STRANGER]:
		var hero := _walker(scene)
		hero.figure.rotation.y = PI
		hero.figure.scale *= 1.5
		var steps := []
		hero.locomotion.footstep.connect(func(side: String, at: Vector3) -> void: steps.append([side, at]))
		hero.go(4.0, Vector3.FORWARD * 1.5)
		check(hero.planted_share() > 0.35, "%s: planted for %s" % [scene, hero.planted_share()])
		check(steps.size() >= 5 and steps[-1][0] != steps[-2][0], str(steps))
		check(steps[-1][1].distance_to(hero.joint(steps[-1][0] + "_foot")) < 0.35, str(steps))


func test_feet_stand_on_a_slope_with_a_locomotion_and_under_a_plain_player() -> void:
	await _add_slope()
	for is_alone in [false, true]:
		var hero := _walker()
		var ball_height: float = hero.joint("LeftToes").y
		if is_alone:
			hero.locomotion.free()
			hero.figure.catalog.play("moves/Walk")
		hero.go(4.0, Vector3.BACK, func(z: float) -> float: return z * SLOPE)
		check(hero.planted_share() > 0.25, "alone: %s, planted for %s" % [is_alone, hero.planted_share()])
		for ball: Vector3 in hero.planted(hero.balls[0].slice(30)):
			check_near(ball.y - ball.z * SLOPE, ball_height, 0.015, "alone: %s" % is_alone)
		hero.free()


func test_in_the_air_the_feet_let_go() -> void:
	await _add_slope()
	var hero := _walker()
	hero.rotation.y = PI / 2.0
	hero.go(0.5)
	check(absf(hero.balls[0][-1].y - hero.balls[1][-1].y) > 0.05, "on the slope")
	hero.go(0.6, Vector3.UP * 0.3)
	check_near(hero.balls[0][-1].y, hero.balls[1][-1].y, 0.01, "in the air")


func test_an_action_signals_its_markers_calls_its_methods_and_ends() -> void:
	var hero := _walker()
	var heard := []
	hero.figure.catalog.extra_packs = {"more": "res://elsewhere/Eventful.fbx"}
	hero.locomotion.marker_reached.connect(heard.append)
	hero.locomotion.action_finished.connect(heard.append.bind("finished"))
	check(hero.locomotion.play_action("more/Eventful", "upper", true, true))
	hero.go(1.0, Vector3.BACK)
	check_eq([heard, hero.locomotion.get_action()], [["hit"], "more/Eventful"])
	check(hero.planted_share() > 0.3 and hero.joint("LeftHand").y > 1.05, "it claps as it walks")
	hero.go(1.2, Vector3.BACK)
	check_eq([heard, hero.locomotion.get_action()], [["hit", "finished"], ""])
	await frames(1)
	check(hero.figure.body.has_meta("called"))


func test_root_motion_moves_the_body_or_is_left_to_the_game() -> void:
	for is_applied in [true, false]:
		var hero := _walker()
		hero.figure.rotation.y = PI / 2.0
		hero.figure.catalog.extra_packs = {"more": "res://elsewhere/Travel.fbx"}
		hero.locomotion.apply_root_motion = is_applied
		hero.locomotion.play_action("more/Travel")
		hero.go(1.5)
		var way: Vector3 = Vector3.RIGHT * hero.figure.catalog.get_clip("more/Travel").get_meta("velocity").length()
		check_near(hero.position, way if is_applied else Vector3.ZERO, 0.02)
		check_near(hero.locomotion.get_root_motion().origin, Vector3.ZERO if is_applied else way, 0.02)
		hero.free()


func test_a_saved_state_replays_on_another_character() -> void:
	var first := _walker()
	first.go(0.7, Vector3.BACK)
	first.locomotion.play_action("cc/Wave", "RightUpperArm, RightLowerArm")
	first.go(0.1, Vector3.BACK)
	var second := _walker()
	second.position = first.position
	check(second.locomotion.restore_state(first.locomotion.save_state()))
	for seconds in [0.0, 1.0]:
		for hero: Walker in [first, second]:
			hero.go(seconds, Vector3.LEFT * 2.0)
		for role in ["LeftFoot", "RightHand"]:
			check_near(second.joint(role), first.joint(role), 1e-5, role)
	expect_error("no saved state")
	check(not second.locomotion.restore_state([1, 2, 3]))


func test_a_mixer_has_what_the_mask_and_the_influence_leave() -> void:
	var hero := _walker()
	var alone := figure()
	for shown: Figure in [hero.figure, alone]:
		shown.catalog.play("mixamo/Clap")
		shown.player.advance(0.3)
	hero.locomotion.influence = 0.0
	hero.go(0.3, Vector3.BACK)
	check_eq(hero.figure.turn_of("calf_l"), alone.turn_of("calf_l"))
	hero.locomotion.influence = 1.0
	hero.locomotion.mask = "lower"
	hero.go(0.3, Vector3.BACK)
	check_eq(hero.figure.turn_of("lowerarm_l"), alone.turn_of("lowerarm_l"))
	check(hero.figure.turn_of("calf_l").angle_to(alone.turn_of("calf_l")) > 0.01)


func test_bad_input_gives_a_warning_or_a_sane_pose() -> void:
	var hero := _walker()
	expect_warning('no clip "moves/Wlak"')
	expect_warning("none of its clips is an idle")
	hero.locomotion.clips = ["moves/Wlak", "moves/Run"]
	for velocity in [Vector3(NAN, 0, 0), Vector3.INF, Vector3.ONE * 1e20, Vector3.BACK]:
		hero.locomotion.velocity = velocity
		hero.position.x += 500.0
		hero.locomotion.advance(0.0)
		hero.go(0.2)
		check(hero.balls[0][-1].distance_to(hero.position) < 1.5, str(velocity))
	hero.locomotion.follow_body()
	check_eq(hero.locomotion.velocity, Vector3.ZERO)
	expect_error("the mask")
	check(not hero.locomotion.play_action("cc/Wave", "torso"))

	hero.locomotion.action_finished.connect(hero.figure.free)
	hero.locomotion.play_action("cc/Wave")
	hero.locomotion.stop_action()
	hero.locomotion.advance(0.1)
	check(not is_instance_valid(hero.figure))


func test_a_skeleton_without_legs_is_left_alone() -> void:
	var skeleton: Skeleton3D = add(Skeleton3D.new())
	skeleton.add_bone("Lid")
	expect_warning("no humanoid")
	skeleton.add_child(FootPlacement.new())
	await frames(3)
	check_eq(skeleton.get_bone_pose(0), Transform3D.IDENTITY)


func _walker(scene := Figure.MANNEQUIN) -> Walker:
	return add(Walker.new(scene))


func _add_slope() -> void:
	var shape := CollisionShape3D.new()
	shape.shape = WorldBoundaryShape3D.new()
	shape.shape.plane = Plane(Vector3(0.0, 1.0, -SLOPE).normalized())
	add(StaticBody3D.new()).add_child(shape)
	await get_tree().physics_frame
	await get_tree().physics_frame
