extends "runtime_suite.gd"
## A character moves at its clip's stride_velocity, whatever its set-up.

const TRAVEL := "travel/Travel"
const HIPS_ON_TOP := "res://elsewhere/Character.fbx"


func test_with_the_track_named_or_not() -> void:
	for track: String in ["Armature/Skeleton3D:root", ""]:
		var hero := _walker()
		hero.player.root_motion_track = track
		hero.catalog.play(TRAVEL)
		_check_speed(hero, hero.player.advance, _stride(hero))
		check_near(hero.to_local(hero.at("root")), Vector3.ZERO)


func test_read_more_or_less_often_than_the_player_steps() -> void:
	for steps_a_reading: float in [0.5, 2.4]:
		var hero := _walker()
		hero.catalog.play(TRAVEL)
		hero.catalog.get_root_motion()
		var steps := 0
		for tick in 20:
			await get_tree().physics_frame
			while steps < (tick + 1) * steps_a_reading:
				steps += 1
				hero.player.advance(0.1 / steps_a_reading)
			hero.transform *= hero.catalog.get_root_motion()
		check_near(hero.position, 2.0 * _stride(hero), 0.06)


func test_with_a_model_that_is_turned_scaled_and_shifted_inside_the_character() -> void:
	var hero := _walker()
	hero.body.transform = Transform3D(Basis(Vector3.UP, PI) * 1.5, Vector3.DOWN)
	hero.catalog.play(TRAVEL)
	_check_speed(hero, hero.player.advance, hero.body.basis * _stride(hero))


func test_on_a_rig_whose_top_bone_is_the_hips() -> void:
	for names_hips: bool in [false, true]:
		var hero := _walker(HIPS_ON_TOP)
		var standing := hero.at("mixamorig_Hips")
		hero.catalog.play(TRAVEL)
		if names_hips:
			hero.player.root_motion_track = "%s:mixamorig_Hips" % hero.body.get_path_to(hero.skeleton)
		_check_speed(hero, hero.player.advance, _stride(hero))
		check_near(hero.to_local(hero.at("mixamorig_Hips")), standing, 0.1)


func test_through_a_tree_that_uses_the_catalogs_player() -> void:
	var hero := _walker()
	var tree := AnimationTree.new()
	tree.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
	tree.tree_root = AnimationNodeAnimation.new()
	hero.add_child(tree)
	tree.anim_player = tree.get_path_to(hero.player)
	tree.tree_root.animation = hero.catalog.add_clip(TRAVEL)
	tree.advance(0.0)
	_check_speed(hero, tree.advance, _stride(hero))


func test_through_the_fades_of_a_dance() -> void:
	write("user://walks/walk.json", JSON.stringify({"bpm": 120, "moves": [{"clip": TRAVEL, "duration": 0.5}]}))
	var hero := _walker()
	var dancer := dancer_for(hero, "user://walks")
	dancer.play("walk")
	_check_speed(hero, dancer.advance, _stride(hero))


func test_in_a_composite_on_any_rig() -> void:
	for scene: String in [Figure.MANNEQUIN, HIPS_ON_TOP]:
		var hero := _walker(scene)
		var layers := [{"mask": "upper", "clip": "marked/Marked"}, {"mask": "lower", "clip": TRAVEL}]
		var baked := baker_for(hero.catalog).bake(layers)
		check_near(baked.get_meta("stride_velocity"), _stride(hero), 0.01)
		check_eq([baked.get_meta("footfalls_left").size(), baked.get_marker_names()], [2, ["hit"]])
		hero.pose(baked, 0.0)
		_check_speed(hero, hero.player.advance, _stride(hero))


func _walker(scene := Figure.MANNEQUIN) -> Figure:
	var hero := figure(scene)
	hero.catalog.extra_packs = {"travel": "res://elsewhere/Travel.fbx", "marked": "res://elsewhere/Marked.fbx"}
	return hero


func _stride(hero: Figure) -> Vector3:
	var velocity: Vector3 = hero.catalog.get_clip(TRAVEL).get_meta("stride_velocity")
	check(velocity.z > 0.8)
	return velocity


func _check_speed(hero: Figure, step: Callable, velocity: Vector3) -> void:
	hero.catalog.get_root_motion()
	for frame in 90:
		step.call(1.0 / 30.0)
		hero.transform *= hero.catalog.get_root_motion()
	check_near(hero.position / 3.0, velocity, 0.03)
