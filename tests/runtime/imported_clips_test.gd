extends "res://tests/harness/suite.gd"
## Plays imported clips on the mannequin. Each file in res://animations is named for its import options.

const MANNEQUIN := "res://addons/understudy/mannequin.glb"

var _player: AnimationPlayer
var _skeleton: Skeleton3D


func test_limbs_point_where_the_sources_do() -> void:
	var answers: Dictionary = load("res://answers.json").data
	for file: String in answers:
		_play(_clip(file))
		var worst := 0.0
		for answer: Dictionary in answers[file]:
			var limb := _at(answer.bones[1], answer.time) - _at(answer.bones[0], answer.time)
			var expected := Vector3(answer.direction[0], answer.direction[1], answer.direction[2])
			worst = maxf(worst, rad_to_deg(limb.angle_to(expected)))
		check_near(worst, 0.0, 1.0, file)


func test_in_place_keeps_the_travel_as_metadata() -> void:
	var travel := _travel(_clip("Keep"))
	check(travel.z > 0.8, "a kept walk travels")
	var walk := _clip("Walk")
	check_near(_travel(walk), Vector3.ZERO, 0.002)
	check_near(walk.get_meta("velocity"), travel / walk.length, 0.02)
	check_near(walk.get_meta("stride_velocity"), travel / walk.length, 0.05)
	check_near(_clip("Clap").get_meta("stride_velocity"), Vector3.ZERO, 0.01)


func test_footfalls_alternate() -> void:
	var walk := _clip("Walk")
	for side: Array in [["footfalls_left", 0.0], ["footfalls_right", 0.5]]:
		var times: PackedFloat32Array = walk.get_meta(side[0])
		if check_eq(times.size(), 1, side[0]):
			check_near(wrapf(times[0] - side[1], -0.5, 0.5), 0.0, 0.1, side[0])


func test_the_mixer_extracts_root_motion_across_loops() -> void:
	var cycle := _travel(_clip("Keep"))
	_play(_clip("Root"))
	_player.root_motion_track = "Armature/Skeleton3D:root"
	_player.advance(0.0)
	var moved := Vector3.ZERO
	for frame in 50:
		_player.advance(0.04)
		moved += _player.get_root_motion_position()
		check(absf(_skeleton.get_bone_global_pose(_skeleton.find_bone("pelvis")).origin.z) < 0.15, "the body stays")
	check_near(moved, 2.0 * cycle, 0.02)


func test_timing_options() -> void:
	check_eq(_clip("Walk").loop_mode, Animation.LOOP_LINEAR)
	check_eq(_clip("Once").loop_mode, Animation.LOOP_NONE)
	check_eq(_clip("Trimmed").loop_mode, Animation.LOOP_LINEAR)
	check_near(_clip("Walk").length, 1.0)
	check_near(_clip("Trimmed").length, 0.5)
	check_near(_clip("Walk").step, 1.0 / 30.0)
	check_near(_clip("Clap").step, 1.0 / 60.0)
	check_near(_clip("Slow").step, 0.1)
	check(_key_count(_clip("Coarse")) < _key_count(_clip("Walk")), "a larger error needs fewer keys")


func test_mirror_swaps_sides() -> void:
	_play(_clip("Walk"))
	var left := _at("hand_l", 0.1)
	_play(_clip("Mirrored"))
	check_near(_at("hand_r", 0.1), left * Vector3(-1, 1, 1), 0.005)


func test_smoothing_narrows_a_swing() -> void:
	check(_swing(_clip("Smooth")) < 0.95 * _swing(_clip("Walk")))


func test_contacts_can_be_switched_off() -> void:
	var held := _slide(_clip("Keep"))
	check_near(held, 0.0, 0.005, "a planted foot")
	check(_slide(_clip("LooseFeet")) > held, "a loose foot slides further")
	check(absf(_hand_gap(_clip("LooseHands")) - _hand_gap(_clip("Clap"))) > 0.005, "contacts move the hands")


func test_a_pack_from_the_command_line_plays_on_the_rig_at_its_own_rate() -> void:
	var pack := add(load("res://pack.glb").instantiate())
	check(pack.get_node("Armature/Skeleton3D") is Skeleton3D, "the pack has a skeleton")
	var packed: Animation = pack.get_node("AnimationPlayer").get_animation("Clap")
	check_near(packed.step, 1.0 / 60.0)
	# Odd frames, which a clip resampled to 30 fps would miss.
	for frame in range(1, 30, 2):
		_play(_clip("Clap"))
		var expected := _at("hand_l", frame / 60.0)
		_play(packed)
		check_near(_at("hand_l", frame / 60.0), expected, 0.003, "frame %d" % frame)


func _clip(file: String) -> Animation:
	return load("res://animations/%s.fbx" % file).get_animation(file)


func _play(clip: Animation) -> void:
	var character := add(load(MANNEQUIN).instantiate())
	_skeleton = character.get_node("Armature/Skeleton3D")
	_player = AnimationPlayer.new()
	_player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
	character.add_child(_player)
	var library := AnimationLibrary.new()
	library.add_animation("clip", clip)
	_player.add_animation_library("", library)
	_player.play("clip")


func _at(bone: String, time: float) -> Vector3:
	_player.seek(time, true)
	return _skeleton.global_transform * _skeleton.get_bone_global_pose(_skeleton.find_bone(bone)).origin


func _travel(clip: Animation) -> Vector3:
	_play(clip)
	return _at("pelvis", clip.length - 0.0001) - _at("pelvis", 0.0)


func _swing(walk: Animation) -> float:
	_play(walk)
	return _at("hand_l", 0.0).distance_to(_at("hand_l", 0.5))


func _slide(walk: Animation) -> float:
	_play(walk)
	return _at("ball_l", 0.2).distance_to(_at("ball_l", 0.4))


func _hand_gap(clap: Animation) -> float:
	_play(clap)
	return _at("hand_l", 0.25).distance_to(_at("hand_r", 0.25))


func _key_count(clip: Animation) -> int:
	var count := 0
	for track in clip.get_track_count():
		count += clip.track_get_key_count(track)
	return count
